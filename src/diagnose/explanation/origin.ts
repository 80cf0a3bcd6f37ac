// Where a difference arose, with what each place alone can tell.

import type { ConfigChange } from '../../argocd/compare/config.ts';
import type { ComparisonError } from '../../argocd/comparison-errors.ts';
import type { Refusal } from '../../argocd/refusal.ts';
import type { FieldPath } from '../../kube/path.ts';
import type { Json } from '../../util/json.ts';

/** Git has something that no sync has applied. */
export interface InGit {
  readonly at: 'git';
  readonly change: 'field' | 'tracking-mark' | 'new-object' | 'removed-object' | 'namespace-metadata' | 'unseen';
  /** Why the next sync would not apply it either. */
  readonly refusal?: Refusal;
}

/** The same commit renders differently each time. */
export interface InRender {
  readonly at: 'render';
  readonly basis:
    | 'two-renders'
    | 'same-commit'
    | 'admission-ruled-out'
    | 'unrelated-values'
    | 'other-name'
    | 'time-in-name';
}

/** An ignore rule makes the difference, or keeps git's value from being sent. */
export type InRule = { readonly at: 'rule' } & (
  | { readonly how: 'app-rule'; readonly entry: string; readonly without: ConfigChange }
  | { readonly how: 'system-rule'; readonly side: 'git' | 'live'; readonly expression?: string }
  | { readonly how: 'frozen-list'; readonly list: FieldPath }
  | { readonly how: 'generation' }
);

/** Argo CD could not compare, and may not have said why. */
export interface InComparison {
  readonly at: 'comparison';
  readonly error?: ComparisonError;
}

/** A sync was refused, or is sure to be. */
export interface InApply {
  readonly at: 'apply';
  readonly refusal: Refusal;
  readonly failedHook?: { readonly phase: string; readonly name: string };
}

/** The request was changed on its way in. */
export interface InAdmission {
  readonly at: 'admission';
  /** No webhook or policy that can have done it matches any more. */
  readonly isGone?: boolean;
}

/** The API server does not store what it was sent. */
export type InStorage = { readonly at: 'storage' } & (
  | { readonly how: 'default'; readonly basis: 'schema' | 'encoding' | 'dry-run' | 'no-schema' }
  | { readonly how: 'unknown-field'; readonly basis: 'schema' | 'dry-run'; readonly intended?: FieldPath }
  | { readonly how: 'repeated-key'; readonly list: FieldPath; readonly key: string; readonly kept: readonly Json[] }
  | { readonly how: 'empty' | 'server-owned' | 'alias' | 'feature-gate' }
);

export interface Scaler {
  readonly kind?: 'HorizontalPodAutoscaler' | 'ScaledObject';
  readonly name?: string;
}

/** Someone wrote, made or deleted it after Argo CD's apply. */
export interface InLaterWrite {
  readonly at: 'later-write';
  /** Present where an autoscaler decides this count. It may not be known which. */
  readonly scaler?: Scaler;
}

/** The object's tracking mark is not this app's own doing. */
export type InTracking = { readonly at: 'tracking' } & (
  | { readonly how: 'other-app'; readonly app: string }
  | { readonly how: 'copied'; readonly mark: FieldPath }
);

/** The object goes away by itself, or cannot. */
export type InDeletion = { readonly at: 'deletion' } & (
  | { readonly how: 'lifetime'; readonly setting: FieldPath }
  | { readonly how: 'finalizer'; readonly finalizers: readonly string[] }
);

export interface Unplaced {
  readonly at: 'unknown';
  readonly seen:
    | 'field'
    | 'scaled-to-zero'
    | 'deleted'
    /** Argo CD misses an object that the cluster has. */
    | 'overlooked'
    /** Argo CD compares a copy that the cluster has since replaced. */
    | 'outdated'
    | 'no-difference'
    | 'no-comparison'
    /** Only what was last applied is known of the object, and it shows no difference. */
    | 'no-git-side'
    /** Self-heal reverts it before it can be seen. */
    | 'reverted';
  /** Why a sync would not bring a deleted object back. */
  readonly refusal?: Refusal;
}

/** Where, on its way from git into the cluster, a difference arose. */
export type Origin =
  | InGit
  | InRender
  | InRule
  | InComparison
  | InApply
  | InAdmission
  | InStorage
  | InLaterWrite
  | InTracking
  | InDeletion
  | Unplaced;

/** What live did to git's value. `respelt`: it means the same. `filled`: git's is empty or a dummy. */
export type Shape = 'changed' | 'added' | 'removed' | 'reordered' | 'respelt' | 'filled';

/** Git has something that no apply can put into the cluster. */
export const isNeverStored = (origin: Origin): boolean =>
  origin.at === 'storage' && origin.how !== 'default' && origin.how !== 'empty';
