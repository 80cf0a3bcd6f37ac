import { reviewRules } from '../../rules/review.ts';
import type { AppContext } from '../check.ts';
import { reachesOf } from './reach.ts';

/** What the review of rules says of the next sync. */
export function syncProblems(
  context: AppContext,
  id: 'not-respected' | 'freezes-list',
): { fact: string; advice: string }[] {
  if (reachesOf(context).length === 0) return [];
  return reviewRules(context.evidence, context)
    .rules.flatMap(({ problems }) => problems)
    .filter((problem) => problem.id === id && problem.severity !== 'note')
    .map(({ message, advice = '' }) => ({ fact: message.slice(0, message.length - advice.length).trimEnd(), advice }));
}
