import { createJq, type Jq } from '../../argocd/jq/jq.ts';
import { hasCheckout, openWorkspace, type Workspace } from '../../checkout/workspace.ts';
import { nextBlocks } from '../../output/blocks/app.ts';
import { type Block, labelled, paragraph } from '../../output/blocks/block.ts';
import { instructionBlocks } from '../../output/blocks/fix.ts';
import { type Choice, chooseFixes, type ExportKind } from '../../output/export/choose.ts';
import { type Exported, type ExportFormat, exportFixes, formatsFor } from '../../output/export/export.ts';
import { renderText } from '../../output/render/text.ts';
import { layoutOf, PLAIN } from '../../output/terminal.ts';
import { openSource } from '../../run/open-source.ts';
import { renderingTwice } from '../../run/render-twice.ts';
import { flagsOf } from '../../sources/options.ts';
import type { Source } from '../../sources/source.ts';
import { copyToClipboard } from '../../util/clipboard.ts';
import { UserError } from '../../util/errors.ts';
import { printable, printableLines, shellCommand } from '../../util/escape.ts';
import { writeWhole } from '../../util/files.ts';
import { EXIT } from '../exit.ts';
import { checkoutFlagsFor } from './checkouts.ts';
import { type Examined, type ExamineOptions, examine, narrowedPlan } from './examine.ts';
import { filterFlags, sourceFlags } from './flags.ts';
import type { PredictionOptions } from './predict.ts';

interface ExportOptions extends ExamineOptions, PredictionOptions {
  readonly predict?: boolean;
  readonly fix: ExportKind;
  readonly output?: ExportFormat;
  readonly finding?: readonly string[];
  readonly annotation?: boolean;
  readonly write?: boolean;
  readonly file?: string;
  readonly force?: boolean;
  readonly clipboard?: boolean;
}

const NOTHING_TO_WRITE = 1;

/** Wrapped for a person, and one line for a log. */
function tell(...blocks: readonly Block[]): void {
  const layout = process.stderr.isTTY ? layoutOf(process.stderr) : { ...PLAIN, width: Number.POSITIVE_INFINITY };
  if (blocks.length > 0) process.stderr.write(renderText(blocks, layout));
}

const say = (text: string): void => tell(paragraph(text));

const warn = (text: string): void => tell(labelled('warning:', text, 'warning'));

const isPredicted = ({ predict, base, offline }: ExportOptions): boolean => (predict ?? base ?? offline) !== undefined;

function checkUsage(names: readonly string[], options: ExportOptions): void {
  if (
    names.length === 0 &&
    !isPredicted(options) &&
    !(options.cause ?? options.writer ?? options.live) &&
    filterFlags(options).length === 0
  ) {
    throw new UserError('Which apps?', 'Name them, or pass --cause, --writer or a filter such as --project.');
  }
  if (options.annotation && options.fix !== 'ignore')
    throw new UserError('--annotation says where a rule goes.', 'Pass --fix ignore too.');
  if (options.write && (options.output ?? 'patch') !== 'patch') {
    throw new UserError(
      `--write applies a patch, so it cannot go with -o ${options.output}.`,
      'Use --file to save that.',
    );
  }
}

function formatFor(choices: readonly Choice[], options: ExportOptions, isCheckedOut: boolean): ExportFormat {
  if (options.output) return options.output;
  const editsManifests = options.fix === 'git' || options.annotation;
  if (options.write || (editsManifests && (options.repo || isCheckedOut))) return 'patch';
  const formats = formatsFor(choices, isCheckedOut).map(({ format }) => format);
  const format =
    formats.find((each) => each === (options.annotation ? 'manifest' : options.fix !== 'git' && 'yaml')) ||
    formats[0] ||
    'manifest';
  if (format === 'manifest' && choices.some(({ fix }) => fix.edits?.length)) {
    tell(
      labelled(
        'note:',
        'This is the change to the rendered manifests. For a patch that git applies, pass --repo DIR.',
        'quiet',
      ),
    );
  }
  return format;
}

/** A terminal gets no control characters. Tabs and line ends are a patch's own, and harmless. */
const forTerminal = (text: string): string => text.replace(/[^\t\r\n]+|\r(?!\n)/g, printable);

function deliver({ text, write }: Exported, { file, force, clipboard, write: edits }: ExportOptions): void {
  if (edits) for (const path of write?.() ?? []) say(`Edited ${path}`);
  if (file !== undefined && file !== '-') {
    writeWhole(file, text, { overwrite: Boolean(force) });
    say(`Saved ${file}`);
  }
  if (clipboard) say(copyToClipboard(text));
  if (file === '-' || !(edits || clipboard || file !== undefined))
    process.stdout.write(process.stdout.isTTY ? forTerminal(text) : text);
}

interface Found extends Pick<Examined, 'plans' | 'failures'> {
  readonly source: Pick<Source, 'listApps'>;
  readonly workspace: Workspace;
  readonly jq: Jq;
}

