// Argo CD reloads its schemas at each event of a CRD, and so can go on comparing one as it was before its own sync.

import { isSelfHeal } from '../../argocd/activity.ts';
import type { Evidence } from '../../evidence/evidence.ts';
import { recordedDryRun } from '../../evidence/lookup.ts';
import { managedFieldsOf } from '../../kube/managed-fields.ts';
import { roleOf } from '../../kube/managers.ts';
import type { KubeObject } from '../../kube/resource.ts';
import { nobody } from '../writer/attribution.ts';
import { lasting, type Placement } from './explanation.ts';
import type { PairedResource } from './facts.ts';

export function outdatedCopy(evidence: Evidence, { ref, target, live }: PairedResource): Placement | undefined {
  const operation = evidence.app.application.status?.operationState;
  const { startedAt, finishedAt } = operation ?? {};
  const run = ref.kind === 'CustomResourceDefinition' ? recordedDryRun(evidence, target) : undefined;
  // What self-heal has just undone is the drift to explain.
  if (run?.outcome !== 'accepted' || !startedAt || !finishedAt || isSelfHeal(operation)) return undefined;
  const showsSync = (object: KubeObject): boolean =>
    managedFieldsOf(object).some(
      ({ manager, time = '' }) => roleOf(manager) === 'argocd' && startedAt <= time && time <= finishedAt,
    );
  return showsSync(run.stored) && managedFieldsOf(live).length > 0 && !showsSync(live)
    ? lasting({ at: 'unknown', seen: 'outdated' }, nobody('possible'))
    : undefined;
}
