// The costly part of a check, done once for each proposal.
import type { SyncStatus } from '../evidence/application.ts';
import type { Evidence } from '../evidence/evidence.ts';
import type { Finding } from '../findings/finding.ts';
import { equal } from '../object/json.ts';
import { stringifyJson } from '../object/json-text.ts';
import { type BlindSpots, blindSpotsOf } from './blind-spots.ts';
import type { Proposal } from './fix.ts';
import { type Rehearsal, rehearse } from './rehearse.ts';
import { SERVER_SIDE_DIFF_FOR_ALL } from './settings.ts';
import type { Stage } from './stage.ts';

export function worst(rehearsals: readonly Rehearsal[], moment: 'before' | 'after'): SyncStatus {
  const statuses = rehearsals.map((rehearsal) => rehearsal[moment].status);
  return (
    statuses.find((status) => status === 'Unknown') ?? statuses.find((status) => status === 'OutOfSync') ?? 'Synced'
  );
}

export const refusalsIn = ({ app }: Evidence): number =>
  app.dryRuns?.filter(({ outcome }) => outcome === 'refused').length ?? 0;

interface Played {
  readonly rehearsals: readonly Rehearsal[];
  readonly spots: readonly BlindSpots[];
}

const played = new WeakMap<Finding, Map<string, Played>>();

/** A plan is made again once its dry runs are in. Only a refusal among those changes a rehearsal, so the rest are kept. */
export function play(stages: readonly Stage[], settled: readonly Finding[], proposal: Proposal): Played {
  const [first] = settled;
  const { edits, change, sync, stopsWriter, clearsLastApplied, patchesApplication } = proposal;
  const refusals = stages[0] && refusalsIn(stages[0].evidence);
  const key = stringifyJson([
    settled.map(({ id }) => id),
    refusals,
    edits,
    // Whether server-side diff is turned on for this app or for all makes no difference here.
    equal({ ...change }, { parameters: SERVER_SIDE_DIFF_FOR_ALL })
      ? { addCompareOptions: ['ServerSideDiff=true'] }
      : change,
    sync,
    stopsWriter,
    clearsLastApplied,
    patchesApplication,
  ]);
  const known = (first && played.get(first)) ?? new Map<string, Played>();
  if (first) played.set(first, known);
  const earlier = known.get(key);
  const isSameStage = ({ stage }: Rehearsal, at: number): boolean =>
    stage.resource === stages[at]?.resource && stage.evidence.app.application === stages[at].evidence.app.application;
  if (earlier?.rehearsals.every(isSameStage)) return earlier;
  const rehearsals = stages.map((stage) => rehearse(stage, proposal));
  const mayBlind =
    change?.addRules?.length ||
    change?.settings ||
    change?.addSyncOptions?.some((option) => option.startsWith('Respect'));
  const probed =
    mayBlind && worst(rehearsals, 'after') === 'Synced'
      ? rehearsals.filter(({ stage }) => stage.settled.length > 0)
      : [];
  const result = { rehearsals, spots: probed.map(blindSpotsOf) };
  known.set(key, result);
  return result;
}
