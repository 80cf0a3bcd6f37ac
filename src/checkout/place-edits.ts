// From edits of rendered manifests to edits of the files that make them.
import { qualifiedName } from '../evidence/application.ts';
import type { ManifestEdit } from '../kube/edit.ts';
import { describePath, valueAt } from '../kube/path.ts';
import { describeResource, type ResourceRef, resourceKey } from '../kube/resource.ts';
import { UserError } from '../util/errors.ts';
import { groupBy } from '../util/group-by.ts';
import { equal, type JsonObject } from '../util/json.ts';
import { chooseCandidate } from './choose.ts';
import { editDeclaration, editSourceEntry } from './declaration.ts';
import type { Draft } from './draft.ts';
import { editsFor, followedBy, type Job, needsPerson, type Placed, type Placement, sourcesFor } from './job.ts';
import { findObject, sameValue, valueChanges } from './objects.ts';
import { producerOf } from './open-sources.ts';
import { pendingEdits, writesSecret } from './progress.ts';
import { useOf } from './sharing.ts';
import type { Candidate, Source, Subject, Task } from './source.ts';
import type { Comments } from './yaml/style.ts';

export const placeInDeclaration = (
  job: Job,
  draft: Draft,
  change: (application: JsonObject) => JsonObject,
  comments?: Comments,
): Promise<Placement> => editDeclaration(job, draft, change, placeEdits, comments);

/** The cluster's Application may have an option that its manifest lacks, as after `argocd app set`. */
class OnlyInCluster extends UserError {}

export async function settleCandidate(job: Job, source: Source, candidate: Candidate): Promise<Placement> {
  const { draft, via, note, sourceChange } = candidate;
  const placed = { draft, via: via ? [via] : [], notes: note ? [note] : [] };
  if (!sourceChange) return placed;
  const { spec } = source.site;
  const change = (entry: JsonObject): JsonObject => {
    const changed = sourceChange(entry);
    const isMade = valueChanges(spec, sourceChange(spec)).every(({ path, after }) =>
      sameValue(path, valueAt(entry, path), after),
    );
    if (!isMade && equal(changed, entry)) throw new OnlyInCluster('It is set in the cluster, but not in git.');
    return changed;
  };
  const declared = await placeInDeclaration(job, draft, editSourceEntry(source.site, change)).catch((error) =>
    error instanceof OnlyInCluster ? needsPerson(error.message) : Promise.reject(error),
  );
  if (declared.draft) return followedBy(placed, declared);
  return needsPerson([...placed.notes, `Change ${via ?? 'the source'} in the Application.`, declared.reason].join(' '));
}

export const taskFor = (job: Job, draft: Draft, subject: Subject, edits: Task['edits'], comments?: Comments): Task => ({
  ...subject,
  edits,
  comments,
  isCommon: job.isCommon,
  useOf: (place, variants) => useOf(job, draft, edits[0], place, variants),
});

async function placeInObject(
  job: Job,
  start: Draft,
  resource: ResourceRef,
  edits: readonly ManifestEdit[],
  comments?: Comments,
): Promise<Placement> {
  const { app } = job;
  const sources = await sourcesFor(job, start);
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
  const { pending, diverged } = pendingEdits(edits, original, target);
  if (diverged) {
    const fault = `The checkout no longer has ${describePath(diverged.path)} of ${name} as Argo CD saw it.`;
    return needsPerson(`${fault} Export again once Argo CD has compared this revision.`);
  }
  let placed: Placed = { draft: start };
  const isTogether = source.kind === 'directory';
  for (const edit of isTogether ? pending.slice(0, 1) : pending) {
    const { draft } = placed;
    const now = await producerOf([source], draft, resource, job.targets);
    // One Helm value can make several edits.
    if (!now.object || (edit.op === 'set' && equal(valueAt(now.object, edit.path), edit.value))) continue;
    if (edit.op === 'remove' && valueAt(now.object, edit.path) === undefined) continue;
    const task = taskFor(job, draft, now, [edit, ...(isTogether ? pending.slice(1) : [])], comments);
    const placement = await chooseCandidate(job, source, draft, task, (each) => settleCandidate(job, source, each));
    if (!placement.draft)
      return unchecked ? needsPerson(`${unchecked} Without it, the place for this edit is not clear.`) : placement;
    placed = followedBy(placed, placement);
  }
  return placed;
}

export async function isPending(job: Job, draft: Draft, edits: readonly ManifestEdit[]): Promise<boolean> {
  for (const own of groupBy(edits, ({ resource }) => resourceKey(resource))) {
    const { resource } = own[0];
    const { object } = await producerOf(await sourcesFor(job, draft), draft, resource, job.targets);
    if (object && pendingEdits(own, object, findObject(job.targets, resource, job.app) ?? object).pending.length)
      return true;
  }
  return false;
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