/** The export of another kind that has a fix which works, or else the report with the other ways out. */
function nextCommand({ plans, workspace }: Found, names: readonly string[], options: ExportOptions): string {
  const { fix: tried, annotation, finding: findingIds = [] } = options;
  const works = ({ fix }: Choice): boolean => fix.check.verdict === 'holds' && !fix.drawback && !fix.needsDecision;
  const kind = (['git', 'ignore', 'argocd'] as const)
    .filter((each) => (annotation ? each === 'ignore' : each !== tried))
    .find((each) => chooseFixes(plans, { kind: each, findingIds }).choices.some(works));
  const which = [...names, ...flagsOf(options, ['base', 'offline']), ...filterFlags(options)];
  const from = [...sourceFlags(options), ...checkoutFlagsFor(workspace)];
  const only = flagsOf(options, ['cause', 'writer']);
  if (!kind)
    return shellCommand('whydrift', ...(isPredicted(options) ? ['predict'] : ['diagnose', ...only]), ...which, ...from);
  const form = kind === 'ignore' && options.repo ? ['-o', 'patch'] : [];
  const more = [...only, ...flagsOf(options, ['predict']), ...findingIds.flatMap((id) => ['--finding', id])];
  return shellCommand('whydrift', 'export', ...which, '--fix', kind, ...form, ...more, ...from);
}

async function exportFrom(examined: Found, names: readonly string[], options: ExportOptions): Promise<number> {
  const { plans, failures, source, workspace, jq } = examined;
  const [failure] = failures;
  // A patch that silently lacks an app would be merged as if it were whole.
  if (failure && (names.length > 0 || plans.length === 0)) throw new UserError(`${failure.name}: ${failure.error}`);
  for (const { name, error } of failures) warn(`${name} is left out, as it could not be examined. ${error}`);
  const { choices, warnings } = chooseFixes(plans, {
    kind: options.fix,
    findingIds: options.finding,
    byAnnotation: options.annotation,
  });
  for (const warning of warnings) warn(warning);
  if (choices.length === 0) {
    say(
      `Nothing to export: ${warnings.length ? `no finding has a fix of the kind "${options.fix}"` : 'there are no findings'}.`,
    );
    if (warnings.length) tell(...nextBlocks([nextCommand(examined, names, options)]));
    return NOTHING_TO_WRITE;
  }
  const found = await Promise.all(choices.map(({ plan }) => hasCheckout(workspace, plan.evidence.app.application)));
  const format = formatFor(choices, options, found.includes(true));
  // A rule may belong in a checkout that holds the Application and not its source.
  const checkouts = options.repo || found.includes(true) ? workspace : undefined;
  const readsCheckout = checkouts && (format === 'patch' || format === 'pull-request');
  const applications = readsCheckout ? await source.listApps().catch(() => undefined) : undefined;
  const exported = await exportFixes(choices, { format, checkouts, applications, jq });
  // A patch's header has most of them, and a terminal would show both.
  const isOnScreen =
    format === 'patch' && process.stdout.isTTY && !(options.write || options.clipboard || options.file);
  for (const warning of exported.warnings) if (!(isOnScreen && exported.text.includes(warning))) warn(warning);
  if (exported.byHand) process.stderr.write(`${printableLines(exported.byHand.trimEnd())}\n`);
  if (exported.text === '') {
    say('Nothing to export.');
    if (!exported.isApplied) tell(...nextBlocks([nextCommand(examined, names, options)]));
    return NOTHING_TO_WRITE;
  }
  deliver(exported, options);
  if (process.stdout.isTTY && !options.write && format !== 'merge-patch') return EXIT.nothingFound;
  tell(...instructionBlocks('first:', exported.first));
  return EXIT.nothingFound;
}

async function exportPredicted(names: readonly string[], options: ExportOptions): Promise<number> {
  const { withPredictions } = await import('./predict.ts');
  return withPredictions(names, options, ({ apps, applications, problems, ...rest }) => {
    for (const { message } of problems) warn(message);
    const plans = apps.flatMap((app) => narrowedPlan(app, options) ?? []);
    if (problems.length > 0 && plans.length === 0)
      throw new UserError('Nothing to export, but not every app was examined.');
    const source = { listApps: async () => applications };
    return exportFrom({ ...rest, plans, source }, names, { ...options, repo: options.repo ?? ['.'] });
  });
}

export async function runExport(names: readonly string[], options: ExportOptions): Promise<void> {
  checkUsage(names, options);
  if (isPredicted(options)) {
    process.exitCode = await exportPredicted(names, options);
    return;
  }
  const workspace = await openWorkspace(options);
  const source = await openSource(options);
  try {
    const jq = createJq({ engine: options.jqEngine });
    const examined = await examine(renderingTwice(source, workspace), names, options, jq);
    process.exitCode = await exportFrom({ ...examined, source, workspace, jq }, names, options);
  } finally {
    source.close();
  }
}
