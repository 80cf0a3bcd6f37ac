// An app as it would be at another revision: Argo CD's own render of it, compared with today's live objects by the model.
import { compareResource, reproduces } from '../compare/reproduce.ts';
import type { Diagnosis } from '../diagnosis/diagnosis.ts';
import {
  type Application,
  appKey,
  type SyncStatus,
  sourcesOf,
  syncStatusOf,
  TRACKING_ID,
} from '../evidence/application.ts';
import type { Evidence, ResourceEvidence } from '../evidence/evidence.ts';
import type { Finding } from '../findings/finding.ts';
import type { Jq } from '../jq/jq.ts';
import { dig, equal, keysOf } from '../object/json.ts';
import { withValueAt } from '../object/path.ts';
import { annotationOf, describeResource, isSecret, type KubeObject, refOf, resourceKey } from '../object/resource.ts';
import type { Source } from '../sources/source.ts';
import { UserError } from '../text/errors.ts';
import { count } from '../text/words.ts';

export interface RevisionVerdict {
  readonly revision: string;
  /** Once Argo CD tracks the revision, and once it has synced it and the writers have had their turn. */
  readonly beforeSync: SyncStatus;
  readonly afterSync: SyncStatus;
  readonly summary: string;
  /** A sentence for each object that could not be judged. */
  readonly notChecked: readonly string[];
}

type Judged = ResourceEvidence & { readonly doubt?: string };

const isHook = (manifest: KubeObject): boolean =>
  ['argocd.argoproj.io/hook', 'helm.sh/hook'].some(
    (key) => ![undefined, 'Skip', 'crd-install'].includes(annotationOf(manifest, key)),
  );

/** The controller fills the namespace in after the render, and takes it off an object that has none. */
function asTarget({ app, cluster }: Evidence, manifest: KubeObject): KubeObject {
  const { group, kind, namespace } = refOf(manifest);
  const ofKind = (each: { group: string; kind: string }): boolean => each.group === group && each.kind === kind;
  const isNamespaced =
    cluster?.apiResources?.find(ofKind)?.namespaced ??
    app.resources.find(({ ref }) => ofKind(ref))?.ref.namespace !== '';
  return withValueAt(
    manifest,
    ['metadata', 'namespace'],
    isNamespaced ? namespace || app.application.spec.destination?.namespace : undefined,
  );
}

/** Each reply masks a Secret in its own way, so only its keys can be compared with today's. */
function secretAt(present: ResourceEvidence, target: KubeObject): Judged {
  const keys = (secret: KubeObject | null): string[] =>
    ['data', 'stringData'].flatMap((field) => keysOf(dig(secret, field))).sort();
  if (present.status === 'Synced' && equal(keys(present.target), keys(target))) return present;
  return {
    ...present,
    status: 'Synced',
    compared: undefined,
    target: present.live,
    doubt: 'Argo CD masks the values of a Secret.',
  };
}

function resourceAt(evidence: Evidence, present: ResourceEvidence | undefined, manifest: KubeObject, jq: Jq): Judged {
  if (!present?.live) return { ref: refOf(manifest), status: 'OutOfSync', target: manifest, live: null };
  const mark = annotationOf(present.target, TRACKING_ID);
  const target = mark ? withValueAt(manifest, ['metadata', 'annotations', TRACKING_ID], mark) : manifest;
  if (isSecret(present.ref)) return secretAt(present, target);
  if (equal(target, present.target)) return present;
  const proof = reproduces(evidence, present, { jq });
  const resource = { ...present, target, sightings: undefined };
  const comparison = compareResource(evidence, resource, { jq });
  if (comparison.verdict === 'Unknown') return { ...present, doubt: comparison.reason };
  const { verdict: status, normalizedLive, predictedLive } = comparison;
  const compared = { normalizedLive, predictedLive, modified: status === 'OutOfSync' };
  return { ...resource, status, compared, doubt: proof.ok ? undefined : proof.reason };
}

