// What a sync would do to the fields of an object that exists.

import type { Evidence, ResourceEvidence } from '../../../evidence/evidence.ts';
import { ownersOf } from '../../../kube/managed-fields.ts';
import { roleOf } from '../../../kube/managers.ts';
import { withinAnyOf } from '../../../kube/many-paths.ts';
import { type FieldPath, samePath, shortPath } from '../../../kube/path.ts';
import { describeResource, isSecret, type ResourceRef } from '../../../kube/resource.ts';
import { groupBy } from '../../../util/group-by.ts';
import { count } from '../../../util/words.ts';
import { type Finding, isForbidden, type Writer } from '../../finding.ts';
import { droppedFields } from './dropped.ts';
import { hiddenDifferences } from './hidden.ts';
import { REPLICAS, rolling, scaling } from './pods.ts';
import { type Concern, doubt, unknownChange } from './risk.ts';

/** A field that a sync would set, and whose value that would replace. */
interface Change {
  readonly path: FieldPath;
  readonly from: 'git' | 'person' | 'controller' | 'unknown';
  readonly writer?: string | null;
  /** Why no diff shows it. */
  readonly hidden?: 'by-rule' | 'undeclared';
}

/** Whose value a sync would replace. Where nobody's, the server stores again what it has. */
function replaced({ origin, writer, shape }: Finding): Change['from'] | undefined {
  if (shape === 'respelt' && writer.type !== 'person') return undefined;
  if (origin.at === 'git' || origin.at === 'render' || origin.at === 'apply') return 'git';
  if (origin.at === 'later-write') return writer.type === 'person' && !origin.scaler ? 'person' : 'controller';
  if (origin.at === 'tracking') return 'controller';
  return origin.at === 'unknown' ? 'unknown' : undefined;
}

const UNSEEN = { 'by-rule': ', though an ignore rule hides it', undeclared: ', though no diff shows it' };

const WORDS = {
  'rotate-secret': (what: string) => `give a new value to ${what}`,
  'undo-edit': (what: string, by: string) => `undo a manual edit${by && ` (${by})`} to ${what}`,
  overwrite: (what: string, by: string) => `revert ${what}${by && `, set by ${by}`}`,
};

const isWebhook = ({ type }: Writer): boolean => type === 'webhook' || type === 'admission-policy';

function changesTo(evidence: Evidence, resource: ResourceEvidence, findings: readonly Finding[]): Change[] {
  const shown = findings.flatMap((finding): Change[] => {
    const { path, writer } = finding;
    const from = replaced(finding);
    return from && !isForbidden(finding) ? [{ path, from, writer: writer.user ?? writer.name }] : [];
  });
  const dropped = droppedFields(evidence, resource);
  const ignored = hiddenDifferences(evidence, resource);
  const isIgnored = withinAnyOf(ignored);
  const hidden = [...ignored, ...dropped.filter((path) => !isIgnored(path))].map((path): Change => {
    const writer = ownersOf(resource.live ?? {}, path).find(({ manager }) => roleOf(manager) !== 'argocd')?.manager;
    const from = writer === undefined ? 'unknown' : roleOf(writer) === 'person' ? 'person' : 'controller';
    return { path, from, writer, hidden: isIgnored(path) ? 'by-rule' : 'undeclared' };
  });
  // The fields of a refused object are the consequences of its one finding.
  const found = findings.flatMap((finding) => (finding.path.length > 0 ? [finding] : finding.consequences));
  const isFound = withinAnyOf(found.map(({ path }) => path));
  return [...shown, ...hidden.filter(({ path }) => !isFound(path))];
}

function describeChanges(ref: ResourceRef, changes: readonly Change[]): string {
  const field = shortPath(changes[0]?.path ?? []);
  const more = changes.length > 1 ? ` and ${count(changes.length - 1, 'more field')}` : '';
  return `${field && `${field}${more} of `}${describeResource(ref)}`;
}

function harmOf(ref: ResourceRef, { path, from }: Change): keyof typeof WORDS | undefined {
  if (isSecret(ref) && (path[0] === 'data' || path[0] === 'stringData')) return 'rotate-secret';
  if (from === 'person') return 'undo-edit';
  return from === 'git' || samePath(path, REPLICAS) ? undefined : 'overwrite';
}

const overwriting = ({ ref }: ResourceEvidence, changes: readonly Change[]): Concern[] =>
  groupBy(changes, (change) => harmOf(ref, change)).flatMap((group) => {
    const kind = harmOf(ref, group[0]);
    if (!kind) return [];
    const by = group.every(({ writer }) => writer === group[0].writer) ? (group[0].writer ?? '') : '';
    const [{ hidden }] = group;
    const despite = hidden && group.every((each) => each.hidden === hidden) ? UNSEEN[hidden] : '';
    const text = `A sync would ${WORDS[kind](describeChanges(ref, group), by)}${despite}.`;
    return { kind, resource: ref, text, ...(group.some((each) => each.hidden) && { unseen: true }) };
  });

export function fieldConcerns(evidence: Evidence, resource: ResourceEvidence, findings: readonly Finding[]): Concern[] {
  const isUnseen = ({ origin, path }: Finding): boolean => origin.at === 'unknown' && path.length === 0;
  const changes = changesTo(
    evidence,
    resource,
    findings.filter((finding) => !isUnseen(finding)),
  );
  const name = describeResource(resource.ref);
  const isResolved = isSecret(resource.ref) && findings.some(({ writer }) => isWebhook(writer));
  return [
    ...(findings.some(isUnseen) ? [unknownChange(name)] : []),
    ...(isResolved ? [doubt(`Admission would fill in ${name} again, perhaps with a new value.`)] : []),
    ...scaling(evidence, resource, findings),
    ...overwriting(resource, changes),
    ...rolling(
      evidence,
      resource,
      changes.map(({ path }) => path),
      findings,
    ),
  ];
}
