// One app's share of a patch, and what can come of placing a change in its source.

import type { ConfigChange } from '../argocd/compare/config.ts';
import type { Instruction } from '../diagnose/fixes/fix.ts';
import { type Application, appKey } from '../evidence/application.ts';
import type { AppOwner } from '../evidence/evidence.ts';
import { applyEdits, type ManifestEdit } from '../kube/edit.ts';
import { isWithin, pointerTokens, toPointer, valueAt } from '../kube/path.ts';
import { type KubeObject, type ResourceRef, sameResource } from '../kube/resource.ts';
import type { Draft } from './draft.ts';
import { type Change, findObject, sameValue, withoutHash } from './objects.ts';
import { openSources } from './open-sources.ts';
import type { FixOutcome } from './patch.ts';
import type { Place } from './places.ts';
import type { Context, Source } from './source.ts';

export interface Job {
  readonly context: Context;
  readonly app: Application;
  /** What declares the app, the nearest first. */
  readonly owners: readonly AppOwner[];
  /** Argo CD's own render. */
  readonly targets: readonly KubeObject[];
  readonly fleet: readonly Application[];
  /** Whether `fleet` is all that Argo CD lists. */
  readonly knowsFleet?: boolean;
  /** All the edits that the patch is to make, by app. */
  readonly wanted: ReadonlyMap<string, readonly ManifestEdit[]>;
  /** Likewise, the changes of rules and options. */
  readonly configured?: ReadonlyMap<string, readonly ConfigChange[]>;
  /** The fix at hand is as right for every other app that has the same line. */
  readonly isCommon?: boolean;
  /** For a chart or kustomization that is applied by hand, and so has no Application to open. */
  readonly sources?: readonly Source[];
}

export const sourcesFor = async ({ context, app, sources }: Job, draft: Draft): Promise<readonly Source[]> =>
  sources ?? openSources(context, app, draft);

export interface Step extends Instruction {
  /** For the command's `-f`. Steps that differ only in it become one. */
  readonly file?: Place;
}

export interface Placed {
  readonly draft: Draft;
  readonly via?: readonly string[];
  readonly first?: readonly Instruction[];
  readonly steps?: readonly Step[];
  readonly notes?: readonly string[];
  readonly checks?: readonly string[];
  /** The parents whose render it changes on purpose. */
  readonly parents?: readonly Job[];
}

export interface Unplaced {
  readonly draft?: undefined;
  readonly status: Extract<FixOutcome['status'], 'needs-a-person' | 'no-source'>;
  readonly reason: string;
  /** The rendered change would show a Secret's value. */
  readonly touchesSecret?: boolean;
}

export type Placement = Placed | Unplaced;

export const needsPerson = (reason: string): Unplaced => ({ status: 'needs-a-person', reason });

/** Two placements, one after the other. */
export const followedBy = (a: Placed, b: Placed): Placed => ({
  draft: b.draft,
  via: [...(a.via ?? []), ...(b.via ?? [])],
  first: [...(a.first ?? []), ...(b.first ?? [])],
  steps: [...(a.steps ?? []), ...(b.steps ?? [])],
  notes: [...(a.notes ?? []), ...(b.notes ?? [])],
  checks: [...(a.checks ?? []), ...(b.checks ?? [])],
  parents: [...(a.parents ?? []), ...(b.parents ?? [])],
});

export const editsFor = (edits: readonly ManifestEdit[], ref: ResourceRef): ManifestEdit[] =>
  edits.filter(({ resource }) => sameResource(resource, ref));

/** The objects as a render should give them after the edits. */
export function afterEdits(
  objects: readonly KubeObject[],
  edits: readonly ManifestEdit[],
  app: Application,
): KubeObject[] {
  const subjects = edits.map(({ resource }) => findObject(objects, resource, app));
  return objects.flatMap(
    (object) =>
      applyEdits(
        object,
        edits.filter((_, at) => subjects[at] === object),
      ) ?? [],
  );
}

/** Tells the changes that the app's own fixes ask for. Pointers are compared, as an item can be named in several ways. */
export const wantedBy =
  ({ wanted }: Job, app: Application) =>
  ({ resource, object, path, after }: Change): boolean =>
    (wanted.get(appKey(app)) ?? []).some((edit) => {
      if (edit.resource.kind !== resource.kind || withoutHash(edit.resource) !== withoutHash(resource)) return false;
      if (resource.namespace && edit.resource.namespace && resource.namespace !== edit.resource.namespace) return false;
      const [changed = [], meant = []] = [path, edit.path].map((each) => pointerTokens(toPointer(each, object)));
      if (!isWithin(changed, meant)) return path.length > 0 && isWithin(meant, changed);
      if (edit.op === 'insert') return true;
      return sameValue(path, after, edit.op === 'set' ? valueAt(edit.value, path.slice(meant.length)) : undefined);
    });
