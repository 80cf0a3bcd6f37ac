import { reviewRules } from '../../rules/review.ts';
import type { AppContext } from '../check.ts';
import { reachesOf } from './reach.ts';

/** What the review of rules says of the next sync. Its messages are a fact and then advice. */
export function syncProblems(
  context: AppContext,
  id: 'not-respected' | 'freezes-list',
): { fact: string; advice: string }[] {
  if (reachesOf(context).length === 0) return [];
  return reviewRules(context.evidence, context)
    .rules.flatMap(({ problems }) => problems)
    .filter((problem) => problem.id === id && problem.severity !== 'note')
    .map(({ message }) => {
      const end = message.lastIndexOf('. ') + 1;
      return { fact: message.slice(0, end), advice: message.slice(end + 1) };
    });
}
