// Whether a sync would change the number of a workload's Pods, or replace them.
import type { AppEvidence, ResourceEvidence } from '../../evidence/evidence.ts';
import type { CauseId, Finding } from '../../findings/finding.ts';
import { dig, equal, type Json } from '../../object/json.ts';
import { type FieldPath, isWithin, samePath } from '../../object/path.ts';
import { describeResource, lastAppliedOf } from '../../object/resource.ts';
import { managedFieldsOf } from '../../ownership/managed-fields.ts';
import { roleOf } from '../../ownership/managers.ts';
import { count } from '../../text/words.ts';
import { isAlikeOnBothSides, respectsRules } from './hidden.ts';
import { type Concern, doubt, usesOption } from './risk.ts';

export const REPLICAS = ['spec', 'replicas'];
const TEMPLATE = ['spec', 'template'];
const ROLLING_KINDS = new Set(['Deployment', 'StatefulSet', 'DaemonSet', 'Rollout', 'DeploymentConfig']);
/** Under these the server may store what it has, or something new: a webhook can stamp the time, or resolve a tag. */
const UP_TO_THE_SERVER = new Set<CauseId>(['admission-mutation', 'ignore-rule']);

function replicasAfterSync(app: AppEvidence, resource: ResourceEvidence): Json | undefined {
  const { target, live } = resource;
  if (isAlikeOnBothSides(resource, REPLICAS) && respectsRules(app)) return undefined;
  const declared = dig(target, ...REPLICAS);
  if (declared !== undefined && declared !== null) return declared;
  if (!ROLLING_KINDS.has(resource.ref.kind)) return undefined;
  // Git has no count. The sync removes the field, which then defaults to 1, where the field is still Argo CD's.
  if (usesOption(app, resource, 'Replace')) return 1;
  if (!usesOption(app, resource, 'ServerSideApply')) {
    return dig(lastAppliedOf(live), ...REPLICAS) === undefined ? undefined : 1;
  }
  const owners = managedFieldsOf(live).filter(({ fields }) => dig(fields, 'f:spec', 'f:replicas'));
  return owners.length > 0 && owners.every(({ manager }) => roleOf(manager) === 'argocd') ? 1 : undefined;
}

export function scaling(app: AppEvidence, resource: ResourceEvidence, findings: readonly Finding[]): Concern[] {
  const [before, after] = [dig(resource.live, ...REPLICAS), replicasAfterSync(app, resource)];
  if (typeof before !== 'number' || typeof after !== 'number' || before === after) return [];
  if (findings.some(({ path, cause }) => samePath(path, REPLICAS) && cause === 'admission-mutation')) return [];
  const text = `A sync would scale ${describeResource(resource.ref)} from ${count(before, 'replica')} to ${after}.`;
  return [{ kind: 'scale', resource: resource.ref, text }];
}

export function rolling(
  app: AppEvidence,
  { ref, target, live }: ResourceEvidence,
  changed: readonly FieldPath[],
  findings: readonly Finding[],
): Concern[] {
  if (!ROLLING_KINDS.has(ref.kind)) return [];
  if (dig(live, 'spec', 'updateStrategy', 'type') === 'OnDelete' || dig(live, ...REPLICAS) === 0) return [];
  const name = describeResource(ref);
  const rolls: Concern[] = [{ kind: 'roll-pods', resource: ref, text: `A sync would roll the Pods of ${name}.` }];
  if (changed.some((path) => isWithin(path, TEMPLATE))) return rolls;
  if (!findings.some(({ path, cause }) => isWithin(path, TEMPLATE) && UP_TO_THE_SERVER.has(cause))) return [];
  const dryRun = app.dryRuns?.find(({ request }) => equal(request, target));
  if (dryRun?.outcome === 'accepted')
    return equal(dig(dryRun.stored, ...TEMPLATE), dig(live, ...TEMPLATE)) ? [] : rolls;
  return [doubt(`The Pods of ${name} may roll; only a dry run can tell.`)];
}
