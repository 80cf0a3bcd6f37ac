// The parts of an Argo CD Application that whydrift reads. Argo CD omits empty values, so most are optional.

import type { ResourceRef } from '../kube/resource.ts';
import type { JsonObject } from '../util/json.ts';

export type SyncStatus = 'Synced' | 'OutOfSync' | 'Unknown';

export type IgnoreRule = {
  readonly group?: string;
  readonly kind: string;
  readonly name?: string;
  readonly namespace?: string;
  readonly jsonPointers?: readonly string[];
  readonly jqPathExpressions?: readonly string[];
  readonly managedFieldsManagers?: readonly string[];
};

export type AppSource = {
  readonly repoURL: string;
  readonly path?: string;
  readonly targetRevision?: string;
  readonly chart?: string;
  readonly ref?: string;
  readonly name?: string;
  readonly helm?: JsonObject;
  readonly kustomize?: JsonObject;
  readonly directory?: JsonObject;
  readonly plugin?: JsonObject;
};

export type Destination = { readonly server?: string; readonly name?: string; readonly namespace?: string };

export type SyncPolicy = {
  readonly automated?: {
    readonly enabled?: boolean;
    readonly prune?: boolean;
    readonly selfHeal?: boolean;
    readonly allowEmpty?: boolean;
  };
  readonly syncOptions?: readonly string[];
  readonly managedNamespaceMetadata?: JsonObject;
};

export type Health = { readonly status?: string; readonly message?: string; readonly lastTransitionTime?: string };
export type Initiator = { readonly username?: string; readonly automated?: boolean };
type Revisions = { readonly revision?: string; readonly revisions?: readonly string[] };
type Sources = { readonly source?: AppSource; readonly sources?: readonly AppSource[] };
type PartialRef = { readonly [Key in keyof ResourceRef]?: string };

export type ResourceStatus = PartialRef & {
  readonly version?: string;
  readonly status?: SyncStatus;
  readonly health?: Health;
  readonly hook?: boolean;
  readonly requiresPruning?: boolean;
};

export type ResourceResult = PartialRef & {
  readonly status?: string;
  readonly message?: string;
  readonly hookType?: string;
  readonly hookPhase?: string;
};

export type OperationState = {
  readonly phase?: string;
  readonly message?: string;
  readonly startedAt?: string;
  readonly finishedAt?: string;
  readonly operation?: {
    readonly initiatedBy?: Initiator;
    readonly sync?: Revisions & {
      readonly prune?: boolean;
      readonly dryRun?: boolean;
      readonly resources?: readonly PartialRef[];
      readonly autoHealAttemptsCount?: number;
      readonly syncOptions?: readonly string[];
    };
  };
  readonly syncResult?: Revisions &
    Sources & { readonly resources?: readonly ResourceResult[]; readonly managedNamespaceMetadata?: JsonObject };
};

export type HistoryEntry = Revisions &
  Sources & {
    readonly id?: number;
    readonly deployedAt?: string;
    readonly deployStartedAt?: string;
    readonly initiatedBy?: Initiator;
  };

export type Condition = { readonly type: string; readonly message?: string; readonly lastTransitionTime?: string };

export type Application = {
  readonly metadata: {
    readonly name: string;
    readonly namespace: string;
    readonly uid?: string;
    readonly resourceVersion?: string;
    readonly creationTimestamp?: string;
    readonly deletionTimestamp?: string;
    readonly labels?: Readonly<Record<string, string>>;
    readonly annotations?: Readonly<Record<string, string>>;
    readonly finalizers?: readonly string[];
    readonly ownerReferences?: readonly { readonly kind: string; readonly name: string }[];
  };
  readonly spec: Sources & {
    readonly project?: string;
    readonly destination?: Destination;
    readonly syncPolicy?: SyncPolicy;
    readonly ignoreDifferences?: readonly IgnoreRule[];
    readonly sourceHydrator?: {
      readonly drySource?: AppSource;
      readonly hydrateTo?: { readonly targetBranch?: string };
    };
  };
  readonly status?: {
    readonly sync?: Revisions & {
      readonly status?: SyncStatus;
      readonly comparedTo?: Sources & {
        readonly destination?: Destination;
        readonly ignoreDifferences?: readonly IgnoreRule[];
      };
    };
    readonly health?: Health;
    readonly resources?: readonly ResourceStatus[];
    readonly conditions?: readonly Condition[];
    readonly history?: readonly HistoryEntry[];
    readonly operationState?: OperationState;
    readonly reconciledAt?: string;
    readonly sourceType?: string;
    readonly sourceTypes?: readonly string[];
    readonly sourceHydrator?: { readonly lastSuccessfulOperation?: { readonly drySHA?: string } };
    readonly controllerNamespace?: string;
  };
};

export const COMPARE_OPTIONS = 'argocd.argoproj.io/compare-options';
export const SYNC_OPTIONS = 'argocd.argoproj.io/sync-options';
export const TRACKING_ID = 'argocd.argoproj.io/tracking-id';
/** What label tracking uses, unless argocd-cm names another. */
export const INSTANCE_LABEL = 'app.kubernetes.io/instance';

/** An app is its name and its namespace. */
export const appKey = ({ metadata }: Application): string => `${metadata.namespace}/${metadata.name}`;

const isInControlPlane = ({ metadata, status }: Application): boolean =>
  !metadata.namespace || metadata.namespace === (status?.controllerNamespace ?? metadata.namespace);

/** The name to give to `argocd` and to whydrift. */
export const qualifiedName = (app: Application): string => (isInControlPlane(app) ? app.metadata.name : appKey(app));

/** The name in the app's tracking marks and cache keys. */
export const instanceName = (app: Application): string => qualifiedName(app).replace('/', '_');

export const syncStatusOf = (app: Application): SyncStatus => app.status?.sync?.status || 'Unknown';

export const syncOptionsOf = (app: Application): readonly string[] => app.spec.syncPolicy?.syncOptions ?? [];

export const sourcesOf = ({ source, sources }: Sources): readonly AppSource[] =>
  sources?.length ? sources : source ? [source] : [];

/** The sources that people edit. A hydrated app syncs from a branch that Argo CD writes from its dry source. */
export const gitSourcesOf = (spec: Application['spec']): readonly AppSource[] =>
  spec.sourceHydrator?.drySource ? [spec.sourceHydrator.drySource] : sourcesOf(spec);

export const revisionsOf = ({ revision, revisions }: Revisions = {}): readonly string[] =>
  revisions?.length ? revisions : revision ? [revision] : [];

export function automationOf(app: Application): SyncPolicy['automated'] {
  const automated = app.spec.syncPolicy?.automated;
  return automated && automated.enabled !== false ? automated : undefined;
}
