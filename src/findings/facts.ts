// What the evidence says about one differing field, before anyone is blamed.
import { isBuiltIn } from '../compare/built-in.ts';
import type { DryRun, Evidence, ResourceEvidence } from '../evidence/evidence.ts';
import { contains, equal, isEmptyValue, type Json } from '../object/json.ts';
import { valueAt } from '../object/path.ts';
import { type KubeObject, LAST_APPLIED, lastAppliedOf } from '../object/resource.ts';
import { type Schema, schemaAt, schemaFor } from '../object/schema.ts';
import { managedFieldsOf, type Ownership, ownersOf } from '../ownership/managed-fields.ts';
import { roleOf } from '../ownership/managers.ts';
import type { Clue, Difference } from './finding.ts';
import { atomicAncestor, isAtomic } from './list-keys.ts';
import { syncedState } from './sync-history.ts';
import { meansTheSame, spellingBetween } from './values.ts';

/** A resource that git and the cluster both have. */
export type PairedResource = ResourceEvidence & { readonly target: KubeObject; readonly live: KubeObject };

export const isPaired = (resource: ResourceEvidence): resource is PairedResource =>
  resource.target !== null && resource.live !== null;

/**
 * What a dry run of git's manifest gave for the field: live's value, a third one, or git's own.
 * `silent` where there was none, or where it would have kept live's value in any case.
 */
export type DryRunOutcome = 'reproduces' | 'changes' | 'keeps-git' | 'silent';

export interface FieldFacts extends Difference {
  readonly evidence: Evidence;
  readonly resource: PairedResource;
  readonly schema: Schema | undefined;
  readonly builtIn: boolean;
  readonly hasManagedFields: boolean;
  /** Argo CD has written this object at some time, or nothing says otherwise. */
  readonly everApplied: boolean;
  /** `lastApplied` is what Argo CD itself sent last. */
  readonly hasLastApplied: boolean;
  /** Whether Argo CD has applied the value that git has now. */
  readonly sent: Clue['answer'];
  readonly owners: readonly Ownership[];
  /** Those who set the live value when Argo CD did not, the latest first. */
  readonly otherOwners: readonly Ownership[];
  readonly dryRun: DryRunOutcome;
  readonly dryRunValue?: Json;
}

const dryRunIndexes = new WeakMap<readonly DryRun[], Map<Json | undefined, DryRun[]>>();

export function dryRunOf({ app: { dryRuns = [] } }: Evidence, manifest: KubeObject): DryRun | undefined {
  let byName = dryRunIndexes.get(dryRuns);
  if (!byName) {
    byName = new Map();
    for (const run of dryRuns)
      byName.set(run.request.metadata.name, [...(byName.get(run.request.metadata.name) ?? []), run]);
    dryRunIndexes.set(dryRuns, byName);
  }
  return byName.get(manifest.metadata.name)?.findLast(({ request }) => equal(request, manifest));
}

function dryRunFacts(
  evidence: Evidence,
  { target }: PairedResource,
  field: Difference,
  schema?: Schema,
): Pick<FieldFacts, 'dryRun' | 'dryRunValue'> {
  const run = dryRunOf(evidence, target);
  const replaced = field.git === undefined ? atomicAncestor(field.path, schema) : field.path;
  if (run?.outcome !== 'accepted' || !replaced || valueAt(target, replaced) === undefined) return { dryRun: 'silent' };
  const dryRunValue = valueAt(run.stored, field.path) ?? undefined;
  if (equal(dryRunValue, field.live)) return { dryRun: 'reproduces', dryRunValue };
  const keepsGit =
    field.git === undefined
      ? dryRunValue === undefined
      : contains(dryRunValue, field.git) ||
        spellingBetween(field.git, dryRunValue) === 'quantity' ||
        (dryRunValue === undefined && isEmptyValue(field.git));
  return { dryRun: keepsGit ? 'keeps-git' : 'changes', dryRunValue };
}

function otherOwnersAmong(owners: readonly Ownership[]): Ownership[] {
  const outright = owners.filter((owner) => owner.extent !== 'part');
  const deciding = outright.length > 0 ? outright : owners;
  // Two managers share a field only while they agree on it, so then the value is Argo CD's own.
  if (outright.some((owner) => roleOf(owner.manager) === 'argocd')) return [];
  return deciding
    .filter((owner) => roleOf(owner.manager) !== 'argocd' && owner.manager !== 'before-first-apply')
    .toSorted((a, b) => (b.time ?? '~').localeCompare(a.time ?? '~'));
}

/** Who ran the last client-side apply, if it was not Argo CD. */
export const otherApplier = (live: KubeObject): Ownership | undefined =>
  otherOwnersAmong(ownersOf(live, ['metadata', 'annotations', LAST_APPLIED], () => false))[0];

const holdsLastApplied = new WeakMap<KubeObject, boolean>();

/** After a switch to server-side apply, or a person's `kubectl apply`, the annotation no longer says what Argo CD sent. */
function hasOwnLastApplied(live: KubeObject): boolean {
  const known = holdsLastApplied.get(live);
  if (known !== undefined) return known;
  const ours = managedFieldsOf(live).filter((entry) => roleOf(entry.manager) === 'argocd');
  const latest = (operation: string): string =>
    ours
      .filter((entry) => entry.operation === operation)
      .map(({ time }) => time ?? '0')
      .sort()
      .at(-1) ?? '';
  const holds = lastAppliedOf(live) !== undefined && !otherApplier(live) && latest('Apply') <= latest('Update');
  holdsLastApplied.set(live, holds);
  return holds;
}

export function factsAbout(evidence: Evidence, resource: PairedResource, field: Difference): FieldFacts {
  const { live, target, ref } = resource;
  const schema = schemaFor(target, evidence.cluster?.schemas);
  const entries = managedFieldsOf(live);
  const owners = ownersOf(live, field.path, (path) => isAtomic(valueAt(live, path), schemaAt(schema, path)));
  const hasLastApplied = hasOwnLastApplied(live);
  const everApplied =
    entries.length === 0 || hasLastApplied || entries.some((entry) => roleOf(entry.manager) === 'argocd');
  const byLastApplied = equal(field.git, field.lastApplied) ? 'yes' : 'no';
  const byHistory = syncedState(evidence.app.application, ref) === 'present' ? 'yes' : 'unknown';
  return {
    ...field,
    ...dryRunFacts(evidence, resource, field, schema),
    evidence,
    resource,
    schema,
    builtIn: isBuiltIn(target),
    hasManagedFields: entries.length > 0,
    everApplied,
    hasLastApplied,
    sent: hasLastApplied ? byLastApplied : byHistory,
    owners,
    otherOwners: otherOwnersAmong(owners),
  };
}

/** Live still holds what Argo CD last sent, and git has something else. */
export const liveIsAsLastSent = ({ hasLastApplied, sent, live, lastApplied, git }: FieldFacts): boolean =>
  hasLastApplied &&
  sent === 'no' &&
  (meansTheSame(lastApplied, live) ||
    (lastApplied === undefined ? git !== undefined && live === undefined : contains(live, lastApplied)));
