// From chosen fixes to the text that leaves whydrift. Nothing is written until the caller does so.

import { createJq, type Jq } from '../../argocd/jq/jq.ts';
import type { Patch } from '../../checkout/patch.ts';
import type { Instruction } from '../../diagnose/fixes/fix.ts';
import { UserError } from '../../util/errors.ts';
import { series } from '../../util/words.ts';
import { pullRequestSection } from '../blocks/pull-request.ts';
import { renderMarkdown } from '../render/markdown.ts';
import { appNameOf } from '../report.ts';
import { applicationDocuments, changesApplication, mergePatches, revertWarning } from './application.ts';
import { cautionsOf, instructionsOf, perApp } from './cautions.ts';
import { type Choice, objectionTo, type SettlingChoice, withFindings } from './choose.ts';
import { type ExportFormat, FORMATS, formatsFor } from './formats.ts';
import { kustomizeDocuments } from './kustomize.ts';
import { manifestChanges } from './manifest.ts';
import type { PatchOptions } from './patch.ts';
import { asSettings, changesSettings, chartValues, configMapDocuments, settingsWarnings } from './settings.ts';
import { reconcile } from './together.ts';

export { type ExportFormat, formatsFor } from './formats.ts';

export interface ExportOptions extends Partial<PatchOptions> {
  readonly format: ExportFormat;
  readonly jq?: Jq;
}

/** Its strings are raw. */
export interface Exported {
  /** Empty where there is nothing, or nothing more, to change. */
  readonly text: string;
  /** A suggestion. */
  readonly fileName: string;
  readonly warnings: readonly string[];
  /** What must be done before the change is applied. The text has it too, where its format has comments. */
  readonly first: readonly Instruction[];
  /** Of a patch: the changes to rendered manifests that found no place in the checkout. */
  readonly byHand?: string;
  /** Of a patch: the checkout has all of it already. */
  readonly isApplied?: boolean;
  /** Of a patch: edits the checkout, and returns the files. */
  readonly write?: () => string[];
}

type Body = Pick<Exported, 'text' | 'byHand' | 'write'> &
  Partial<Pick<Exported, 'warnings'>> & { readonly patch?: Patch };

const stream = (documents: readonly string[]): string => documents.join('---\n');

async function bodyOf(
  choices: readonly SettlingChoice[],
  { format, checkouts, ...options }: ExportOptions,
): Promise<Body> {
  const onApplication = choices.filter(({ fix }) => changesApplication(fix));
  switch (format) {
    case 'yaml':
      return {
        text: stream([...applicationDocuments(onApplication), ...configMapDocuments(choices)]),
        warnings: perApp(onApplication, (choice) => [revertWarning(choice, 'yaml')]),
      };
    case 'merge-patch':
      return {
        text: mergePatches(choices),
        warnings: perApp(choices, (choice) => [revertWarning(choice, 'merge-patch')]),
      };
    case 'configmap':
      return { text: stream(configMapDocuments(choices.map(asSettings))), warnings: settingsWarnings(choices) };
    case 'helm-values':
      return { text: chartValues(choices.map(asSettings)), warnings: settingsWarnings(choices) };
    case 'kustomize':
      return { text: stream(kustomizeDocuments(choices)) };
    case 'manifest':
      return { text: manifestChanges(choices) };
    case 'pull-request': {
      const patch = checkouts && (await (await import('./patch.ts')).patchFor(choices, { checkouts, ...options }));
      return { text: renderMarkdown([pullRequestSection(choices, patch)]), patch };
    }
    case 'patch': {
      if (!checkouts) throw new UserError('A patch needs a checkout of the repository.', 'Pass --repo DIR.');
      const { patchExport, patchFor } = await import('./patch.ts');
      const patch = await patchFor(choices, { checkouts, ...options });
      return { ...patchExport(patch), patch };
    }
  }
}

/** A fix may have a part that the format has no room for. */
function missingParts({ fix }: Choice, format: ExportFormat): (string | false)[] {
  const isWhole = format === 'manifest' || format === 'pull-request';
  const lacks = (part: string, instead: ExportFormat): string =>
    `"${fix.title}" also changes ${part}: export that with -o ${instead}.`;
  return [
    !isWhole &&
      Boolean(fix.edits?.length) &&
      format !== 'patch' &&
      format !== 'kustomize' &&
      lacks('the manifests', 'patch'),
    changesApplication(fix) && format === 'kustomize' && lacks('the Application', 'yaml'),
    changesSettings(fix) &&
      ['patch', 'merge-patch', 'kustomize'].includes(format) &&
      lacks("Argo CD's settings", 'configmap'),
  ];
}

function fileNameOf(choices: readonly Choice[], format: ExportFormat): string {
  const [name = '', another] = new Set(choices.map(({ plan }) => appNameOf(plan)));
  return `whydrift-${another ? 'fleet' : name.replace(/[^\w.-]+/g, '_')}${FORMATS[format].ending}`;
}

export async function exportFixes(wanted: readonly Choice[], options: ExportOptions): Promise<Exported> {
  const { format } = options;
  const [objection] = wanted.flatMap(({ fix }) => objectionTo(fix) ?? []);
  if (objection) throw new UserError(objection, 'Choose another fix.');
  const fits = ({ fix }: Choice): boolean => FORMATS[format].carries(fix);
  if (!wanted.some(fits)) {
    const others = formatsFor(wanted, true).map((each) => each.format);
    throw new UserError(
      `The format ${format} cannot hold this change.`,
      others.length ? `Use -o ${series(others, 'or')}.` : undefined,
    );
  }
  const together = reconcile(withFindings(wanted.filter(fits)), options.jq ?? createJq());
  const { choices } = together;
  const { patch, ...body } = await bodyOf(choices, options);
  const warnings = [
    ...perApp(wanted, (choice) =>
      fits(choice)
        ? missingParts(choice, format)
        : [`"${choice.fix.title}" is left out: the format ${format} cannot hold it.`],
    ),
    ...together.warnings,
    ...cautionsOf(choices, patch, body.warnings ?? []),
  ];
  return {
    first: patch?.first ?? instructionsOf(choices, 'first'),
    isApplied: patch?.outcomes.every(({ status }) => status === 'already-applied'),
    ...body,
    warnings,
    fileName: fileNameOf(choices, format),
  };
}
