import type { Command } from 'commander';

export function declareCapture(program: Command): void {
  program.command('capture').description('save redacted evidence to one file, for --snapshot');
}
