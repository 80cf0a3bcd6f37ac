import type { Command } from 'commander';

export function declareLearn(program: Command): void {
  program
    .command('learn')
    .description('learn to diagnose drift, in short lessons')
    .argument('[lesson]', "a lesson's number or name")
    .option('--list', 'print the lessons and your progress')
    .option('--reset', 'forget your progress in the lesson, or in all of them')
    .action(async (lesson: string | undefined, options) => {
      const { runLearn } = await import('../run/learn.ts');
      await runLearn(lesson, options);
    });
}
