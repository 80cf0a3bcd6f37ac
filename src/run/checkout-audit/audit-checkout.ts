// Audits the Applications, ApplicationSets, projects and settings of a checkout, with no cluster.
import { availableParallelism } from 'node:os';
import pLimit from 'p-limit';
import { type AuditOptions, auditApp, auditProject } from '../../audit/audit.ts';
import type { ProjectContext } from '../../audit/check.ts';
import { CHECKS } from '../../audit/checks.ts';
import type { AppAudit, Audit, Location, Problem, Subject, SubjectAudit } from '../../audit/result.ts';
import { appsIn } from '../../checkout/apps/apps.ts';
import { appRenderer, type Render } from '../../checkout/apps/leaves.ts';
import { relativeTo } from '../../checkout/apps/listing.ts';
import { shapeFault } from '../../checkout/apps/shape.ts';
import { declaredPath } from '../../checkout/apps/tree.ts';
import type { AppsGap, AppsOptions, CheckoutApp, CheckoutApps, Declaration } from '../../checkout/apps/types.ts';
import { newDraft } from '../../checkout/draft.ts';
import { type Place, pathOf } from '../../checkout/places.ts';
import { contextFor } from '../../checkout/render.ts';
import { openWorkspace } from '../../checkout/workspace.ts';
import type { Application } from '../../evidence/application.ts';
import type { AppOwner, ArgoEvidence } from '../../evidence/evidence.ts';
import { describePath, type FieldPath } from '../../kube/path.ts';
import { type KubeObject, nameOf, refOf } from '../../kube/resource.ts';
import { globalProjectNames } from '../../sources/core/global-projects.ts';
import { groupBy, groupsOf } from '../../util/group-by.ts';
import { dig, fingerprint, isObject, type Json, type JsonObject } from '../../util/json.ts';
import { oncePer } from '../../util/once-per.ts';
import { contextOf, NO_CLUSTER } from './evidence.ts';
import { revisionTest } from './revisions.ts';
import { auditConfigMap, installationOf, misshapenKey, unseenRbac } from './settings.ts';
import { type Audited, withoutRulesInUse, withSet } from './shared-rules.ts';
import { withoutTemplated } from './templates.ts';

export interface CheckoutOptions extends AuditOptions, AppsOptions {
  readonly selects?: (application: Application) => boolean;
}

export interface CheckoutAudit extends Audit {
  /** Every app of the checkout, audited or not. */
  readonly applications: readonly Application[];
}

interface Run extends CheckoutOptions {
  /** The folder that locations start from. */
  readonly top: string;
  readonly installation: ArgoEvidence;
  readonly projects: ReadonlyMap<string, KubeObject>;
  /** By project. It fills as the apps are rendered. */
  readonly deployedKinds: Map<string, Set<string>>;
}

const locationAt = ({ top }: Run, place: Place, line = 1): Location => ({ file: relativeTo(top, pathOf(place)), line });

async function locationOf(run: Run, declaration: Declaration, field: FieldPath): Promise<Location> {
  const location = await declaration.locate(declaredPath(declaration, field));
  return location.found ? locationAt(run, location, location.line) : locationAt(run, declaration.place);
}

async function located<Result extends SubjectAudit>(
  run: Run,
  declaration: Declaration,
  audit: Result,
): Promise<Result> {
  const findings = audit.findings.map(async (finding) => ({
    ...finding,
    location: await locationOf(run, declaration, finding.field ?? ['metadata', 'name']),
  }));
  return { ...audit, findings: await Promise.all(findings) };
}

type Declared = Pick<CheckoutApp, 'application' | 'declaration' | 'owners'>;

async function auditDeclared(run: Run, kind: Subject['kind'], app: Declared, render?: Render): Promise<AppAudit> {
  const { application, declaration, owners } = app;
  const { jq, checks = CHECKS } = run;
  const { name, namespace } = application.metadata;
  const project = run.projects.get(application.spec.project ?? '');
  const context = { ...contextOf(run.installation, { application, owners, project }, render), jq };
  const subject = { kind, name, namespace, label: name || 'unnamed' };
  const audit = await auditApp(context, checks, { subject, lacks: NO_CLUSTER });
  const { findings, ...judged } = withoutTemplated(
    audit,
    application,
    checks.map(({ id }) => id),
  );
  // What a patch leaves out may be in its base.
  const doubted = declaration.isPatch ? ['unrespected-rule', 'auto-prune'] : [];
  return located(run, declaration, { ...judged, findings: findings.filter(({ check }) => !doubted.includes(check)) });
}

const objectOr = (value: Json | undefined): JsonObject => (isObject(value) ? value : {});

/** The set as the one Application that its template describes. */
function asTemplate(declaration: Declaration): Declared {
  const { object } = declaration;
  const { name, namespace } = refOf(object);
  const template = dig(object, 'spec', 'template');
  const metadata = { ...objectOr(dig(template, 'metadata')), name, namespace };
  const owners: AppOwner[] = [{ kind: 'ApplicationSet', name, namespace, object }];
  return { application: { metadata, spec: objectOr(dig(template, 'spec')) } as Application, declaration, owners };
}

const setKey = oncePer(({ object }: Declaration) => fingerprint(object));

