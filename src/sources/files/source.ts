// --live, --desired and --webhooks.
import * as v from 'valibot';
import type { Application } from '../../evidence/application.ts';
import { createRedactor, keepRedactor } from '../../evidence/redact.ts';
import { createJq } from '../../jq/jq.ts';
import { parseManifests } from '../../object/manifests.ts';
import { type KubeObject, nameOf, refOf } from '../../object/resource.ts';
import { readText } from '../../system/files.ts';
import { UserError } from '../../text/errors.ts';
import { isHook } from '../argocd/hooks.ts';
import type { SourceOptions } from '../options.ts';
import { recordedSource } from '../recorded.ts';
import { applicationShape } from '../snapshot/application-shape.ts';
import type { Source } from '../source.ts';
import { evidenceFromFiles } from './evidence.ts';
import { pairUp, trackerOf } from './pairs.ts';

const read = (file: string): KubeObject[] => parseManifests(readText(file), file === '-' ? 'standard input' : file);

/** The Application that the live objects' tracking marks name, or else the only one. */
function applicationAmong(objects: readonly KubeObject[], tracker: string | undefined): Application | undefined {
  const all = objects.filter((each) => each.kind === 'Application' && refOf(each).group === 'argoproj.io');
  const isTracker = (each: KubeObject): boolean =>
    [nameOf(each), `${refOf(each).namespace}_${nameOf(each)}`].includes(tracker ?? '');
  const found = all.find(isTracker) ?? (all.length === 1 ? all[0] : undefined);
  if (!found) return undefined;
  const application = { ...found, metadata: { namespace: 'argocd', ...found.metadata } };
  const { issues } = v.safeParse(applicationShape, application, { abortEarly: true });
  if (issues) throw new UserError(`The Application ${nameOf(found)} has no valid ${v.getDotPath(issues[0])}.`);
  return application as unknown as Application;
}

export function filesSource({
  live: liveFile,
  desired: desiredFile,
  webhooks,
  namespace,
  jqEngine,
}: SourceOptions): Source {
  if (liveFile === undefined || desiredFile === undefined) {
    throw new UserError(
      '--live and --desired go together, and --webhooks needs both.',
      'Pass --live FILE --desired FILE.',
    );
  }
  if ([liveFile, desiredFile, webhooks].filter((file) => file === '-').length > 1) {
    throw new UserError('Only one of --live, --desired and --webhooks can be standard input.');
  }
  const redactor = createRedactor();
  const [desired = [], live = [], more = []] = redactor.redact(
    [desiredFile, liveFile, webhooks].map((file) => (file === undefined ? [] : read(file))),
  );
  if (desired.length === 0)
    throw new UserError(`${desiredFile} holds no Kubernetes objects.`, 'Pass the rendered manifests.');
  const nameless = desired.find((each) => !nameOf(each) && !isHook(each));
  if (nameless) throw new UserError(`A ${nameless.kind} in ${desiredFile} has no metadata.name.`);
  if (live.length === 0) {
    throw new UserError(
      `${liveFile} holds no Kubernetes objects.`,
      'Save them with "kubectl get -o yaml --show-managed-fields".',
    );
  }
  const resources = pairUp(
    desired.filter((each) => !isHook(each)),
    live,
    namespace,
  );
  const paired = new Set(resources.map((each) => each.live));
  const objects = [...live, ...more];
  const application = applicationAmong(
    objects.filter((each) => !paired.has(each)),
    resources.map((each) => trackerOf(each.live)).find(Boolean),
  );
  const contents = { name: liveFile, resources, objects, application, hasWebhooks: webhooks !== undefined };
  const { app, ...shared } = evidenceFromFiles(contents, createJq({ engine: jqEngine }));
  keepRedactor(app.application, redactor);
  return recordedSource({ kind: 'files', name: liveFile }, [
    { ...shared, app: { ...app, hooks: desired.filter(isHook) } },
  ]);
}
