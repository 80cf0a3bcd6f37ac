import { type Command, Option } from 'commander';

const EXAMPLES = `
Examples:
  whydrift check-rule payments                      the app's rules, and argocd-cm's
  whydrift check-rule payments --rules rules.yaml   proposed rules, before you commit them

Exit status: 0 the rules work, 1 they need attention, 2 could not tell.`;

export function declareCheckRule(program: Command): void {
  program
    .command('check-rule')
    .description('show what ignore rules match, hide and break')
    .argument('[app]', 'the Application; may be left out where there is only one')
    .option(
      '--rules <file>',
      'proposed rules: a list, an Application, an ApplicationSet or argocd-cm (- for standard input)',
    )
    .addOption(new Option('-o, --output <format>', 'output format').choices(['text', 'json']).default('text'))
    .addHelpText('after', EXAMPLES)
    .action(async (app: string | undefined, _options: unknown, command: Command) => {
      const { runCheckRule } = await import('../run/check-rule.ts');
      await runCheckRule(app, command.optsWithGlobals());
    });
}
