// Turns the fixes of any number of apps into one patch. It writes nothing.
import type { ConfigChange } from '../argocd/compare/config.ts';
import type { Instruction } from '../diagnose/fixes/fix.ts';
import { type Application, appKey, qualifiedName } from '../evidence/application.ts';
import type { AppOwner } from '../evidence/evidence.ts';
import type { ManifestEdit } from '../kube/edit.ts';
import { describeError, UserError } from '../util/errors.ts';
import { shellCommand } from '../util/escape.ts';
import { groupBy } from '../util/group-by.ts';
import { fingerprint, type Json } from '../util/json.ts';
import { editsBetween, newDraft } from './draft.ts';
import { followedBy, type Job, type Placed, type Step } from './job.ts';
import type { FixOutcome, Patch } from './patch.ts';
import { type PatchRequest, placeFixes } from './place-fixes.ts';
import { prove } from './prove.ts';
import { contextFor, targetsOf } from './render.ts';
import { lineHolding, secretValues } from './secret-values.ts';
import { checkoutWarnings, type Workspace } from './workspace.ts';

export type { PatchRequest };

const distinct = <Item>(items: readonly Item[]): Item[] => [
  ...new Map(items.map((item) => [fingerprint(item as Json), item])).values(),
];

const joined = (steps: readonly Step[]): Instruction[] =>
  groupBy(steps, ({ text, command, file }) => JSON.stringify([text, command, file?.root])).map((same) => {
    const { file, ...step } = same[0];
    const flags = distinct(same.flatMap((each) => each.file?.file ?? [])).flatMap((name) => ['-f', name]);
    return file ? { ...step, command: `${step.command} ${shellCommand(...flags)}` } : step;
  });

/** Where the owners could not be read, the Application still names its ApplicationSet. */
const generatorsOf = ({ metadata: { namespace, ownerReferences = [] } }: Application): AppOwner[] =>
  ownerReferences.flatMap(({ kind, name }) => (kind === 'ApplicationSet' ? [{ kind, name, namespace }] : []));

export async function buildPatch(
  workspace: Workspace,
  requests: readonly PatchRequest[],
  { applications, signal }: { readonly applications?: readonly Application[]; readonly signal?: AbortSignal } = {},
): Promise<Patch> {
  const shared = contextFor(workspace, { signal });
  const fleet = [...(applications ?? []), ...requests.map(({ evidence }) => evidence.app.application)];
  const wanted = new Map<string, ManifestEdit[]>();
  const configured = new Map<string, ConfigChange[]>();
  for (const { evidence, fixes } of requests) {
    const key = appKey(evidence.app.application);
    configured.set(key, [...(configured.get(key) ?? []), ...fixes.flatMap(({ change }) => change ?? [])]);
    wanted.set(key, distinct([...(wanted.get(key) ?? []), ...fixes.flatMap(({ edits = [] }) => edits)]));
  }
  const pristine = newDraft();
  let all: Placed = { draft: pristine };
  const outcomes: FixOutcome[] = [];
  const jobs = new Map<string, Job>();
  let failures = 0;
  for (const request of requests) {
    const { argocd, cluster, app } = request.evidence;
    const { application, owners = generatorsOf(application) } = app;
    const job = {
      context: { ...shared, argocd, cluster, capabilities: app.capabilities },
      app: application,
      owners,
      targets: targetsOf(request.evidence),
      fleet,
      knowsFleet: applications !== undefined,
      wanted,
      configured,
    };
    try {
      const done = await placeFixes(job, pristine, all.draft, request);
      all = followedBy(all, done.placed);
      outcomes.push(...done.outcomes);
      if (done.outcomes.some(({ status }) => status === 'patched')) jobs.set(appKey(application), job);
    } catch (error) {
      // One broken app must not keep the others from their patch.
      if (!(error instanceof UserError) || ++failures === requests.length) throw error;
      const detail = describeError(error);
      outcomes.push(
        ...request.fixes.map(
          (fix) => ({ app: qualifiedName(application), fix, status: 'needs-a-person', detail }) as const,
        ),
      );
    }
  }
  const files = editsBetween(pristine, all.draft);
  const proof = await prove([...jobs.values(), ...(all.parents ?? [])], pristine, all.draft);
  const warnings = await Promise.all(
    requests.map(({ evidence }) => checkoutWarnings(workspace, evidence.app.application, files)),
  );
  const secrets = await Promise.all([...jobs.values()].map((job) => secretValues(job, pristine, files)));
  return {
    ...proof,
    checks: distinct([...(all.checks ?? []), ...proof.checks]),
    looseRoots: workspace.checkouts.filter(({ isGit }) => !isGit).map(({ root }) => root),
    holdsSecret: lineHolding(secrets.flat()),
    files,
    outcomes,
    first: distinct<Instruction>(all.first ?? []),
    steps: joined(all.steps ?? []),
    notes: distinct([...warnings.flat(), ...shared.notes, ...(all.notes ?? []), ...proof.notes]),
  };
}
