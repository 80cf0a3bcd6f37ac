import type { Command } from 'commander';

export function declareExplain(program: Command): void {
  program.command('explain').description('explain a cause, a check or a term');
}
