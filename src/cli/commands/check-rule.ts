import type { Command } from 'commander';

export function declareCheckRule(program: Command): void {
  program.command('check-rule').description('show what ignore rules match, hide and break');
}
