import { Argument, type Command } from 'commander';

const AFTER = `
To load it:
  bash   echo 'source <(whydrift completion bash)' >> ~/.bashrc
  zsh    echo 'source <(whydrift completion zsh)' >> ~/.zshrc
  fish   whydrift completion fish > ~/.config/fish/completions/whydrift.fish`;

export function declareCompletion(program: Command): void {
  program
    .command('completion')
    .description('print a script that completes commands, flags and app names')
    .addArgument(new Argument('<shell>', 'the shell').choices(['bash', 'zsh', 'fish']))
    .addHelpText('after', AFTER)
    .action(async (shell) => (await import('../run/completion.ts')).printScript(shell));
  program
    .command('__complete', { hidden: true })
    .argument('[words...]')
    .action(async (words: string[]) => (await import('../run/completion.ts')).printCandidates(program, words));
}
