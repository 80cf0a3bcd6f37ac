// What a new way of comparing does to the rest of the app.
import { type ConfigChange, configOf, withChange } from '../compare/config.ts';
import { typingProblem } from '../compare/merge/structured-merge.ts';
import { compareResource, recordedDryRun, schemaOf } from '../compare/reproduce.ts';
import type { Application } from '../evidence/application.ts';
import type { Evidence } from '../evidence/evidence.ts';
import { isPaired, type PairedResource } from '../findings/facts.ts';
import type { Jq } from '../jq/jq.ts';
import { describeResource } from '../object/resource.ts';
import { refusalsIn } from './play.ts';

const known = new WeakMap<Application, Map<string, string | undefined>>();

const isServerSideDiff = ({ addCompareOptions, parameters }: ConfigChange): boolean =>
  addCompareOptions?.includes('ServerSideDiff=true') || parameters !== undefined;

/** Server-side diff harms an object only by failing, and this tells at a fraction of the cost of modelling it. */
const mayFailDryRun = (evidence: Evidence, resource: PairedResource): boolean =>
  typingProblem(resource.target, schemaOf(evidence, resource)) !== undefined ||
  (resource.status !== 'Synced' && recordedDryRun(evidence, resource.target)?.outcome !== 'accepted');

function firstHarm(evidence: Evidence, change: ConfigChange, jq: Jq): string | undefined {
  const config = withChange(configOf(evidence), change);
  for (const resource of evidence.app.resources.filter(isPaired)) {
    if (isServerSideDiff(change) && !mayFailDryRun(evidence, resource)) continue;
    const result = compareResource(evidence, resource, { jq, config });
    const name = describeResource(resource.ref);
    if (result.verdict === 'Unknown') return `${name} would make the app Unknown: ${result.reason}`;
    const isNew = result.verdict === 'OutOfSync' && resource.status === 'Synced' && result.strategy !== 'server-side';
    if (isNew && compareResource(evidence, resource, { jq }).verdict === 'Synced')
      return `${name} would become OutOfSync`;
  }
  return undefined;
}

/** Rules name their own objects, so only a change of strategy is tried on all. Many fixes share one, hence the cache. */
export function harmToApp(evidence: Evidence, change: ConfigChange, jq: Jq): string | undefined {
  const isServerSideApply = change.addSyncOptions?.includes('ServerSideApply=true');
  if (!isServerSideDiff(change) && !isServerSideApply) return undefined;
  const results = known.get(evidence.app.application) ?? new Map<string, string | undefined>();
  known.set(evidence.app.application, results);
  const key = `${isServerSideDiff(change) ? 'diff' : 'apply'} ${refusalsIn(evidence)}`;
  if (!results.has(key)) results.set(key, firstHarm(evidence, change, jq));
  return results.get(key);
}
