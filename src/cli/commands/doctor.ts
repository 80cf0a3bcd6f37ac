import type { Command } from 'commander';

export function declareDoctor(program: Command): void {
  const command = program
    .command('doctor')
    .description('show what whydrift connects to and may read')
    .argument('[app...]', "check these apps' clusters and namespaces (default: one app for each cluster)")
    .addHelpText('after', '\nExit status: 0 all can be read, 1 something cannot, 2 there is no way to Argo CD.')
    .action(async (apps: string[]) => (await import('../run/doctor.ts')).runDoctor(apps, command.optsWithGlobals()));
}