/** Each set, followed by its apps. */
async function withSets(
  run: Run,
  found: CheckoutApps,
  audited: readonly Audited[],
  problems: Problem[],
): Promise<AppAudit[]> {
  const generated = groupsOf(audited, ({ app }) => app.generated && setKey(app.declaration));
  const unexpanded = new Set(found.gaps.flatMap(({ set }) => (set ? setKey(set) : [])));
  const audits = (generated.get(undefined) ?? []).map(({ audit }) => [audit]);
  for (const [set] of groupBy(
    found.declarations.filter(({ object }) => object.kind === 'ApplicationSet'),
    setKey,
  )) {
    const apps = (generated.get(setKey(set)) ?? []).map(({ audit }) => audit);
    const [template, fault] = [asTemplate(set), shapeFault(dig(set.object, 'spec', 'template') ?? {})];
    if (fault) problems.push({ message: fault.message, location: await locationOf(run, set, fault.field) });
    if (fault || run.selects?.(template.application) === false) audits.push(apps);
    else audits.push(withSet(await auditDeclared(run, 'ApplicationSet', template), apps, !unexpanded.has(setKey(set))));
  }
  return audits.flat();
}

const projectContext = ({ installation, projects, deployedKinds }: Run, project: KubeObject): ProjectContext => ({
  project,
  globalProjects: globalProjectNames({ data: installation.config }, project).flatMap(
    (name) => projects.get(name) ?? [],
  ),
  deployedKinds: deployedKinds.get(nameOf(project)),
});

async function auditAllShared(run: Run, { declarations }: CheckoutApps, problems: Problem[]): Promise<SubjectAudit[]> {
  const auditOf = (each: Declaration): SubjectAudit =>
    each.object.kind === 'AppProject'
      ? auditProject(projectContext(run, each.object), run.checks)
      : auditConfigMap(each, run.installation, run);
  const audits: SubjectAudit[] = [];
  for (const declaration of declarations.filter(({ object }) => !object.kind.startsWith('Application'))) {
    const key = misshapenKey(declaration);
    if (key)
      problems.push({
        message: `${describePath(key)} must be a string.`,
        location: await locationOf(run, declaration, key),
      });
    else audits.push(await located(run, declaration, auditOf(declaration)));
  }
  const hasRbac = declarations.some(({ object }) => nameOf(object) === 'argocd-rbac-cm');
  return declarations.length === 0 || hasRbac ? audits : [...audits, unseenRbac(run)];
}

/** A set that is named brings its apps. */
const isSelected = ({ selects }: Run, { application, declaration, generated }: CheckoutApp): boolean =>
  !selects || selects(application) || (generated !== undefined && selects(asTemplate(declaration).application));

export async function auditCheckout(root: string, options: CheckoutOptions): Promise<CheckoutAudit> {
  const workspace = await openWorkspace({ repo: [root] });
  const [context, draft] = [contextFor(workspace, {}), newDraft()];
  const found = await appsIn(context, draft, { exclude: options.exclude, pull: Boolean(options.pull) });
  const projects = found.declarations.flatMap(({ object }) =>
    object.kind === 'AppProject' ? [[nameOf(object), object] as const] : [],
  );
  const top = workspace.checkouts.at(-1)?.root ?? root;
  const run: Run = {
    ...options,
    top,
    installation: installationOf(found.declarations),
    projects: new Map(projects),
    deployedKinds: new Map(),
  };
  const asProblem = ({ message, place, line }: AppsGap): Problem => ({
    message,
    location: locationAt(run, place, line),
  });
  const problems = found.gaps.filter(({ kind }) => kind === 'broken').map(asProblem);
  const named = new Set(
    found.gaps.flatMap(({ kind, app, set }) => (kind === 'broken' && !set ? (app?.application ?? []) : [])),
  );

  const render = await appRenderer({ ...context, argocd: run.installation }, draft, Boolean(options.pull));
  const applications = found.apps.map(({ application }) => application);
  const [checkout] = workspace.checkouts;
  const isAtRevision = checkout ? await revisionTest(checkout, applications) : () => false;
  const failures = new Map<CheckoutApp, Problem>();
  const selected = found.apps.filter((app) => isSelected(run, app));
  const audited = await pLimit(availableParallelism() + 1).map(selected, async (app) => {
    const { application, declaration } = app;
    const [made, isShown] = [await render(app), isAtRevision(application)];
    const rendered = made.objects && !isShown ? { ...made, mayVary: true } : made;
    const { project = '' } = application.spec;
    const kinds = rendered.objects?.map(({ kind }) => kind) ?? [];
    run.deployedKinds.set(project, new Set([...(run.deployedKinds.get(project) ?? []), ...kinds]));
    if (!rendered.objects && rendered.kind === 'broken' && !named.has(application) && isShown) {
      const location = await locationOf(run, declaration, ['spec', application.spec.sources ? 'sources' : 'source']);
      failures.set(app, { app: application.metadata.name, message: rendered.message, location });
    }
    const unrendered = rendered.objects ? undefined : rendered.message;
    return { app, audit: { ...(await auditDeclared(run, 'Application', app, rendered)), unrendered } };
  });

  const apps = await withSets(run, found, withoutRulesInUse(audited, found.apps), problems);
  const shared = await auditAllShared(run, found, problems);
  const all = [...problems, ...selected.flatMap((app) => failures.get(app) ?? [])];
  return {
    apps,
    shared,
    problems: groupBy(all, (problem) => JSON.stringify(problem)).map(([first]) => first),
    unexpanded: found.gaps.filter(({ kind }) => kind !== 'broken').map(asProblem),
    templates: [
      ...new Set(
        found.gaps.flatMap((gap) => (gap.kind === 'unavailable' && !gap.set ? locationAt(run, gap.place).file : [])),
      ),
    ],
    applications,
  };
}
