// Does the API server take each object, by the strategy that it is applied with?

import { syncOptionsOf } from '../../evidence/application.ts';
import { type Evidence, gapAbout, type ResourceEvidence } from '../../evidence/evidence.ts';
import { recordedDryRun, resourceIn } from '../../evidence/lookup.ts';
import { describeResource, isBeingDeleted, type KubeObject, nameOf } from '../../kube/resource.ts';
import { dig } from '../../util/json.ts';
import { shortened } from '../../util/words.ts';
import { configOf } from '../compare/config.ts';
import { schemaOf } from '../compare/reproduce.ts';
import { rulesFor } from '../compare/rule-match.ts';
import { applyModeOf, isForced, RESPECT_IGNORE_DIFFERENCES, SERVER_SIDE_APPLY } from '../compare/strategy.ts';
import { applied } from '../compare/sync.ts';
import { dryRunRefusal, foreseenRefusal } from '../foreseen-refusal.ts';
import { projectRefusal } from '../project.ts';
import { type Refusal, type RefusalKind, readRefusal, yieldsToForce } from '../refusal.ts';
import { applyFailure } from '../sync-history.ts';
import { notKnown, type Obstacle, stops } from './obstacle.ts';
import { gateOf, kindRefusal } from './plan.ts';
import { type Applied, appliedHooks, appliedIn, compareSteps } from './steps.ts';

/** These can end with no change to the manifest, and a dry run shows when they have. */
export const MAY_END: readonly RefusalKind[] = ['webhook-down', 'quota', 'missing-kind', 'missing-namespace'];

/** An apply of such a manifest conflicts with every other version of the object, so that conflict never passes. */
export const pinsVersion = (manifest: KubeObject | null): boolean =>
  dig(manifest, 'metadata', 'resourceVersion') !== undefined;

/** Some refusals hold for one way of applying, and the app has changed to the other since the last sync. */
export function hasChangedApplyMode({ app: { application } }: Evidence, { kind }: Refusal): boolean {
  const then = application.status?.operationState?.operation?.sync?.syncOptions ?? [];
  const was = then.includes(SERVER_SIDE_APPLY);
  return was !== syncOptionsOf(application).includes(SERVER_SIDE_APPLY) && kind === (was ? 'force' : 'too-large');
}

/** The last sync's refusal of the object, unless it is known to be over. */
export function standingRefusal(evidence: Evidence, { ref, target }: ResourceEvidence): Refusal | undefined {
  const refusal = applyFailure(evidence.app.application, ref);
  if (!refusal || (refusal.kind === 'passing' && !pinsVersion(target))) return undefined;
  if (target && hasChangedApplyMode(evidence, refusal)) return foreseenRefusal(evidence, target);
  return MAY_END.includes(refusal.kind) && recordedDryRun(evidence, target)?.outcome === 'accepted'
    ? undefined
    : refusal;
}

function namespaceRefusal(evidence: Evidence, { ref, target }: Applied): Refusal | undefined {
  const { application, namespaces, resources } = evidence.app;
  // Only the namespaces of the app's objects were looked for.
  const wasSought =
    resources.some((each) => each.ref.namespace === ref.namespace) ||
    ref.namespace === application.spec.destination?.namespace;
  if (!ref.namespace || !namespaces || !wasSought || gapAbout(evidence, 'namespaces')) return undefined;
  const present = namespaces.find((each) => nameOf(each) === ref.namespace);
  if (present)
    return isBeingDeleted(present)
      ? { kind: 'missing-namespace', message: `namespace ${ref.namespace} is being deleted` }
      : undefined;
  const declared = resourceIn(evidence, { group: '', kind: 'Namespace', namespace: '', name: ref.namespace })?.target;
  const isCreated =
    syncOptionsOf(application).includes('CreateNamespace=true') &&
    ref.namespace === application.spec.destination?.namespace;
  const isInUse = resources.some((each) => each.live && each.ref.namespace === ref.namespace);
  if (isCreated || isInUse || (declared && compareSteps(declared, target) <= 0)) return undefined;
  return {
    kind: 'missing-namespace',
    message: `there is no namespace ${ref.namespace}, and the sync would not create it in time`,
  };
}

/** What no dry run has tried: a replace, which clears what git does not declare, and the ignored fields of a Synced object. */
function modelledRefusal(evidence: Evidence, resource: Applied): Refusal | undefined {
  const { ref, target, live, status } = resource;
  const config = configOf(evidence);
  const mode = applyModeOf(config, resource);
  const hasRule = rulesFor(config, ref).some(({ implicit }) => !implicit);
  if (!live || isForced(config, resource) || (hasRule && config.syncOptions.includes(RESPECT_IGNORE_DIFFERENCES)))
    return undefined;
  if (mode !== 'replace' && !(hasRule && status === 'Synced')) return undefined;
  const result = applied({ live, sent: target, mode }, { config, schema: schemaOf(evidence, resource) });
  return result.outcome === 'failed' ? readRefusal(result.reason) : undefined;
}

/** Why the next sync would not get this object into the cluster. */
export function nextRefusal(evidence: Evidence, resource: Applied): Refusal | undefined {
  const { target, live } = resource;
  const missing = live ? undefined : (kindRefusal(evidence, target) ?? namespaceRefusal(evidence, resource));
  return missing ?? foreseenRefusal(evidence, target);
}

function obstacleIn(evidence: Evidence, resource: Applied): Obstacle[] {
  const { ref, target, live } = resource;
  const about = { resource: ref };
  const name = describeResource(ref);

  const refusal =
    standingRefusal(evidence, resource) ?? nextRefusal(evidence, resource) ?? modelledRefusal(evidence, resource);
  if (refusal && !(isForced(configOf(evidence), resource) && yieldsToForce(refusal))) {
    // The plan's gate tells of these.
    if ((refusal.kind === 'missing-kind' && kindRefusal(evidence, target)) || projectRefusal(evidence.app, resource))
      return [];
    // The last sync's own message is a finding's headline.
    const why = applyFailure(evidence.app.application, ref) ? '' : ` (${shortened(refusal.message, 160)})`;
    return [stops(gateOf(refusal), `${name} is refused${why}`, about)];
  }
  if (live && isBeingDeleted(live))
    return [notKnown('apply', `${name} is being deleted, and is gone again after a sync`, about)];

  // A client-side apply can clear the old one of two fields that exclude each other, where the dry run cannot.
  const isDoubted = dryRunRefusal(evidence, target)?.kind === 'exclusive';
  return isDoubted ? [notKnown('apply', `a dry run of ${name} is refused, so a sync may stop half-way`, about)] : [];
}

export const applyGate = (evidence: Evidence): Obstacle[] =>
  [...appliedIn(evidence.app), ...appliedHooks(evidence.app)].flatMap((resource) => obstacleIn(evidence, resource));
