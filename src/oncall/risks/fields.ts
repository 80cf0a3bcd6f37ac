// What a sync would do to the fields of an object that exists.
import type { AppEvidence, ResourceEvidence } from '../../evidence/evidence.ts';
import type { CauseId, Finding } from '../../findings/finding.ts';
import { dig, equal, type Json } from '../../object/json.ts';
import { type FieldPath, isWithin, samePath, shortPath } from '../../object/path.ts';
import { describeResource, isSecret, lastAppliedOf } from '../../object/resource.ts';
import { managedFieldsOf, ownersOf } from '../../ownership/managed-fields.ts';
import { roleOf } from '../../ownership/managers.ts';
import { count } from '../../text/words.ts';
import { hiddenDifferences, respectsRules } from './hidden.ts';
import { type Concern, doubt, usesOption } from './risk.ts';

/** A field that a sync would set, and whose value that would replace. */
interface Change {
  readonly path: FieldPath;
  readonly from: 'git' | 'person' | 'controller' | 'unknown';
  readonly writer?: string | null;
  readonly hidden?: boolean;
}

const REPLICAS = ['spec', 'replicas'];
const TEMPLATE = ['spec', 'template'];
const ROLLING_KINDS = new Set(['Deployment', 'StatefulSet', 'DaemonSet', 'Rollout', 'DeploymentConfig']);

/** Under any other cause the server stores again what it has, or refuses. */
const REPLACES: Partial<Record<CauseId, Change['from']>> = {
  'pending-change': 'git',
  'unstable-render': 'git',
  'manual-edit': 'person',
  autoscaler: 'controller',
  'controller-overwrite': 'controller',
  'controller-addition': 'controller',
  placeholder: 'controller',
  'shared-resource': 'controller',
  'sync-failed': 'git',
  'ignore-rule': 'git',
  unknown: 'unknown',
};

function changesTo(app: AppEvidence, resource: ResourceEvidence, findings: readonly Finding[]): Change[] {
  const shown = findings.flatMap(({ cause, path, writer }): Change[] => {
    const from = REPLACES[cause];
    const isRedone = writer.type === 'webhook' || writer.type === 'admission-policy';
    return from && !(isRedone && cause === 'placeholder') ? [{ path, from, writer: writer.user ?? writer.name }] : [];
  });
  const hidden = (respectsRules(app) ? [] : hiddenDifferences(resource)).map((path): Change => {
    const writer = ownersOf(resource.live ?? {}, path).find(({ manager }) => roleOf(manager) !== 'argocd')?.manager;
    const from = writer === undefined ? 'unknown' : roleOf(writer) === 'person' ? 'person' : 'controller';
    return { path, from, writer, hidden: true };
  });
  return [...shown, ...hidden.filter(({ path }) => !findings.some((finding) => samePath(finding.path, path)))];
}

function replicasAfterSync(app: AppEvidence, resource: ResourceEvidence): Json | undefined {
  const { target, live, compared } = resource;
  const isIgnored = compared?.normalizedLive && dig(compared.normalizedLive, ...REPLICAS) === undefined;
  if (isIgnored && respectsRules(app)) return undefined;
  const declared = dig(target, ...REPLICAS);
  if (declared !== undefined && declared !== null) return declared;
  if (!ROLLING_KINDS.has(resource.ref.kind)) return undefined;
  // Git has no count. The sync removes the field, which then defaults to 1, where the field is still Argo CD's.
  if (usesOption(app, resource, 'Replace')) return 1;
  if (!usesOption(app, resource, 'ServerSideApply')) {
    return dig(lastAppliedOf(live), ...REPLICAS) === undefined ? undefined : 1;
  }
  const owners = managedFieldsOf(live).filter(({ fields }) => dig(fields, 'f:spec', 'f:replicas'));
  return owners.length > 0 && owners.every(({ manager }) => roleOf(manager) === 'argocd') ? 1 : undefined;
}

