// What each kind of source can do: render, find a field, and propose edits. The caller proves what is proposed.
import type { Application, AppSource } from '../evidence/application.ts';
import type { AppEvidence, ArgoEvidence, ClusterEvidence } from '../evidence/evidence.ts';
import type { ManifestEdit } from '../kube/edit.ts';
import type { FieldPath } from '../kube/path.ts';
import type { KubeObject } from '../kube/resource.ts';
import { UserError } from '../util/errors.ts';
import type { JsonObject } from '../util/json.ts';
import type { Draft } from './draft.ts';
import type { Place } from './places.ts';
import type { Checkout, Workspace } from './workspace.ts';
import type { Comments } from './yaml/style.ts';

export type Location =
  | (Place & {
      readonly found: true;
      readonly line: number;
      /** False where the source lacks the field, and this is its nearest parent. */
      readonly exact: boolean;
      readonly via?: string;
    })
  | { readonly found: false; readonly reason: string };

/** What one command shares between its apps. */
export interface Context {
  readonly workspace: Workspace;
  readonly argocd?: ArgoEvidence;
  readonly cluster?: ClusterEvidence;
  /** What Argo CD tells Helm about the app's cluster. */
  readonly capabilities?: AppEvidence['capabilities'];
  readonly signal?: AbortSignal;
  readonly cache: Map<string, Promise<unknown>>;
  readonly notes: Set<string>;
}

export function cached<Value>({ cache }: Context, key: string, make: () => Promise<Value>): Promise<Value> {
  if (!cache.has(key)) cache.set(key, make());
  return cache.get(key) as Promise<Value>;
}

/** One source of one app. */
export interface Site {
  readonly context: Context;
  readonly app: Application;
  readonly index: number;
  readonly spec: AppSource;
  /** Of each of the app's sources. */
  readonly checkouts: readonly (Checkout | undefined)[];
  /** Absent for a chart from a Helm repository. */
  readonly directory?: Place;
}

/** The source cannot be rendered here, though nothing is wrong with it. */
export class NotRenderable extends UserError {}

/** A rendered object, among the others of its source. */
export interface Subject {
  readonly object: KubeObject;
  readonly objects: readonly KubeObject[];
  /** False where the objects are Argo CD's, as the program to render them is missing. */
  readonly canRender: boolean;
}

/** A file is this app's alone, `common` to apps that all need the edit, or `shared` with some that do not. */
export type Use = 'own' | 'common' | 'shared';

export interface Task extends Subject {
  /** Several only for a plain directory, where a removal and an addition can be one renaming. */
  readonly edits: readonly [ManifestEdit, ...ManifestEdit[]];
  readonly comments?: Comments;
  /** The edit is as right for every other object that has the same line. */
  readonly isCommon?: boolean;
  /** `variants` are the files of other environments that build on it. */
  readonly useOf: (place: Place, variants: readonly Place[]) => Promise<Use>;
}

export interface Candidate {
  readonly draft: Draft;
  /** "Helm value image.registry". */
  readonly via?: string;
  /** What must change in the source's entry in the Application's manifest. */
  readonly sourceChange?: (source: JsonObject) => JsonObject;
  /** `none`: it is of no use if it changes anything else. `any`: take it even so, as what follows is worse. */
  readonly sideEffects?: 'none' | 'any';
  /** It sets a count, for which a chart may add an object, such as a disruption budget for a second Pod. */
  readonly mayAddObjects?: boolean;
  /** It is of no use if it changes another app. */
  readonly mustSpareOthers?: boolean;
  /** It is known to fail in Argo CD's major version of Helm, so a render with the other one does not count. */
  readonly needsSameHelm?: boolean;
  readonly note?: string;
}

export interface Source {
  readonly site: Site;
  readonly kind: 'directory' | 'kustomize' | 'helm' | 'other';
  /** `again` renders anew, even if nothing has changed. */
  readonly render: (draft: Draft, again?: boolean) => Promise<KubeObject[]>;
  readonly runsHelm?: (draft: Draft) => boolean;
  readonly uses: (draft: Draft, place: Place) => boolean;
  readonly locate: (draft: Draft, subject: Subject, path: FieldPath) => Promise<Location>;
  /** The best first. */
  readonly candidates: (draft: Draft, task: Task) => AsyncIterable<Candidate>;
  /** Candidates for many tasks, from a few renders for all. Without it, `candidates` must render nothing. */
  readonly survey?: (draft: Draft, tasks: readonly [Task, ...Task[]]) => Promise<Source['candidates']>;
  /** A sentence for when no candidate works. */
  readonly whyNot: string;
  /** In its place, where the reason depends on the object. */
  readonly whyNotFor?: (draft: Draft, subject: Subject) => Promise<string | undefined>;
}
