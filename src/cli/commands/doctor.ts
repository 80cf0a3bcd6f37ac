import type { Command } from 'commander';

export function declareDoctor(program: Command): void {
  program.command('doctor').description('show what whydrift connects to and may read');
}