function scaling(app: AppEvidence, resource: ResourceEvidence, findings: readonly Finding[]): Concern[] {
  const [before, after] = [dig(resource.live, ...REPLICAS), replicasAfterSync(app, resource)];
  if (typeof before !== 'number' || typeof after !== 'number' || before === after) return [];
  if (findings.some(({ path, cause }) => samePath(path, REPLICAS) && cause === 'admission-mutation')) return [];
  const text = `A sync would scale ${describeResource(resource.ref)} from ${count(before, 'replica')} to ${after}.`;
  return [{ kind: 'scale', resource: resource.ref, text }];
}

function rolling(
  app: AppEvidence,
  { ref, target, live }: ResourceEvidence,
  changes: readonly Change[],
  findings: readonly Finding[],
): Concern[] {
  if (!ROLLING_KINDS.has(ref.kind)) return [];
  if (dig(live, 'spec', 'updateStrategy', 'type') === 'OnDelete' || dig(live, ...REPLICAS) === 0) return [];
  const name = describeResource(ref);
  const rolls: Concern[] = [{ kind: 'roll-pods', resource: ref, text: `A sync would roll the Pods of ${name}.` }];
  if (changes.some(({ path }) => isWithin(path, TEMPLATE))) return rolls;
  if (!findings.some(({ path, cause }) => isWithin(path, TEMPLATE) && cause === 'admission-mutation')) return [];
  const dryRun = app.dryRuns?.find(({ request }) => equal(request, target));
  if (dryRun?.outcome === 'accepted')
    return equal(dig(dryRun.stored, ...TEMPLATE), dig(live, ...TEMPLATE)) ? [] : rolls;
  return [doubt(`The Pods of ${name} roll if admission answers differently this time; only a dry run can tell.`)];
}

function fieldsOf(changes: readonly Change[]): string {
  const more = changes.length > 1 ? ` and ${count(changes.length - 1, 'more field')}` : '';
  return `${shortPath(changes[0]?.path ?? []) || 'fields'}${more}`;
}

function overwriting({ ref }: ResourceEvidence, changes: readonly Change[]): Concern[] {
  const name = describeResource(ref);
  const isSecretValue = ({ path }: Change): boolean =>
    isSecret(ref) && (path[0] === 'data' || path[0] === 'stringData');
  const concerns: Concern[] = [];
  const tell = (
    kind: 'rotate-secret' | 'undo-edit' | 'overwrite',
    some: Change[],
    say: (what: string, by: string) => string,
  ): void => {
    if (some.length === 0) return;
    const writers = new Set(some.map(({ writer }) => writer));
    const by = writers.size === 1 && some[0]?.writer ? some[0].writer : '';
    const despite = some.every(({ hidden }) => hidden) ? ', though an ignore rule hides it' : '';
    concerns.push({ kind, resource: ref, text: `A sync would ${say(`${fieldsOf(some)} of ${name}`, by)}${despite}.` });
  };
  const others = changes.filter((change) => !isSecretValue(change) && change.from !== 'git');
  tell('rotate-secret', changes.filter(isSecretValue), (what) => `give a new value to ${what}`);
  tell(
    'undo-edit',
    others.filter(({ from }) => from === 'person'),
    (what, by) => `undo a manual edit${by && ` (${by})`} to ${what}`,
  );
  tell(
    'overwrite',
    others.filter(({ from, path }) => from !== 'person' && !samePath(path, REPLICAS)),
    (what, by) => `overwrite ${what}${by && `, set by ${by}`}`,
  );
  return concerns;
}

export function fieldConcerns(app: AppEvidence, resource: ResourceEvidence, findings: readonly Finding[]): Concern[] {
  const changes = changesTo(app, resource, findings);
  return [
    ...scaling(app, resource, findings),
    ...overwriting(resource, changes),
    ...rolling(app, resource, changes, findings),
  ];
}
