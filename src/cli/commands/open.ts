import { type Command, Option } from 'commander';

export function declareOpen(program: Command): void {
  program
    .command('open', { isDefault: true })
    .description('the terminal UI; "whydrift [app]" is enough')
    .argument('[app]', 'start on this app')
    .option('--guided', 'ask a question at each step, and hold the answer back')
    .option('--repo <dir>', 'a checkout to find and edit fields in; repeatable', (dir, dirs: string[] = []) => [
      ...dirs,
      dir,
    ])
    .option('--chart-dir <dir>', 'the Helm chart, where it is not in the checkout')
    .addOption(new Option('-o, --output <format>').choices(['text', 'json', 'markdown']).hideHelp())
    .configureHelp({ showGlobalOptions: true })
    .action(async (app: string | undefined, _: unknown, command: Command) => {
      const { runOpen } = await import('../run/open.ts');
      await runOpen(app, command.optsWithGlobals());
    });
}
