import { configOf } from '../../../argocd/compare/config.ts';
import { type ApplyMode, applyModeOf } from '../../../argocd/compare/strategy.ts';
import type { DryRun, Evidence, ResourceEvidence } from '../../../evidence/evidence.ts';
import { attemptedDryRun } from '../../../evidence/lookup.ts';
import type { ResourceRef } from '../../../kube/resource.ts';

/** The worst first. */
export const RISK_KINDS = [
  'blocked',
  'data-loss',
  'replace',
  'scale',
  'undo-edit',
  'rotate-secret',
  'prune',
  'hook',
  'overwrite',
  'leftover',
  'roll-pods',
] as const;

export interface Risk {
  readonly kind: (typeof RISK_KINDS)[number];
  /** Null where it concerns many. */
  readonly resource: ResourceRef | null;
  /** A whole sentence. */
  readonly text: string;
  /** It does harm that no finding shows. */
  readonly unseen?: boolean;
}

/** A risk, or a sentence that says what cannot be told. */
export type Concern = Risk | { readonly kind: 'unknown'; readonly text: string };

export const doubt = (text: string): Concern => ({ kind: 'unknown', text });

export const dryRunOf = (evidence: Evidence, { target }: ResourceEvidence): DryRun | undefined =>
  target ? attemptedDryRun(evidence, target) : undefined;

export const modeOf = (evidence: Evidence, resource: ResourceEvidence): ApplyMode =>
  applyModeOf(configOf(evidence), resource);

export const unknownChange = (name: string): Concern => doubt(`What a sync would change in ${name} is not known.`);
