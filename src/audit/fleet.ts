// Audits apps a few at a time, and lets go of each one's evidence before it takes the next.
import pLimit from 'p-limit';
import { type Application, qualifiedName } from '../evidence/application.ts';
import type { ArgoEvidence, Evidence, Experiment } from '../evidence/evidence.ts';
import { nameOf } from '../kube/resource.ts';
import { describeError } from '../util/errors.ts';
import { type AuditOptions, auditApp, auditProject, auditRbac, auditSettings } from './audit.ts';
import type { AppContext } from './check.ts';
import { wantedExperiments } from './drift/hidden.ts';
import type { AppAudit, Audit, Problem, SubjectAudit } from './result.ts';
import { noteUse, noUse } from './rules/use.ts';

const CONCURRENCY = 8;

export interface FleetOptions extends AuditOptions {
  readonly gather: (application: Application) => Promise<Evidence>;
  /** A dry run tells a webhook's rewrite from a release that a rule kept back. */
  readonly run?: (evidence: Evidence, experiments: readonly Experiment[]) => Promise<Evidence>;
  /** The apps are all that there are, so a rule in argocd-cm that none of them uses is dead. */
  readonly isEveryApp?: boolean;
  readonly concurrency?: number;
  readonly onProgress?: (progress: { done: number; total: number; soFar: () => Audit }) => void;
  readonly signal?: AbortSignal;
}

async function contextOf(application: Application, { gather, run, jq }: FleetOptions): Promise<AppContext> {
  const context = { evidence: await gather(application), jq };
  // A failure here comes up again in the checks, which report it.
  const wanted = run ? await wantedExperiments(context).catch(() => []) : [];
  return run && wanted.length > 0 ? { evidence: await run(context.evidence, wanted), jq } : context;
}

/** An app on another cluster may be gathered without the ConfigMaps, so the fullest account counts. */
const fullness = ({ overrides, config, rbac }: ArgoEvidence): number =>
  [overrides, config, rbac].filter(Boolean).length;

export async function auditFleet(applications: readonly Application[], options: FleetOptions): Promise<Audit> {
  const { checks, concurrency = CONCURRENCY, onProgress, signal } = options;
  const outcomes: (AppAudit | Problem | undefined)[] = applications.map(() => undefined);
  const projects = new Map<string, SubjectAudit>();
  let installation: { argocd: ArgoEvidence; audits: SubjectAudit[] } | undefined;
  const use = noUse();
  let done = 0;

  const soFar = (): Audit => ({
    apps: outcomes.flatMap((each) => (each && 'subject' in each ? each : [])),
    shared: [
      ...(installation?.audits ?? []),
      ...[...projects.keys()].sort().flatMap((name) => projects.get(name) ?? []),
    ],
    problems: outcomes.flatMap((each) => (each && 'message' in each ? each : [])),
  });

  function auditShared({ argocd, app: { project, globalProjects } }: Evidence): void {
    if (project && !projects.has(nameOf(project)))
      projects.set(nameOf(project), auditProject({ project, globalProjects }, checks));
    if (installation && fullness(installation.argocd) >= fullness(argocd)) return;
    installation = { argocd, audits: [auditSettings(argocd, options), auditRbac(argocd, options)] };
  }

  await pLimit(concurrency).map(applications, async (application, position) => {
    if (signal?.aborted) return;
    try {
      const context = await contextOf(application, options);
      auditShared(context.evidence);
      outcomes[position] = await auditApp(context, checks);
      if (options.isEveryApp) noteUse(use, context);
    } catch (error) {
      outcomes[position] = { app: qualifiedName(application), message: describeError(error) };
    }
    if (!signal?.aborted) onProgress?.({ done: ++done, total: applications.length, soFar });
  });
  signal?.throwIfAborted();
  if (installation && use.apps === applications.length)
    installation.audits[0] = auditSettings(installation.argocd, { ...options, use });
  return soFar();
}
