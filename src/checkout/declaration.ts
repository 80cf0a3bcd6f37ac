// Edits an Application where the edit lasts: in its manifest, its ApplicationSet's template or its parent's source.

import { argocdApp } from '../diagnose/commands.ts';
import { inContext } from '../diagnose/contexts.ts';
import { type FieldPath, valueAt, withValueAt } from '../kube/path.ts';
import { nameOf } from '../kube/resource.ts';
import { dig, isObject, type JsonObject, listAt } from '../util/json.ts';
import { findDeclared, type Search } from './declared.ts';
import type { Draft } from './draft.ts';
import { changedSet } from './generated/changed-set.ts';
import { followedBy, type Job, type Placement } from './job.ts';
import type { Site } from './source.ts';
import type { Comments } from './yaml/style.ts';

type Change = (application: JsonObject) => JsonObject;

const DRY_SOURCE = ['spec', 'sourceHydrator', 'drySource'];

/** Turns a change to one source into a change to the Application. */
export const editSourceEntry =
  ({ index, spec }: Site, change: Change): Change =>
  (application) => {
    const sources = listAt(application, 'spec', 'sources');
    const isIt = (source: unknown): boolean =>
      isObject(source) &&
      (['path', 'chart'] as const).every((key) => source[key] === spec[key] || /\{\{/.test(String(source[key])));
    const position = isIt(sources[index]) ? index : sources.findIndex(isIt);
    const only = dig(application, ...DRY_SOURCE) ? DRY_SOURCE : ['spec', 'source'];
    const path: FieldPath = sources.length ? ['spec', 'sources', { index: Math.max(0, position) }] : only;
    const source = valueAt(application, path);
    return isObject(source) && (position >= 0 || !sources.length)
      ? withValueAt(application, path, change(source))
      : application;
  };

export async function editDeclaration(
  job: Job,
  draft: Draft,
  change: Change,
  placeInParent: Search['placeInParent'],
  comments?: Comments,
): Promise<Placement> {
  const declared = await findDeclared({ job, draft, placeInParent });
  if ('reason' in declared) return declared;
  const { object, write, parent, byHand } = declared;
  const changed =
    object.kind === 'ApplicationSet'
      ? await changedSet(job, draft, object, change, comments)
      : { draft, object: change(object), comments };
  if (!changed.draft) return changed;
  const written = await write(changed.draft, changed.object, changed.comments ?? comments);
  if (!written.draft) return written;
  const title = `${object.kind} ${nameOf(object)}`;
  const place = { ...job.context, app: { application: job.app } };
  const sync = parent?.kind === 'Application' && {
    text: `Sync ${parent.name}, which manages ${title}.`,
    command: parent.object && inContext(place, argocdApp('sync', parent.object)),
  };
  const step = sync || byHand || { text: `Apply the chart or kustomization that declares ${title}.` };
  return followedBy(followedBy(changed, written), { draft: written.draft, steps: [step] });
}
