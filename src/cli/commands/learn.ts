import type { Command } from 'commander';

export function declareLearn(program: Command): void {
  program.command('learn').description('learn to diagnose drift, in short lessons');
}
