// What rendering an app's Helm charts showed. It holds names, and no value of a Secret.

import type { ResourceRef } from '../kube/resource.ts';

export const CERT_MANAGER = 'cert-manager.io/v1';

export interface ChartValue {
  /** The position among the app's sources. */
  readonly source: number;
  readonly path: readonly string[];
  readonly value: string | boolean;
}

/** A Secret to make from a live one, so that the Pods get what they have now. */
export interface SecretCopy {
  readonly name: string;
  readonly of: ResourceRef;
  /** The keys that the chart expects besides, each from a key of another live Secret in that namespace. */
  readonly extra: readonly { readonly key: string; readonly secret: string; readonly from: string }[];
}

/** Values with which two renders agree, and each workload still gets its secrets. */
export interface SteadyValues {
  readonly values: readonly ChartValue[];
  readonly copies: readonly SecretCopy[];
  /** The cert-manager objects that the chart then renders. */
  readonly added: readonly ResourceRef[];
  /** The Secrets that it no longer renders. */
  readonly removed: readonly ResourceRef[];
  readonly restartsPods: boolean;
}

export interface ChartEvidence {
  /** The keys of the resources whose template belongs to someone else's chart. */
  readonly foreign: readonly string[];
  /** Absent where the render is steady already, or no values were found that make it so. */
  readonly steady?: SteadyValues;
}
