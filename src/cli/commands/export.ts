import { type Command, Option } from 'commander';
import type { ExportFormat } from '../../output/export/formats.ts';
import { declareFindingOptions, repeated } from '../finding-options.ts';
import { declarePredictionOptions } from './predict.ts';

const FORMATS: ExportFormat[] = [
  'patch',
  'yaml',
  'merge-patch',
  'manifest',
  'kustomize',
  'configmap',
  'helm-values',
  'pull-request',
];

const AFTER = `
Exit status: 0 it wrote something, 1 there was nothing to write, 2 an error.

Examples:
  whydrift export shop --fix git --repo . | git apply
  whydrift export shop --fix ignore
  whydrift export --predict --base origin/main --write
  whydrift export --cause server-default --fix argocd`;

export function declareExport(program: Command): void {
  const command = program
    .command('export')
    .description('write a git patch, an ignore rule or an Argo CD setting')
    .argument('[app...]', 'name or namespace/name; may be left out with --cause, --writer or a filter')
    .addOption(new Option('--fix <kind>', 'the kind of fix').choices(['git', 'ignore', 'argocd']).default('git'))
    .addOption(
      new Option(
        '-o, --output <format>',
        'the form of the export (default: patch for git, or manifest with no checkout; else yaml)',
      ).choices(FORMATS),
    )
    .option('--annotation', "with --fix ignore: put the rule into the object's own annotation (Argo CD 3.6)")
    .option('--finding <id>', 'only this finding; repeatable', repeated)
    .addOption(new Option('--write', 'edit the checkout instead of printing a patch').conflicts(['file', 'clipboard']))
    .option('--file <file>', 'save it to this file instead of printing it')
    .option('--force', 'let --file replace a file')
    .option('--clipboard', 'copy it instead of printing it')
    .option('--predict', 'fix what "whydrift predict" finds in the checkout; --base and --offline imply it')
    .addHelpText('after', AFTER)
    .action(async (apps: string[]) => (await import('../run/export.ts')).runExport(apps, command.optsWithGlobals()));
  declareFindingOptions(command);
  declarePredictionOptions(command);
}