function resourcesAt(evidence: Evidence, manifests: readonly KubeObject[], jq: Jq): Judged[] {
  const present = new Map(evidence.app.resources.map((resource) => [resourceKey(resource.ref), resource]));
  const targets = new Map(
    manifests.map((manifest) => asTarget(evidence, manifest)).map((target) => [resourceKey(refOf(target)), target]),
  );
  const dropped = [...present].filter(([key, { live }]) => live && !targets.has(key)).map(([, resource]) => resource);
  return [
    ...[...targets].map(([key, target]) => resourceAt(evidence, present.get(key), target, jq)),
    ...dropped.map(
      (resource): Judged =>
        resource.target ? { ref: resource.ref, live: resource.live, target: null, status: 'OutOfSync' } : resource,
    ),
  ];
}

/** What went wrong at today's revision, and how self-heal fared with it, says nothing about the other one. */
function applicationAt(
  application: Application,
  revision: string,
  resources: readonly ResourceEvidence[],
): Application {
  const { status } = application;
  const sync = resources.some((each) => each.status === 'OutOfSync') ? 'OutOfSync' : 'Synced';
  const revisions = application.spec.sources?.length
    ? { revisions: sourcesOf(application.spec).map(() => revision) }
    : { revision };
  return {
    ...application,
    status: {
      ...status,
      sync: { ...status?.sync, ...revisions, status: sync },
      resources: resources.map(({ ref, status, target }) => ({ ...ref, status, requiresPruning: target === null })),
      conditions: status?.conditions?.filter(({ type }) => !/^(Comparison|Sync)Error$/.test(type)),
      operationState: undefined,
    },
  };
}

function verdictOf(
  { evidence, findings }: Diagnosis,
  revision: string,
  notChecked: readonly string[],
): RevisionVerdict {
  // A field that leaves git leaves last-applied with the next sync, and Argo CD then no longer compares it.
  const isLetGo = ({ git, lastApplied }: Finding): boolean => git === undefined && lastApplied !== undefined;
  const lasting = findings.filter(
    (finding) => !finding.settledBySync && !(finding.cause === 'autoscaler' && isLetGo(finding)),
  );
  const status = syncStatusOf(evidence.app.application);
  const beforeSync = status === 'Synced' && notChecked.length > 0 ? 'Unknown' : status;
  const verdict = (afterSync: SyncStatus, summary: string): RevisionVerdict => ({
    revision,
    beforeSync,
    afterSync,
    summary,
    notChecked,
  });
  if (lasting.some(({ cause }) => cause !== 'unknown')) {
    return verdict('OutOfSync', `At ${revision} it would be OutOfSync, even after a sync: ${lasting[0]?.summary}.`);
  }
  if (notChecked.length > 0 || lasting.length > 0 || (status !== 'Synced' && findings.length === 0)) {
    return verdict('Unknown', `Cannot tell whether it would be Synced at ${revision}.`);
  }
  if (findings.length === 0) return verdict('Synced', `At ${revision} it would be Synced.`);
  return verdict(
    'Synced',
    `At ${revision} it would be Synced after a sync, which makes ${count(findings.length, 'change')}.`,
  );
}

/** A source whose evidence is that of the other revision, and the verdict on a diagnosis of that evidence. */
export function previewRevision(
  source: Source,
  revision: string,
  jq: Jq,
): { source: Source; verdictOn: (diagnosis: Diagnosis) => RevisionVerdict } {
  const { manifestsAt } = source;
  if (!manifestsAt)
    throw new UserError(`--revision needs Argo CD's API server, which renders it; ${source.origin.name} cannot.`);
  const doubts = new Map<string, string[]>();
  const gather: Source['gather'] = async (application, options) => {
    // An object that is Synced today may not be at the other revision, so all of them are read.
    const [evidence, manifests] = await Promise.all([
      source.gather(application, { signal: options?.signal, depth: 'audit' }),
      manifestsAt(application, revision, options?.signal),
    ]);
    const resources = resourcesAt(
      evidence,
      manifests.filter((manifest) => !isHook(manifest)),
      jq,
    );
    doubts.set(
      appKey(application),
      resources.flatMap(({ ref, doubt }) => (doubt ? `${describeResource(ref)} is not checked. ${doubt}` : [])),
    );
    const app = {
      ...evidence.app,
      application: applicationAt(evidence.app.application, revision, resources),
      resources,
      hooks: manifests.filter(isHook),
      events: [],
    };
    return { ...evidence, app };
  };
  return {
    source: { ...source, gather },
    verdictOn: (diagnosis) =>
      verdictOf(diagnosis, revision, doubts.get(appKey(diagnosis.evidence.app.application)) ?? []),
  };
}
