import type { Command } from 'commander';

export function declareAudit(program: Command): void {
  program.command('audit').description('find drift that Synced hides, and risky settings');
}
