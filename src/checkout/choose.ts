// Tries a source's candidates by rendering each, and takes the one that changes least besides the intended field.
import { type Application, appKey, qualifiedName } from '../evidence/application.ts';
import { applyEdits, type ManifestEdit } from '../kube/edit.ts';
import { valueAt } from '../kube/path.ts';
import type { KubeObject, ResourceRef } from '../kube/resource.ts';
import { fingerprint } from '../util/json.ts';
import { capitalised, series, someOf } from '../util/words.ts';
import { type Draft, editsBetween } from './draft.ts';
import { helmFor } from './helm/program.ts';
import { afterEdits, type Job, needsPerson, type Placement, wantedBy } from './job.ts';
import { effectOn, neighboursOf, unscaledBy } from './neighbours.ts';
import { type Change, changesBetween, describeChange, findObject, shapeOf, valueChanges } from './objects.ts';
import { scopeOf } from './progress.ts';
import { RenderError } from './renderer.ts';
import type { Candidate, Source, Task } from './source.ts';
import { unwantedChanges } from './unstable.ts';

/** More than these are listed, but not rendered. */
export const MOST_NEIGHBOURS_RENDERED = 12;

type Trial =
  | { readonly works: false; readonly objection?: string; readonly others?: readonly string[] }
  | { readonly works: true; readonly sideEffects: number; readonly others: readonly string[] };

export async function renderIfValid(source: Source, draft: Draft): Promise<KubeObject[] | undefined> {
  try {
    return await source.render(draft);
  } catch (error) {
    if (error instanceof RenderError) return undefined;
    throw error;
  }
}

export const isMadeIn = (found: KubeObject | undefined, meant: KubeObject | null, edit: ManifestEdit): boolean =>
  valueChanges(valueAt(found, scopeOf(edit)), valueAt(meant ?? undefined, scopeOf(edit)), scopeOf(edit)).length === 0;

/** What is never taken as a side effect: an object comes or goes, a workload is left with one Pod, a child app changes. */
export const graveAmong = (changes: readonly Change[], objects: readonly KubeObject[]): Change | undefined =>
  unscaledBy(changes, objects) ?? changes.find(({ path, resource }) => path.length === 0 || declaresApps(resource));

const declaresApps = ({ group, kind }: ResourceRef): boolean =>
  group === 'argoproj.io' && /^Application(Set)?$/.test(kind);

/** Besides an app's own fixes, a common cause's fix is wanted wherever it does just the same. */
export function welcomeIn(job: Job, app: Application, intended: readonly Change[]): (change: Change) => boolean {
  const likeness = (change: Change): string =>
    fingerprint([shapeOf(change), change.before ?? null, change.after ?? null]);
  const alike = new Set(job.isCommon ? intended.map(likeness) : []);
  return (change) => alike.has(likeness(change)) || wantedBy(job, app)(change);
}

/** The other apps that the edit changes, or cannot be shown not to. */
export async function othersChanged(
  job: Job,
  before: Draft,
  after: Draft,
  intended: readonly Change[],
): Promise<Trial> {
  const others: string[] = [];
  const neighbours = await neighboursOf(job.context, before, job.app, job.fleet, editsBetween(before, after));
  for (const neighbour of neighbours.slice(0, MOST_NEIGHBOURS_RENDERED)) {
    const { name, files, app } = neighbour;
    const { changes, harm } = await effectOn(neighbour, before, after, welcomeIn(job, app, intended));
    if (harm) return { works: false, objection: `Another app uses ${series(files)}: ${harm}`, others: [name] };
    if (changes ? changes.length > 0 : !job.isCommon) others.push(name);
  }
  return { works: true, sideEffects: 0, others };
}

async function judge(job: Job, source: Source, before: Draft, task: Task, candidate: Candidate): Promise<Trial> {
  const { app } = job;
  const { draft } = candidate;
  const way = capitalised(candidate.via ?? 'an edit of the source');
  const expected = afterEdits(task.objects, task.edits, app);
  const intended = changesBetween(task.objects, expected);
  if (candidate.needsSameHelm && (await helmFor(job.context)).mismatch) return { works: false };
  let sideEffects = 0;
  if (task.canRender) {
    const objects = await renderIfValid(source, draft);
    if (!objects) return { works: false };
    const [found, meant] = [findObject(objects, task.edits[0].resource, app), applyEdits(task.object, task.edits)];
    const isMade = task.edits.every((edit) => isMadeIn(found, meant, edit));
    // Of two equal objects, removing the last uncovers the first.
    if (!isMade && !(meant === null && objects.length < task.objects.length && found)) return { works: false };
    const unwanted = await unwantedChanges(source, before, expected, objects, welcomeIn(job, app, intended));
    const isAllowed = ({ path, before, resource }: Change): boolean =>
      Boolean(candidate.mayAddObjects) && path.length === 0 && before === undefined && !declaresApps(resource);
    const grave =
      graveAmong(
        unwanted.filter((each) => !isAllowed(each)),
        objects,
      ) ?? (candidate.sideEffects === 'none' ? unwanted[0] : undefined);
    if (grave) return { works: false, objection: found && `${way} would do it, but also ${describeChange(grave)}.` };
    sideEffects = unwanted.length;
  }
  const trial = await othersChanged(job, before, draft, intended);
  if (!trial.works) return trial;
  const { others } = trial;
  if (!candidate.mustSpareOthers || others.length === 0) return { ...trial, sideEffects };
  const files = series(editsBetween(before, draft).map(({ file }) => file));
  return { works: false, objection: `In ${files}, it would reach ${someOf(others)} too.`, others };
}

/** `settle` makes a candidate's change to the Application, if it has one. */
export async function chooseCandidate(
  job: Job,
  source: Source,
  draft: Draft,
  task: Task,
  settle: (candidate: Candidate) => Promise<Placement>,
): Promise<Placement> {
  const objections = new Set<string>();
  const spared = new Set<string>();
  let best: { placement: Placement; cost: number; others: readonly string[] } | undefined;
  for await (const candidate of source.candidates(draft, task)) {
    const trial = await judge(job, source, draft, task, candidate);
    for (const name of trial.others ?? []) spared.add(name);
    if (!trial.works) {
      if (trial.objection) objections.add(trial.objection);
      continue;
    }
    const { others, sideEffects } = trial;
    const cost = others.length * 1000 + (candidate.sideEffects === 'any' ? 0 : sideEffects);
    if (best && best.cost <= cost) continue;
    const placement = await settle(candidate);
    if (placement.draft) best = { placement, cost, others };
    else objections.add(placement.reason);
    if (best?.cost === 0) break;
  }
  if (!best?.placement.draft)
    return needsPerson(
      [...(objections.size ? objections : [(await source.whyNotFor?.(draft, task)) ?? source.whyNot])]
        .slice(0, 2)
        .join(' '),
    );
  const { placement, others } = best;
  const patched = job.fleet.filter((each) => job.wanted.get(appKey(each))?.length).map(qualifiedName);
  const unchanged = [...spared].filter((name) => !others.includes(name) && !patched.includes(name));
  const narrowed = unchanged.length ? [`The edit is narrowed so that it leaves ${series(unchanged)} alone.`] : [];
  return { ...placement, notes: [...(placement.notes ?? []), ...narrowed] };
}
