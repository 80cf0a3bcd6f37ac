// Finding one resource or dry run among an app's thousands.
import { lookupBy } from '../object/group-by.ts';
import { equal } from '../object/json.ts';
import { type KubeObject, nameOf, type ResourceRef, resourceKey } from '../object/resource.ts';
import type { DryRun, Evidence, ResourceEvidence } from './evidence.ts';

const resourcesByKey = lookupBy<ResourceEvidence>(({ ref }) => resourceKey(ref));
const dryRunsByName = lookupBy<DryRun>(({ request }) => nameOf(request));

export const resourceIn = ({ app }: Evidence, ref: ResourceRef | null): ResourceEvidence | undefined =>
  ref ? resourcesByKey(app.resources, resourceKey(ref))[0] : undefined;

const dryRunsOf = ({ app }: Evidence, manifest: KubeObject): DryRun[] =>
  dryRunsByName(app.dryRuns, nameOf(manifest)).filter(({ request }) => equal(request, manifest));

const gaveAnswer = ({ outcome }: DryRun): boolean => outcome !== 'not-run';

/** The dry run of exactly this manifest, if one gave an answer. */
export const recordedDryRun = (evidence: Evidence, manifest: KubeObject | null): DryRun | undefined =>
  manifest ? dryRunsOf(evidence, manifest).find(gaveAnswer) : undefined;

/** The dry run of this manifest, or else the attempt that says why there is none. */
export function attemptedDryRun(evidence: Evidence, manifest: KubeObject): DryRun | undefined {
  const runs = dryRunsOf(evidence, manifest);
  return runs.find(gaveAnswer) ?? runs[0];
}
