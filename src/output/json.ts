// The JSON that `diagnose` and `audit` print. docs/schemas/report.schema.json describes it; fields are only ever added.
import type { PlannedFinding } from '../diagnose/diagnosis.ts';
import type { Finding } from '../diagnose/finding.ts';
import type { Check, Fix } from '../diagnose/fixes/fix.ts';
import { type Application, revisionsOf, syncStatusOf } from '../evidence/application.ts';
import type { Evidence, ResourceEvidence } from '../evidence/evidence.ts';
import { resourceIn } from '../evidence/lookup.ts';
import { holds, isStandIn } from '../evidence/mask.ts';
import type { Difference } from '../kube/differences.ts';
import type { ManifestEdit } from '../kube/edit.ts';
import { describePath, toPointer } from '../kube/path.ts';
import { printableJson } from '../util/escape.ts';
import { dig, type Json } from '../util/json.ts';
import { stringifyJson } from '../util/json-text.ts';

export const REPORT_VERSION = 1;

type Fields = Readonly<Record<string, unknown>>;

const differenceJson = ({ path, git, lastApplied, live, reordered }: Difference): Fields => ({
  path: describePath(path),
  git,
  lastApplied,
  live,
  reordered: reordered || undefined,
});

const checkJson = ({ facts, hides, freezes, ...outcome }: Check): Fields => ({
  ...outcome,
  clues: facts,
  hides,
  freezes,
});

/** A script must not put a stand-in into git. */
const editJson = (edit: ManifestEdit): Fields => ({
  ...edit,
  path: describePath(edit.path),
  ...(edit.op !== 'remove' && holds(edit.value, isStandIn) && { value: undefined, withheld: true }),
});

/** Scripts tell by the edits that there is a patch to export, so a chart's values count by what they take out. */
const editsOf = ({ edits, steady }: Fix): readonly ManifestEdit[] =>
  edits ?? steady?.removed.map((resource) => ({ resource, op: 'remove', path: [] })) ?? [];

export const fixJson = (fix: Fix): Fields => ({
  kind: fix.kind,
  recommended: fix.recommended,
  title: fix.title,
  reason: fix.reason,
  settles: fix.settles,
  first: fix.first ?? [],
  edits: editsOf(fix).map(editJson),
  values: fix.steady?.values.map((each) => ({ ...each, path: describePath(each.path) })),
  change: fix.change,
  steps: fix.steps ?? [],
  needsDecision: fix.needsDecision ?? false,
  drawback: fix.drawback,
  warnings: fix.warnings ?? [],
  undo: fix.undo,
  check: checkJson(fix.check),
});

const fieldJson = (field: Difference & { readonly id: string }, resource: ResourceEvidence | undefined): Fields => ({
  id: field.id,
  pointer: resource && toPointer(field.path, field.live === undefined ? resource.target : resource.live),
  ...differenceJson(field),
});

/** `evidence` has the objects that the pointers of its `fields` lead into. */
export const findingJson = (finding: Finding | PlannedFinding, evidence?: Evidence): Fields => ({
  id: finding.id,
  resource: finding.resource,
  path: describePath(finding.path),
  pointer: finding.pointer,
  cause: finding.cause,
  writer: finding.writer,
  summary: finding.summary,
  headline: finding.headline,
  ...differenceJson(finding),
  settledBySync: finding.settledBySync,
  clues: finding.facts,
  consequences: finding.consequences.map(differenceJson),
  fields: finding.fields?.map((field) => fieldJson(field, evidence && resourceIn(evidence, finding.resource))),
  admission: finding.admission,
  notes: finding.notes,
  commands: finding.commands,
  fixes: 'fixes' in finding ? finding.fixes.map(fixJson) : [],
});

/** What the Application itself says. */
export const applicationJson = (application: Application): Fields => ({
  name: application.metadata.name,
  namespace: application.metadata.namespace,
  sync: syncStatusOf(application),
  health: application.status?.health?.status,
  project: application.spec.project,
  destination: application.spec.destination,
  revisions: revisionsOf(application.status?.sync),
  comparedAt: application.status?.reconciledAt,
});

/** An app that could not be examined. `error` tells it from an app with nothing wrong. */
export const failedAppJson = (application: Application, error: string): Fields => ({
  ...applicationJson(application),
  state: null,
  summary: error,
  findings: [],
  gaps: [],
  error,
});

export const jsonText = (value: unknown, indent = 2): string => `${printableJson(stringifyJson(value, indent))}\n`;

const isLeftOut = (part: Json | undefined): boolean =>
  isStandIn(part) || Boolean(dig(part, 'op') && dig(part, 'withheld'));

/** Only the finished report shows whether any of the withheld values would have been in it. */
export const jsonReport = (apps: readonly Fields[], more: Fields = {}): string =>
  jsonText({ version: REPORT_VERSION, valuesWithheld: holds(apps as Json, isLeftOut) || undefined, apps, ...more });
