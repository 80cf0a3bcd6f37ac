import type { Command } from 'commander';

/** The options that say where evidence comes from. They hold for every command. */
export function declareSourceOptions(program: Command): void {
  program.option('--demo', 'use the bundled example fleet');
}
