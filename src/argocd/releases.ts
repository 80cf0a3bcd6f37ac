// Which release of Argo CD has which behaviour. No other code compares version numbers.

/** Major, minor and patch. */
type Version = readonly [number, number, number];

interface Change {
  /** The first release of each branch that has it. Every branch after the last one named has it too. */
  readonly since: readonly string[];
  /** The first release that lacks it again. */
  readonly until?: string;
  readonly says: string;
}

export const CHANGES = {
  forceOption: { since: ['2.10.10', '2.11.1'], says: 'Force=true counts on an object' },
  severalSources: { since: ['2.11'], says: 'The API and the CLI can address each source of an app' },
  contextFlag: { since: ['2.13'], says: 'The CLI takes --argocd-context' },
  confirmOption: { since: ['2.14'], says: 'Prune=confirm and Delete=confirm wait for a person' },
  serverSideApplyOptOut: { since: ['2.14'], says: 'ServerSideApply=false counts on an object' },
  healCountRestarts: { since: ['2.14.10'], until: '3.3', says: "Self-heal's count starts again within one commit" },
  dryRunShowsRemovals: { since: ['2.14.13', '3.0.3'], says: 'Server-side diff shows a field that a sync would remove' },
  version3Defaults: {
    since: ['3.0'],
    says: 'Tracking is by annotation, status is ignored on every kind, and preserveUnknownFields no longer is',
  },
  forceFailsServerSide: {
    since: ['3.0.16', '3.1.4'],
    until: '3.6',
    says: 'Force=true makes a server-side apply fail; other releases overlook it there',
  },
  migratesKubectlApply: { since: ['3.1'], says: 'Server-side apply takes over the fields of an earlier kubectl apply' },
  rulesAfterDryRun: { since: ['3.2'], says: 'Server-side diff applies pointers and jq after the dry run' },
  omitsNullTimestamp: { since: ['3.2'], says: 'The diff adds no creationTimestamp: null to claim templates' },
  keepsEmptiedMaps: {
    since: ['3.2'],
    until: '3.6',
    says: 'A map that a manager rule empties stays empty; in other releases it becomes null, and can differ',
  },
  optionsOnLive: { since: ['3.3'], says: 'Replace=true and Force=true also count on the live object' },
  restoresUnignored: {
    since: ['3.3.13', '3.4.5'],
    says: "RespectIgnoreDifferences sends git's list where no rule touched it in git",
  },
  guardsOnApp: { since: ['3.4'], says: 'Prune= and Delete= count on an Application' },
  keepsForeignTracking: {
    since: ['3.4.6'],
    says: "Another app's tracking annotation stays visible beside a leftover tracking label",
  },
  helm4: { since: ['3.5'], says: 'Charts are rendered with Helm 4, not Helm 3' },
  appliesImplyDryRun: {
    since: ['3.6'],
    says: 'ServerSideApply=true on an app turns on server-side diff, and the structured-merge diff is gone',
  },
  dryRunShowsOwnChanges: {
    since: ['3.6'],
    says: 'Server-side diff overlooks metadata.generation, and the removal of a field that Argo CD does not own',
  },
  annotationRules: { since: ['3.6'], says: "An object's own annotation can hold an ignore rule" },
  respectsBySchema: {
    since: ['3.6'],
    says: "RespectIgnoreDifferences pairs a custom resource's list items where the schema gives a patch merge key",
  },
  redisKeyPrefix: { since: ['3.6'], says: 'Keys in Redis can have a prefix' },
  componentsNeedKustomization: {
    since: ['3.6'],
    says: 'ignoreMissingComponents also skips a folder with no kustomization',
  },
  excludesBySelector: { since: ['3.6.4'], says: 'A manifest that resource.selectors does not select is left out' },
} as const satisfies Record<string, Change>;

export type Behaviour = { readonly [Name in keyof typeof CHANGES]: boolean };

