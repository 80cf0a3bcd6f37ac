import type { Command } from 'commander';

export function declareExplain(program: Command): void {
  program
    .command('explain')
    .description('explain a cause, a check or a term')
    .argument('[topic...]', 'its name, or a part of it; with none, list the topics')
    .action(async (words: string[]) => {
      const { runExplain } = await import('../run/explain.ts');
      runExplain(words.join(' '));
    });
}
