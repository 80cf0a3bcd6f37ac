// What is wrong with an app as a whole, and in none of its objects.

import { comparisonErrorOf } from '../../argocd/comparison-errors.ts';
import { coreOfMessage, isAboutPermission, type Refusal, readRefusal } from '../../argocd/refusal.ts';
import { presentFailure } from '../../argocd/sync-history.ts';
import { type Application, syncStatusOf } from '../../evidence/application.ts';
import type { Evidence } from '../../evidence/evidence.ts';
import { equal } from '../../util/json.ts';
import { nobody, writer } from '../writer/attribution.ts';
import { type AppExplanation, lasting, type Placement, untilSync } from './explanation.ts';
import { refused } from './in-apply.ts';
import { type InApply, isNeverStored, type Origin } from './origin.ts';

const forbidden = ({ status }: Application): Refusal | undefined =>
  status?.conditions
    ?.filter(({ type }) => type.endsWith('Error') && type !== 'SyncError')
    .map(({ message = '' }) => readRefusal(message))
    .find(isAboutPermission);

/** Whether the origin of a difference is also why the whole sync failed. */
function accountsFor(origin: Origin, failure: Refusal): boolean {
  if (origin.at === 'tracking') return origin.how === 'other-app' && failure.kind === 'shared';
  return origin.at === 'apply' || isNeverStored(origin);
}

function failedSync(app: Application, found: readonly Origin[]): Placement<InApply> | undefined {
  const failure = presentFailure(app);
  if (!failure || found.some((origin) => accountsFor(origin, failure))) return undefined;
  const culprit = app.status?.operationState?.syncResult?.resources?.find(({ hookPhase = '' }) =>
    ['Failed', 'Error'].includes(hookPhase),
  );
  // What a hook or a health check says is its own free text.
  const refusal: Refusal = culprit?.message ? { kind: 'other', message: coreOfMessage(culprit.message) } : failure;
  const failedHook = culprit?.hookType ? { phase: culprit.hookType, name: culprit.name ?? '' } : undefined;
  return lasting({ at: 'apply', refusal, failedHook }, nobody('likely'));
}

function hasNewNamespaceMetadata({ spec, status }: Application): boolean {
  const wanted = spec.syncPolicy?.managedNamespaceMetadata;
  const result = status?.operationState?.syncResult;
  return Boolean(wanted && result && !equal(wanted, result.managedNamespaceMetadata));
}

function place(evidence: Evidence, found: readonly Origin[]): Placement | undefined {
  const { application, gaps } = evidence.app;
  const refusal = forbidden(application);
  if (refusal) return refused(refusal);
  const isUnknown = syncStatusOf(application) === 'Unknown';
  const error = isUnknown ? comparisonErrorOf(application) : undefined;
  // No sync starts while the comparison fails, so one that was tried meanwhile only repeats its error.
  const failure = error ? undefined : failedSync(application, found);
  if (failure) return failure;
  if (hasNewNamespaceMetadata(application))
    return untilSync({ at: 'git', change: 'namespace-metadata' }, nobody('likely'));

  if (isUnknown) {
    const who = error?.step === 'render' ? writer('renderer', null, 'likely') : nobody(error ? 'likely' : 'possible');
    return lasting({ at: 'comparison', error }, who);
  }
  if (found.length > 0) return undefined;
  const seen = gaps.some(({ topic }) => topic === 'comparison') ? 'no-comparison' : 'no-difference';
  return lasting({ at: 'unknown', seen }, nobody('possible'));
}

/** For an app that is not Synced. `found` are the origins of what differs in its objects. */
export function explainApp(evidence: Evidence, found: readonly Origin[]): AppExplanation | undefined {
  const placement = place(evidence, found);
  return placement && { ...placement, scope: 'app', evidence };
}