/** When the schema that is compiled into Argo CD gained each field of the commonly deployed kinds. */
const SCHEMA_CHANGES = [
  {
    since: ['2.10.13', '2.11.4'],
    fields: `JobSpec.podFailurePolicy PodDisruptionBudgetSpec.unhealthyPodEvictionPolicy PodSpec.hostUsers
      PodSpec.resourceClaims PodSpec.schedulingGates ResourceRequirements.claims StatefulSetSpec.ordinals
      TopologySpreadConstraint.matchLabelKeys TopologySpreadConstraint.nodeAffinityPolicy
      TopologySpreadConstraint.nodeTaintsPolicy`,
  },
  {
    since: ['2.12'],
    fields: `Container.resizePolicy Container.restartPolicy JobSpec.backoffLimitPerIndex JobSpec.maxFailedIndexes
      JobSpec.podReplacementPolicy JobStatus.failedIndexes JobStatus.terminating LifecycleHandler.sleep
      LoadBalancerIngress.ipMode MutatingWebhook.matchConditions
      PersistentVolumeClaimSpec.volumeAttributesClassName
      PersistentVolumeClaimStatus.allocatedResourceStatuses
      PersistentVolumeClaimStatus.currentVolumeAttributesClassName
      PersistentVolumeClaimStatus.modifyVolumeStatus PersistentVolumeSpec.volumeAttributesClassName
      PersistentVolumeStatus.lastPhaseTransitionTime PodAffinityTerm.matchLabelKeys
      PodAffinityTerm.mismatchLabelKeys ValidatingWebhook.matchConditions VolumeProjection.clusterTrustBundle`,
  },
  {
    since: ['2.13'],
    fields: `JobSpec.managedBy JobSpec.successPolicy PodResourceClaim.resourceClaimName
      PodResourceClaim.resourceClaimTemplateName PodSecurityContext.appArmorProfile
      PodSecurityContext.supplementalGroupsPolicy ResourceClaim.request SecurityContext.appArmorProfile
      ServiceSpec.trafficDistribution Volume.image VolumeMount.recursiveReadOnly`,
  },
  {
    since: ['3.0'],
    fields: `PodSecurityContext.seLinuxChangePolicy PodSpec.resources`,
  },
  {
    since: ['3.1'],
    fields: `DeploymentStatus.terminatingReplicas HPAScalingRules.tolerance Lifecycle.stopSignal
      ReplicaSetStatus.terminatingReplicas`,
  },
  {
    since: ['3.5'],
    fields: `Container.restartPolicyRules EnvVarSource.fileKeyRef PodSpec.hostnameOverride PodSpec.schedulingGroup
      VolumeProjection.podCertificate`,
  },
  {
    since: ['3.6'],
    fields: `ClusterTrustBundleProjection.user ConfigMapVolumeSource.defaultUser DownwardAPIVolumeFile.user
      DownwardAPIVolumeSource.defaultUser EmptyDirVolumeSource.mode GRPCAction.mode HTTPGetAction.protocol
      HorizontalPodAutoscalerCondition.observedGeneration JobSpec.scheduling KeyToPath.user
      PersistentVolumeClaimStatus.healthStatus PodCertificateProjection.user PodSpec.evictionResponders
      ProjectedVolumeSource.defaultUser SecretVolumeSource.defaultUser ServiceAccountTokenProjection.user
      VolumeMount.bindMountOptions`,
  },
];

export const firstWith = (name: keyof Behaviour): string => CHANGES[name].since[0];

export const OLDEST = '2.10';
export const NEWEST = '3.6.7';
/** What an unknown version is taken for: the release that the model was checked against. */
export const ASSUMED = '3.5.1';

/** Undefined where the text names no release. A development build calls itself 99.99.99, and so counts as newer. */
function parseVersion(text: string | undefined): Version | undefined {
  const [, major, minor, patch = 0] = /^v?(\d+)\.(\d+)(?:\.(\d+))?/.exec(text ?? '') ?? [];
  return major === undefined ? undefined : [Number(major), Number(minor), Number(patch)];
}

/** Negative where the version's branch is before the release's; within a branch, `patch` tells. */
function distance([major, minor, patch]: Version, release: string): { branch: number; patch: number } {
  const [itsMajor = 0, itsMinor = 0, itsPatch = 0] = release.split('.').map(Number);
  return { branch: major - itsMajor || minor - itsMinor, patch: patch - itsPatch };
}

const hasReached = (version: Version, releases: readonly string[]): boolean =>
  releases.some((release, position) => {
    const { branch, patch } = distance(version, release);
    return branch === 0 ? patch >= 0 : branch > 0 && position === releases.length - 1;
  });

/** `text` is as Argo CD or its image tag gives it: "v3.5.1+109ca7c". */
export function behaviourOf(text: string | undefined): Behaviour {
  const version = parseVersion(text);
  if (!version) return behaviourOf(ASSUMED);
  const has = ({ since, until }: Change): boolean =>
    hasReached(version, since) && !(until && hasReached(version, [until]));
  return Object.fromEntries(Object.entries(CHANGES).map(([name, change]) => [name, has(change)])) as Behaviour;
}

/** As `Type.field`. None where the version is not known. */
export function fieldsNewerThan(text: string | undefined): ReadonlySet<string> {
  const version = parseVersion(text);
  const lacked = SCHEMA_CHANGES.filter(({ since }) => version && !hasReached(version, since));
  return new Set(lacked.flatMap(({ fields }) => fields.split(/\s+/)));
}

/** Of the Helm in Argo CD's own image. Undefined where the version is not known. */
export const helmMajorOf = (text: string | undefined): 3 | 4 | undefined =>
  parseVersion(text) && (behaviourOf(text).helm4 ? 4 : 3);

/** What is assumed about a version that the table does not cover. */
export function versionCaveat(text: string | undefined): string | undefined {
  const version = parseVersion(text);
  if (!version) return `Argo CD's version is not known, so whydrift assumes ${ASSUMED}.`;
  const named = `Argo CD ${version.join('.')}`;
  if (distance(version, NEWEST).branch > 0) return `${named} is newer than whydrift knows, so it assumes ${NEWEST}.`;
  if (distance(version, OLDEST).branch < 0) return `${named} is older than whydrift knows, so it assumes ${OLDEST}.`;
  return undefined;
}

/** Where this release is taken to behave otherwise than the newest, each with when that changes. */
export function differencesFromNewest(text: string | undefined): { readonly when: string; readonly says: string }[] {
  const version = parseVersion(text) ?? parseVersion(ASSUMED);
  const [own, newest] = [behaviourOf(text), behaviourOf(NEWEST)];
  const isAhead = (release: string): boolean => !version || distance(version, release).branch <= 0;
  return (Object.entries(CHANGES) as [keyof Behaviour, Change][])
    .filter(([name]) => own[name] !== newest[name])
    .map(([name, { since, until, says }]) => ({
      when: own[name] ? `until ${until}` : `needs ${since.find(isAhead)}`,
      says,
    }));
}
