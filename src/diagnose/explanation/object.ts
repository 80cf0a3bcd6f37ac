// What is wrong with an object as a whole, as opposed to one of its fields.

import { nextRefusal } from '../../argocd/gates/apply.ts';
import { guardOf } from '../../argocd/guards.ts';
import { type ExcludedObject, projectRefusal } from '../../argocd/project.ts';
import { isAboutPermission, type Refusal } from '../../argocd/refusal.ts';
import { applyFailure, lastResultFor, syncedState } from '../../argocd/sync-history.ts';
import type { Evidence, ResourceEvidence } from '../../evidence/evidence.ts';
import { recordedDryRun } from '../../evidence/lookup.ts';
import type { AuditedWrite } from '../../evidence/observations.ts';
import { lifetimeIn } from '../../kube/lifetime.ts';
import { ownersOf } from '../../kube/managed-fields.ts';
import { roleOf } from '../../kube/managers.ts';
import { isBeingDeleted, type KubeObject } from '../../kube/resource.ts';
import { listAt, textAt } from '../../util/json.ts';
import { nobody, writer } from '../writer/attribution.ts';
import { writerOfRecord } from '../writer/other-writer.ts';
import { lasting, type ObjectExplanation, type Placement } from './explanation.ts';
import { refused, refusedInLastSync } from './in-apply.ts';
import { copiedMark, markOfOtherApp } from './in-tracking.ts';
import type { InDeletion, Unplaced } from './origin.ts';
import { outdatedCopy } from './outdated.ts';
import { renamedByRender } from './renamed.ts';

function forbidden({ app }: Evidence, resource: ResourceEvidence): Refusal | undefined {
  const refusal = applyFailure(app.application, resource.ref);
  if (refusal && isAboutPermission(refusal)) return refusal;
  return resource.live ? undefined : projectRefusal(app, resource);
}

function heldByFinalizer(live: KubeObject): Placement<InDeletion> | undefined {
  const finalizers = [...listAt(live, 'metadata', 'finalizers'), ...listAt(live, 'spec', 'finalizers')].map(String);
  if (!isBeingDeleted(live) || finalizers.length === 0) return undefined;
  const owners = finalizers.flatMap((value) =>
    ownersOf(live, ['metadata', 'finalizers', { value }], (path) => path.length === 2),
  );
  const candidates = [...new Set(owners.map(({ manager }) => manager).filter((each) => roleOf(each) === 'controller'))];
  const only = candidates.length === 1 ? (candidates[0] ?? null) : null;
  return lasting(
    { at: 'deletion', how: 'finalizer', finalizers },
    writer('controller', only, only ? 'likely' : 'possible', { candidates }),
  );
}

type Placed = Placement & Pick<ObjectExplanation, 'write'>;

/** Git has it, and the cluster does not. */
function missing(evidence: Evidence, resource: ResourceEvidence, target: KubeObject): Placed {
  const { ref, writes } = resource;
  const { application } = evidence.app;
  const state = syncedState(application, ref);
  const refusal = nextRefusal(evidence, { ...resource, target });
  if (lastResultFor(application, ref)?.status !== 'Synced' && state !== 'present') {
    const who = nobody(state === 'earlier' ? 'likely' : 'possible');
    return { origin: { at: 'git', change: 'new-object', refusal }, writer: who, settledBySync: !refusal };
  }

  const write = writes?.at(-1);
  const deleter =
    write?.verb === 'delete' && roleOf(write.manager) !== 'argocd' ? writerOfRecord(write, 'proven') : undefined;
  const setting = lifetimeIn(target);
  if (setting && deleter?.type !== 'person')
    return lasting({ at: 'deletion', how: 'lifetime', setting }, writer('controller', null, 'likely'));
  if (deleter)
    return { origin: { at: 'later-write' }, writer: deleter, settledBySync: deleter.type === 'person', write };

  const run = recordedDryRun(evidence, target);
  // A dry run that creates an object gives it no version.
  return run?.outcome === 'accepted' && textAt(run.stored, 'metadata', 'resourceVersion')
    ? lasting({ at: 'unknown', seen: 'overlooked' }, nobody('possible'))
    : { origin: { at: 'unknown', seen: 'deleted', refusal }, writer: nobody('possible'), settledBySync: !refusal };
}

/** The cluster has it, and git does not. */
const extra = (evidence: Evidence, resource: ResourceEvidence, live: KubeObject): Placement =>
  copiedMark(evidence, resource) ?? {
    origin: { at: 'git', change: 'removed-object' },
    writer: nobody('likely'),
    settledBySync: guardOf('Prune', evidence, live) !== 'false',
  };

function place(evidence: Evidence, resource: ResourceEvidence): Placed | undefined {
  const { target, live } = resource;
  const refusal = forbidden(evidence, resource);
  if (refusal) return refused(refusal);
  const held = live && (heldByFinalizer(live) ?? markOfOtherApp(evidence, resource));
  if (held) return held;
  if (target && live) return outdatedCopy(evidence, { ...resource, target, live });
  return (
    refusedInLastSync(evidence, resource) ??
    renamedByRender(evidence, resource) ??
    (target ? missing(evidence, resource, target) : live ? extra(evidence, resource, live) : undefined)
  );
}

/** Undefined where git and the cluster both have the object, and only its fields tell what is wrong. */
export function explainObject(evidence: Evidence, resource: ResourceEvidence): ObjectExplanation | undefined {
  const placed = place(evidence, resource);
  return placed && { ...placed, scope: 'object', evidence, resource };
}

/** Git has the object, and argocd-cm keeps Argo CD from it, so it is in none of the app's lists. */
export const excludedObject = (evidence: Evidence, { ref, selector }: ExcludedObject): ObjectExplanation => ({
  ...refused({
    kind: 'excluded',
    ...(selector && { selector }),
    message: selector
      ? `resource.selectors takes only those with the labels ${selector}`
      : 'resource.exclusions or resource.inclusions leaves its kind out',
  }),
  scope: 'object',
  evidence,
  resource: { ref, target: null, live: null },
});

export const unplacedObject = (
  evidence: Evidence,
  resource: ResourceEvidence,
  seen: Unplaced['seen'],
  write?: AuditedWrite,
): ObjectExplanation => ({
  ...lasting({ at: 'unknown', seen }, write ? writerOfRecord(write, 'possible') : nobody('possible')),
  scope: 'object',
  evidence,
  resource,
  write,
});
