// The export that edits a checkout.

import { buildPatch } from '../../checkout/build-patch.ts';
import { unifiedDiff } from '../../checkout/diff.ts';
import type { Patch } from '../../checkout/patch.ts';
import type { Workspace } from '../../checkout/workspace.ts';
import { writePatch } from '../../checkout/write.ts';
import type { Finding } from '../../diagnose/finding.ts';
import type { Application } from '../../evidence/application.ts';
import { groupBy } from '../../util/group-by.ts';
import { type Choice, objectionTo, type SettlingChoice, withFindings } from './choose.ts';
import type { Obstacles } from './exportable.ts';

export interface PatchOptions {
  readonly checkouts: Workspace;
  /** The whole fleet, among which to find other users of an edited file. */
  readonly applications?: readonly Application[];
  readonly signal?: AbortSignal;
}

/** Any cluster stores the line in this way, and its fix changes nothing that runs. Moving a misplaced field would. */
const isOfTheLine = ({ origin, shape }: Finding): boolean =>
  shape === 'respelt' ||
  (origin.at === 'storage' && origin.how !== 'feature-gate' && !(origin.how === 'unknown-field' && origin.intended));

const isCommon = ({ fix, findings }: SettlingChoice): boolean =>
  fix.kind === 'git' && findings.length > 0 && findings.every(isOfTheLine);

export function patchFor(
  choices: readonly SettlingChoice[],
  { checkouts, applications, signal }: PatchOptions,
): Promise<Patch> {
  const requests = groupBy(choices, ({ plan }) => plan).map((ofApp) => ({
    evidence: ofApp[0].plan.evidence,
    fixes: ofApp.map(({ fix }) => fix),
    common: new Set(ofApp.filter(isCommon).map(({ fix }) => fix)),
    unstable: ofApp
      .filter(({ fix }) => fix.kind === 'git')
      .flatMap(({ findings }) => findings)
      .flatMap(({ writer, resource }) => (writer.type === 'renderer' && resource ? [resource] : [])),
  }));
  return buildPatch(checkouts, requests, { applications, signal });
}

export async function obstaclesToPatch(choices: readonly Choice[], options: PatchOptions): Promise<Obstacles> {
  const { outcomes } = await patchFor(withFindings(choices.filter(({ fix }) => !objectionTo(fix))), options);
  return new Map(
    choices.flatMap(({ fix }) => {
      const unpatched = outcomes.find((outcome) => outcome.fix === fix && outcome.status !== 'patched');
      const reason = objectionTo(fix) ?? unpatched?.detail;
      return reason ? [[fix, reason]] : [];
    }),
  );
}

const OUTCOMES = {
  'already-applied': 'is in the checkout already',
  'needs-a-person': 'needs a person',
  'no-source': 'is left out',
};

export function patchExport(patch: Patch): { text: string; warnings: string[]; byHand: string; write: () => string[] } {
  const warnings = [
    ...patch.outcomes.flatMap(({ app, fix, status, detail }) =>
      status === 'patched'
        ? []
        : `${app}: "${fix.title}" ${OUTCOMES[status]}.${status === 'already-applied' ? '' : ` ${detail}`}`,
    ),
    ...(patch.checked || patch.files.length === 0 ? [] : patch.checks),
    ...patch.sideEffects,
    ...patch.otherApps.map(
      ({ name, effect }) => `${name} ${name.includes(', ') ? 'use' : 'uses'} an edited file too. ${effect}`,
    ),
    ...patch.notes,
  ];
  const byHand = patch.outcomes.flatMap(({ manual }) => manual ?? []).join('\n');
  return { text: unifiedDiff(patch), warnings, byHand, write: () => writePatch(patch) };
}
