// An object that is OutOfSync, though no field of it can be seen to differ.

import { configOf } from '../../argocd/compare/config.ts';
import { differsOnlyInNullTimestamps } from '../../argocd/compare/null-timestamp.ts';
import { schemaOf } from '../../argocd/compare/reproduce.ts';
import { defaultsInWholes, writesOfOthers } from '../../argocd/compare/server/applied-part.ts';
import { strategyOf } from '../../argocd/compare/strategy.ts';
import { syncedState } from '../../argocd/sync-history.ts';
import type { Evidence, ResourceEvidence } from '../../evidence/evidence.ts';
import { roleOf } from '../../kube/managers.ts';
import type { FieldPath } from '../../kube/path.ts';
import { lastAppliedOf } from '../../kube/resource.ts';
import type { Writer } from '../finding.ts';
import { nobody, writer } from '../writer/attribution.ts';
import { lasting, type ObjectExplanation, type Placement, untilSync } from './explanation.ts';
import type { PairedResource } from './facts.ts';

/** Last-applied shows what others have changed. After a server-side apply, each of their fields may be the one. */
export const suspectedWrites = ({ live }: Pick<PairedResource, 'live'>): ReturnType<typeof writesOfOthers> =>
  lastAppliedOf(live) ? [] : writesOfOthers(live);

/** After a server-side apply, nothing records whether git declares these. Only one way of comparing counts them. */
export function suspectedDefaults(evidence: Evidence, resource: ResourceEvidence): FieldPath[] {
  const { target, live } = resource;
  const counts = live && !lastAppliedOf(live) && strategyOf(configOf(evidence), target, live) === 'structured-merge';
  return counts ? defaultsInWholes(live, schemaOf(evidence, resource)) : [];
}

function suspectIn(resource: PairedResource): Writer {
  const candidates = suspectedWrites(resource).map(({ manager }) => manager);
  if (candidates.length === 0) return nobody('possible');
  const type = candidates.every((each) => roleOf(each) === 'person') ? 'person' : 'controller';
  return writer(type, candidates.length === 1 ? (candidates[0] ?? null) : null, 'possible', { candidates });
}

function place(evidence: Evidence, resource: PairedResource): Placement {
  if (differsOnlyInNullTimestamps(resource.compared))
    return lasting({ at: 'storage', how: 'empty' }, writer('api-server', null, 'likely'));
  if (!resource.isStandIn) return lasting({ at: 'unknown', seen: 'no-difference' }, nobody('possible'));
  const suspect = suspectIn(resource);
  const isUntouched = suspect.type === 'none' && suspectedDefaults(evidence, resource).length === 0;
  return isUntouched && syncedState(evidence.app.application, resource.ref) === 'earlier'
    ? untilSync({ at: 'git', change: 'unseen' }, suspect)
    : lasting({ at: 'unknown', seen: 'no-git-side' }, suspect);
}

export const explainNoDifference = (evidence: Evidence, resource: PairedResource): ObjectExplanation => ({
  ...place(evidence, resource),
  scope: 'object',
  evidence,
  resource,
});
