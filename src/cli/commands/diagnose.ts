import { type Command, Option } from 'commander';
import { declareFindingOptions } from '../finding-options.ts';

const AFTER = `
Exit status: 0 nothing found, 1 findings, 2 could not tell.

Examples:
  whydrift diagnose                      every app that has drifted, by cause
  whydrift diagnose shop -o markdown     a note for the incident channel
  whydrift diagnose shop --revision fix  would the branch "fix" be Synced?`;

export function declareDiagnose(program: Command): void {
  const command = program
    .command('diagnose')
    .description('report why apps are OutOfSync, and how to fix them')
    .argument('[app...]', 'name or namespace/name (default: every app that is OutOfSync, Unknown or flapping)')
    .addOption(
      new Option('-o, --output <format>', 'the form of the report')
        .choices(['text', 'json', 'markdown'])
        .default('text'),
    )
    .option('--full', 'text: each app in full, also when none is named')
    .addOption(new Option('--compact', 'text: a line for each app, then the causes that they share').conflicts('full'))
    .addOption(
      new Option('--watch', 'keep running, and print a line for each change').conflicts([
        'full',
        'revision',
        'repo',
        'chartDir',
      ]),
    )
    .option('--revision <ref>', 'say whether the app would be Synced at this branch, tag or commit')
    .addHelpText('after', AFTER)
    .action(async (apps: string[]) =>
      (await import('../run/diagnose.ts')).runDiagnose(apps, command.optsWithGlobals()),
    );
  declareFindingOptions(command);
}
