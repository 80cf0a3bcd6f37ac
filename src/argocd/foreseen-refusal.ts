// What a dry run says about the next sync of a manifest.

import type { Evidence } from '../evidence/evidence.ts';
import { refusedDryRun, resourceIn } from '../evidence/lookup.ts';
import { type KubeObject, refOf } from '../kube/resource.ts';
import { configOf } from './compare/config.ts';
import { isMadeAnew } from './compare/server/immutable.ts';
import { applyModeOf, failsOnForce, isForced } from './compare/strategy.ts';
import { isTooLargeToRecord } from './compare/sync.ts';
import { type Refusal, type RefusalKind, readRefusal, yieldsToForce } from './refusal.ts';

/** A dry run is a server-side apply, which also refuses some manifests that a client-side sync would get through. */
const STOPS_ANY_APPLY: readonly RefusalKind[] = [
  'denied',
  'webhook-down',
  'quota',
  'immutable',
  'wrong-type',
  'invalid',
  'other',
];

export function dryRunRefusal(evidence: Evidence, manifest: KubeObject): Refusal | undefined {
  const run = refusedDryRun(evidence, manifest);
  return run && readRefusal(run.message);
}

/** Why the cluster would refuse a sync of this manifest, by its size, its options or a dry run. */
export function foreseenRefusal(
  evidence: Evidence,
  target: KubeObject,
  config = configOf(evidence),
): Refusal | undefined {
  const refusal = dryRunRefusal(evidence, target);
  const live = resourceIn(evidence, refOf(target))?.live;
  const mode = applyModeOf(config, { target, live });
  if (mode === 'client-side' && isTooLargeToRecord(target))
    return { kind: 'too-large', message: 'the manifest does not fit into the last-applied annotation' };
  if (failsOnForce(config, { target, live }))
    return { kind: 'force', message: '--force cannot be used with --server-side' };
  // The same sync may bring the kind or the namespace, and a fault that passes says nothing of the manifest.
  if (!refusal || ['missing-kind', 'missing-namespace', 'passing'].includes(refusal.kind)) return undefined;
  if (
    live &&
    ((refusal.kind === 'immutable' && isMadeAnew(live, target, mode)) ||
      (isForced(config, { target, live }) && yieldsToForce(refusal)))
  )
    return undefined;
  return mode === 'server-side' || STOPS_ANY_APPLY.includes(refusal.kind) ? refusal : undefined;
}
