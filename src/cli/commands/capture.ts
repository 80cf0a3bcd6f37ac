import type { Command } from 'commander';

const AFTER = `
Secret values and credentials are masked. Manifests, names and addresses are not.

Examples:
  whydrift capture shop --file shop.json
  whydrift diagnose --snapshot shop.json`;

export function declareCapture(program: Command): void {
  const command = program
    .command('capture')
    .description('save redacted evidence to one file, for --snapshot')
    .argument('[app...]', 'name or namespace/name (default: every app that is OutOfSync, Unknown or flapping)')
    .requiredOption('--file <file>', 'where to save it; gzipped if it ends in .gz, and - is stdout')
    .option('--all', 'Synced apps too, for a later audit')
    .option('--force', 'replace the file if it exists')
    .addHelpText('after', AFTER)
    .action(async (apps: string[]) => (await import('../run/capture.ts')).runCapture(apps, command.optsWithGlobals()));
}
