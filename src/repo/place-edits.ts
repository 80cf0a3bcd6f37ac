// From edits of rendered manifests to edits of the files that make them.
import { qualifiedName } from '../evidence/application.ts';
import { applyEdits, type ManifestEdit } from '../object/edit.ts';
import type { JsonObject } from '../object/json.ts';
import { describePath } from '../object/path.ts';
import { describeResource, type ResourceRef, resourceKey } from '../object/resource.ts';
import { chooseCandidate } from './choose.ts';
import { editDeclaration, editSourceEntry } from './declaration.ts';
import type { Draft } from './draft.ts';
import { editsFor, followedBy, type Job, needsPerson, type Placed, type Placement } from './job.ts';
import { neighboursOf } from './neighbours.ts';
import { findObject } from './objects.ts';
import { openSources, producerOf } from './open-sources.ts';
import { progressOf, writesSecret } from './progress.ts';
import type { Candidate, Source, Task } from './source.ts';
import type { Comments } from './yaml/style.ts';

export const placeInDeclaration = (
  job: Job,
  draft: Draft,
  change: (application: JsonObject) => JsonObject,
  comments?: Comments,
): Promise<Placement> =>
  editDeclaration(job, draft, change, (parent, edits) => placeEdits(parent, draft, edits, comments), comments);

export async function settleCandidate(job: Job, source: Source, candidate: Candidate): Promise<Placement> {
  const { draft, via, note, sourceChange } = candidate;
  const placed = { draft, via: via ? [via] : [], notes: note ? [note] : [] };
  if (!sourceChange) return placed;
  const wanted = `Change ${via ?? 'the source'} in the Application.`;
  const [owner] = job.owners;
  if (owner?.kind === 'ApplicationSet') {
    return needsPerson(`${wanted} ApplicationSet ${owner.name} generates it, and its template serves other apps too.`);
  }
  const declared = await placeInDeclaration(job, draft, editSourceEntry(source.site, sourceChange));
  return declared.draft ? followedBy(placed, declared) : needsPerson(`${wanted} ${declared.reason}`);
}

async function placeInObject(
  job: Job,
  start: Draft,
  resource: ResourceRef,
  edits: readonly ManifestEdit[],
  comments?: Comments,
): Promise<Placement> {
  const { context, app, fleet } = job;
  const sources = await openSources(context, app, start);
  const produced = await producerOf(sources, start, resource, job.targets);
  const name = describeResource(resource);
  if (!produced.object) {
    const { source } = produced;
    if (source) return { status: source.site.directory ? 'needs-a-person' : 'no-source', reason: source.whyNot };
    if (edits.some(({ op, path }) => op === 'remove' && path.length === 0)) return { draft: start };
    return { status: 'no-source', reason: `The checkout's render of ${qualifiedName(app)} has no ${name}.` };
  }
  const { source, object: original, unchecked } = produced;
  const target = findObject(job.targets, resource, app) ?? original;
  // Each edit is judged against the target as the edits before it leave it.
  const pending: ManifestEdit[] = [];
  const isAllDone = edits.every((edit) => progressOf(edit, original, target) === 'done');
  for (const [position, edit] of isAllDone ? [] : edits.entries()) {
    const [object, earlier] = [applyEdits(original, pending), applyEdits(target, edits.slice(0, position))];
    const progress = object && earlier ? progressOf(edit, object, earlier) : 'done';
    if (progress === 'diverged') {
      return needsPerson(`The checkout no longer has ${describePath(edit.path)} of ${name} as Argo CD saw it.`);
    }
    if (progress === 'to-do') pending.push(edit);
  }
  let placed: Placed = { draft: start };
  for (const [position, edit] of pending.entries()) {
    const { draft } = placed;
    const now = await producerOf([source], draft, resource, job.targets);
    const isTogether = source.kind === 'directory';
    // One Helm value can make several edits.
    if (
      !now.object ||
      (position > 0 && (isTogether || (edit.op !== 'insert' && progressOf(edit, now.object, now.object) === 'done')))
    )
      continue;
    const task: Task = {
      ...now,
      edits: [edit, ...(isTogether ? pending.slice(1) : [])],
      comments,
      isShared: async (place) => (await neighboursOf(context, draft, app, fleet, [place])).length > 0,
    };
    const placement = await chooseCandidate(job, source, draft, task, (each) => settleCandidate(job, source, each));
    if (!placement.draft)
      return unchecked ? needsPerson(`${unchecked} Without it, the place for this edit is not clear.`) : placement;
    placed = followedBy(placed, placement);
  }
  return placed;
}

/** All of the edits are placed, or none. */
export async function placeEdits(
  job: Job,
  draft: Draft,
  edits: readonly ManifestEdit[],
  comments?: Comments,
): Promise<Placement> {
  if (edits.some(writesSecret)) return needsPerson('It would write a secret value, and whydrift puts none into git.');
  let placed: Placed = { draft };
  for (const resource of new Map(edits.map((edit) => [resourceKey(edit.resource), edit.resource])).values()) {
    const placement = await placeInObject(job, placed.draft, resource, editsFor(edits, resource), comments);
    if (!placement.draft) return placement;
    placed = followedBy(placed, placement);
  }
  return placed;
}
