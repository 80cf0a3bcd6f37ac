// From evidence to findings.

import type { Jq } from '../argocd/jq/jq.ts';
import { excludedObjects } from '../argocd/project.ts';
import { syncStatusOf } from '../evidence/application.ts';
import type { Evidence, Experiment, ResourceEvidence } from '../evidence/evidence.ts';
import { attemptedDryRun, resourceIn } from '../evidence/lookup.ts';
import { isSecret, type KubeObject, refOf } from '../kube/resource.ts';
import type { Diagnosis } from './diagnosis.ts';
import { explainApp } from './explanation/app.ts';
import { excludedObject } from './explanation/object.ts';
import type { Finding } from './finding.ts';
import { findingOf } from './findings/build.ts';
import { withFailedRules } from './findings/failed-rules.ts';
import { withLikeFieldsFolded } from './findings/fold.ts';
import { findingsIn } from './findings/resource.ts';
import { revertedDrift } from './findings/reverted.ts';
import { undeclaredFindings } from './findings/undeclared.ts';
import { settledOf } from './status/settled.ts';
import { stateOf } from './status/state.ts';

/** Argo CD gives no status to hooks and to objects that only carry another object's mark. */
const mayDiffer = ({ status, compared }: ResourceEvidence): boolean => (status ? status !== 'Synced' : !compared);

async function findingsOf(evidence: Evidence, jq: Jq): Promise<Finding[]> {
  const { application, resources } = evidence.app;
  // When Argo CD could not compare, its verdict on each resource means nothing.
  const findings =
    syncStatusOf(application) === 'OutOfSync'
      ? (await Promise.all(resources.filter(mayDiffer).map((resource) => findingsIn(evidence, resource, jq)))).flat()
      : await undeclaredFindings(evidence, jq);
  const isRefused = ({ origin }: Finding): number => Number('refusal' in origin && origin.refusal !== undefined);
  findings.sort((a, b) => isRefused(b) - isRefused(a));
  const whole = explainApp(
    evidence,
    findings.map(({ origin }) => origin),
  );
  // What blocks the rest goes first.
  return whole ? [findingOf(whole), ...findings] : findings;
}

export function dryRunsWanted(evidence: Evidence, manifests: readonly (KubeObject | null | undefined)[]): Experiment[] {
  if (!evidence.cluster) return [];
  return [...new Set(manifests)].flatMap((manifest) =>
    manifest && !isSecret(refOf(manifest)) && !attemptedDryRun(evidence, manifest)
      ? [{ kind: 'dry-run', manifest }]
      : [],
  );
}

/** The reason that most needs a person, and how many other reasons there are. */
function summaryOf(findings: readonly Finding[]): string {
  const first = findings.find(({ settledBySync }) => !settledBySync) ?? findings[0];
  const others = new Set(findings.map(({ cause, writer }) => `${cause} ${writer.name}`)).size - 1;
  return first ? `${first.summary}${others > 0 ? `, +${others} more` : ''}` : '';
}

export async function diagnose(given: Evidence, { jq }: { readonly jq: Jq }): Promise<Diagnosis> {
  const isSynced = syncStatusOf(given.app.application) === 'Synced';
  const isFlapping = isSynced && stateOf(given, []) === 'flapping';
  const { evidence, findings: found } = isFlapping
    ? await revertedDrift(given, jq)
    : { evidence: given, findings: isSynced ? [] : await findingsOf(given, jq) };
  const excluded = excludedObjects(given.app.application).map((each) => findingOf(excludedObject(evidence, each)));
  const findings = withLikeFieldsFolded(evidence, [
    ...found.map((finding) => withFailedRules(evidence, finding, jq)),
    ...excluded,
  ]);
  const targets = found
    .filter(
      ({ path, consequences, origin }) =>
        path.length + consequences.length > 0 || ['unknown', 'apply', 'git'].includes(origin.at),
    )
    .map(({ resource, origin }) => {
      const { target, isStandIn } = resourceIn(evidence, resource) ?? {};
      // That the cluster takes what was applied before says nothing of what it refused.
      return isStandIn && origin.at === 'apply' ? undefined : target;
    });
  return {
    evidence,
    findings,
    state: stateOf(evidence, findings),
    settled: settledOf(evidence.app),
    summary: summaryOf(findings),
    wanted: dryRunsWanted(evidence, targets),
  };
}
