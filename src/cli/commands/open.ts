import type { Command } from 'commander';

export function declareOpen(program: Command): void {
  program.argument('[app]', 'open the terminal UI on this app');
}
