import type { Command } from 'commander';

export function declareDiagnose(program: Command): void {
  program.command('diagnose').description('report why apps are OutOfSync, and how to fix them');
}
