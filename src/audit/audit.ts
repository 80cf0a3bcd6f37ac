// Runs the checks on one subject.
import { createHash } from 'node:crypto';
import type { Jq } from '../argocd/jq/jq.ts';
import { fixInContext, stepInContext } from '../diagnose/contexts.ts';
import { qualifiedName, syncStatusOf } from '../evidence/application.ts';
import { type ArgoEvidence, type Evidence, gapsOf } from '../evidence/evidence.ts';
import { describePath } from '../kube/path.ts';
import { refOf, resourceKey } from '../kube/resource.ts';
import { messageOf } from '../util/errors.ts';
import { groupBy } from '../util/group-by.ts';
import type { JsonObject } from '../util/json.ts';
import { acceptancesIn } from './acceptance.ts';
import type { AppContext, AuditCheck, Hit, ProjectContext, RuleUse } from './check.ts';
import { CHECKS } from './checks.ts';
import { diagnosisOf } from './diagnosis.ts';
import type { AppAudit, AuditFinding, NotRun, Subject, SubjectAudit } from './result.ts';

export interface AuditOptions {
  readonly jq: Jq;
  /** By default, all of them. */
  readonly checks?: readonly AuditCheck[];
}

interface Outcome {
  readonly check: AuditCheck;
  readonly hits?: readonly Hit[];
  readonly lacks?: string;
}

function idOf(subject: Subject, check: AuditCheck, { drift, resource, key, field = [] }: Hit): string {
  // Without the namespace, which a checkout often leaves out: an id accepted there must hold on the cluster.
  const identity = [
    subject.kind,
    subject.name,
    check.id,
    resource && resourceKey(resource),
    key ?? describePath(field),
  ];
  return drift?.id ?? createHash('sha256').update(JSON.stringify(identity)).digest('hex').slice(0, 10);
}

function collect(
  subject: Subject,
  outcomes: readonly Outcome[],
  ...metadata: (JsonObject | undefined)[]
): SubjectAudit {
  const acceptances = acceptancesIn(...metadata);
  const findings = outcomes.flatMap(({ check, hits = [] }) =>
    hits.map((hit): AuditFinding => {
      const { key: _, resource = null, ...said } = hit;
      const id = idOf(subject, check, hit);
      const accepted = acceptances.get(id) || acceptances.get(check.id);
      return { id, check: check.id, subject, resource, ...said, ...(accepted && { accepted }) };
    }),
  );
  const notRun = outcomes.flatMap(({ check, lacks }): NotRun[] => (lacks ? [{ check: check.id, reason: lacks }] : []));
  // A rule that is written twice is one fault.
  return { subject, findings: groupBy(findings, ({ id }) => id).map(([first]) => first), notRun };
}

/** An object of a shape that a check does not expect must not cost the other checks their turn. */
const failed = (check: AuditCheck, error: unknown): Outcome => ({
  check,
  lacks: `The check failed: ${messageOf(error)}.`,
});

const withContexts = (evidence: Evidence, { change, fix, drift, ...hit }: Hit): Hit => ({
  ...hit,
  change: stepInContext(evidence, change),
  ...(fix && { fix: fixInContext(evidence, fix) }),
  ...(drift && { drift: { ...drift, fixes: drift.fixes.map((each) => fixInContext(evidence, each)) } }),
});

async function runOnApp(check: AuditCheck, context: AppContext, reason?: string): Promise<Outcome> {
  const firstLack = (needs: AuditCheck['needs'] = []): string | undefined => {
    const lack = needs.map((need) => need(context)).find(Boolean);
    return lack && (lack === context.render?.lacks ? lack : (reason ?? lack));
  };
  try {
    const lacks = firstLack(check.needs);
    if (lacks) return { check, lacks };
    const hits = (await check.app?.(context))?.map((hit) => withContexts(context.evidence, hit));
    return { check, hits, lacks: firstLack(check.wants) };
  } catch (error) {
    return failed(check, error);
  }
}

const runEach = (checks: readonly AuditCheck[], run: (check: AuditCheck) => Omit<Outcome, 'check'>): Outcome[] =>
  checks.map((check) => {
    try {
      return { check, ...run(check) };
    } catch (error) {
      return failed(check, error);
    }
  });

/** An app that is known only from a manifest. */
interface Declared {
  readonly subject: Subject;
  /** The one reason for all that its evidence lacks. */
  readonly lacks: string;
}

export async function auditApp(
  context: AppContext,
  checks: readonly AuditCheck[] = CHECKS,
  declared?: Declared,
): Promise<AppAudit> {
  const { application, owners = [] } = context.evidence.app;
  const { name, namespace } = application.metadata;
  const subject = declared?.subject ?? { kind: 'Application', namespace, name, label: qualifiedName(application) };
  const outcomes = await Promise.all(checks.map((check) => runOnApp(check, context, declared?.lacks)));
  const generator = owners[0]?.kind === 'ApplicationSet' ? owners[0].object : undefined;
  return {
    ...collect(subject, outcomes, application.metadata, generator?.metadata),
    sync: application.status ? syncStatusOf(application) : null,
    state: declared ? null : (await diagnosisOf(context)).state,
    gaps: gapsOf(context.evidence),
  };
}

export function auditProject(context: ProjectContext, checks: readonly AuditCheck[] = CHECKS): SubjectAudit {
  const { project } = context;
  const { namespace, name } = refOf(project);
  const outcomes = runEach(checks, (check) => ({ hits: check.project?.(context) }));
  return collect({ kind: 'AppProject', namespace, name, label: `project ${name}` }, outcomes, project.metadata);
}

const configMap = (name: string, { namespace = '' }: ArgoEvidence): Subject => ({
  kind: 'ConfigMap',
  namespace,
  name,
  label: name,
});

const unread = (name: string, { gaps }: ArgoEvidence): string =>
  gaps.find(({ configMap }) => configMap === name)?.message ??
  `${name} was not read. That takes a kube context with get on ConfigMaps in the namespace of Argo CD.`;

/** Only a checkout gives a ConfigMap's `metadata`. */
export function auditSettings(
  argocd: ArgoEvidence,
  { jq, checks = CHECKS, use }: AuditOptions & { readonly use?: RuleUse },
  metadata?: JsonObject,
): SubjectAudit {
  const outcomes = runEach(
    checks.filter(({ settings }) => settings),
    (check) =>
      argocd.overrides || argocd.config
        ? { hits: check.settings?.(argocd, jq, use) }
        : { lacks: unread('argocd-cm', argocd) },
  );
  return collect(configMap('argocd-cm', argocd), outcomes, metadata);
}

export function auditRbac(
  argocd: ArgoEvidence,
  { checks = CHECKS }: AuditOptions,
  metadata?: JsonObject,
): SubjectAudit {
  const outcomes = runEach(
    checks.filter(({ rbac }) => rbac),
    (check) =>
      argocd.rbac ? { hits: check.rbac?.(argocd.rbac, argocd) } : { lacks: unread('argocd-rbac-cm', argocd) },
  );
  return collect(configMap('argocd-rbac-cm', argocd), outcomes, metadata);
}
