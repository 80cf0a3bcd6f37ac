// Every check. Each has a file in checks/, a test in test/audit/checks/ and a page in docs/.
import type { AuditCheck } from './check.ts';
import { autoPrune } from './checks/auto-prune.ts';
import { broadRule } from './checks/broad-rule.ts';
import { cascadingDelete } from './checks/cascading-delete.ts';
import { deadRule } from './checks/dead-rule.ts';
import { droppedField } from './checks/dropped-field.ts';
import { excludedResource } from './checks/excluded-resource.ts';
import { fragileRule } from './checks/fragile-rule.ts';
import { frozenList } from './checks/frozen-list.ts';
import { hiddenByRule } from './checks/hidden-by-rule.ts';
import { hpaWithVpa } from './checks/hpa-with-vpa.ts';
import { hpaWithoutRequests } from './checks/hpa-without-requests.ts';
import { leftoverField } from './checks/leftover-field.ts';
import { longProgressing } from './checks/long-progressing.ts';
import { miscasedField } from './checks/miscased-field.ts';
import { movingRevision } from './checks/moving-revision.ts';
import { needlessRule } from './checks/needless-rule.ts';
import { noValidationHook } from './checks/no-validation-hook.ts';
import { openProject } from './checks/open-project.ts';
import { openRbac } from './checks/open-rbac.ts';
import { orphanedResource } from './checks/orphaned-resource.ts';
import { quotaExceeded } from './checks/quota-exceeded.ts';
import { repeatedResource } from './checks/repeated-resource.ts';
import { replaceStateful } from './checks/replace-stateful.ts';
import { replicasBesideHpa } from './checks/replicas-beside-hpa.ts';
import { staleComparison } from './checks/stale-comparison.ts';
import { stuckTerminating } from './checks/stuck-terminating.ts';
import { unmanagedAddition } from './checks/unmanaged-addition.ts';
import { unpermittedResource } from './checks/unpermitted-resource.ts';
import { unprotectedData } from './checks/unprotected-data.ts';
import { unrespectedRule } from './checks/unrespected-rule.ts';
import { unseenFailure } from './checks/unseen-failure.ts';
import { unservedApi } from './checks/unserved-api.ts';

export const CHECKS: readonly AuditCheck[] = [
  hiddenByRule,
  unmanagedAddition,
  droppedField,
  repeatedResource,
  unservedApi,
  quotaExceeded,
  unprotectedData,
  replaceStateful,
  autoPrune,
  cascadingDelete,
  stuckTerminating,
  movingRevision,
  openRbac,
  openProject,
  unseenFailure,
  longProgressing,
  replicasBesideHpa,
  hpaWithVpa,
  hpaWithoutRequests,
  noValidationHook,
  broadRule,
  deadRule,
  frozenList,
  unrespectedRule,
  fragileRule,
  needlessRule,
  staleComparison,
  unpermittedResource,
  excludedResource,
  miscasedField,
  leftoverField,
  orphanedResource,
];

/** What git or the cluster has, the other lacks, and Argo CD's status does not count. `diagnose` runs these too. */
export const DRIFT_CHECKS: readonly AuditCheck[] = [...CHECKS.filter(({ topic }) => topic === 'drift'), leftoverField];
