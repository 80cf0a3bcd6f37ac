// Finding one resource or dry run among an app's thousands.

import { type KubeObject, nameOf, type ResourceRef, resourceKey } from '../kube/resource.ts';
import { lookupBy } from '../util/group-by.ts';
import { equal } from '../util/json.ts';
import type { DryRun, Evidence, ResourceEvidence } from './evidence.ts';

type Refused = Exclude<DryRun, { outcome: 'accepted' }>;

const resourcesByKey = lookupBy<ResourceEvidence>(({ ref }) => resourceKey(ref));
const dryRunsByName = lookupBy<DryRun>(({ request }) => nameOf(request));

export const resourceIn = ({ app }: Evidence, ref: ResourceRef | null): ResourceEvidence | undefined =>
  ref ? resourcesByKey(app.resources, resourceKey(ref))[0] : undefined;

function dryRunOf({ app }: Evidence, manifest: KubeObject, isWanted: (run: DryRun) => boolean): DryRun | undefined {
  return dryRunsByName(app.dryRuns, nameOf(manifest)).find((run) => isWanted(run) && equal(run.request, manifest));
}

/** The dry run of exactly this manifest, if one gave an answer. */
export const recordedDryRun = (evidence: Evidence, manifest: KubeObject | null): DryRun | undefined =>
  manifest ? dryRunOf(evidence, manifest, ({ outcome }) => outcome !== 'not-run') : undefined;

/** The same, if the answer was a refusal. */
export function refusedDryRun(evidence: Evidence, manifest: KubeObject): Refused | undefined {
  const run = dryRunOf(evidence, manifest, ({ outcome }) => outcome === 'refused');
  return run?.outcome === 'refused' ? run : undefined;
}

/** The dry run of this manifest, or else the attempt that says why there is none. */
export const attemptedDryRun = (evidence: Evidence, manifest: KubeObject): DryRun | undefined =>
  recordedDryRun(evidence, manifest) ?? dryRunOf(evidence, manifest, ({ outcome }) => outcome === 'not-run');

export const awaitsPrune = ({ target, status }: ResourceEvidence): boolean => !target && status === 'OutOfSync';
