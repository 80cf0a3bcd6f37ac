// One pointer, jq expression or manager of a rule: what it removes, or why it does not work.
import type { JqFailure } from '../jq/jq.ts';
import { isEmptyValue } from '../object/json.ts';
import { describePath, isItemStep, isWithin, valueAt } from '../object/path.ts';
import { describeResource } from '../object/resource.ts';
import { judgeManager, narrowEntries, type Verdict } from './manager-entry.ts';
import { isTooBroadToIgnore } from './narrowest.ts';
import { type Effect, effectOf, touches } from './removals.ts';
import { entryFor, jqRepairs, pathMeantBy } from './repairs.ts';
import type { Entry, EntryReview, RuleProblem, RuleProblemId } from './review-types.ts';
import type { ReviewContext, Subject } from './subject.ts';

const error = (id: RuleProblemId, message: string): RuleProblem => ({ id, severity: 'error', message });

function guessesFor({ type, text }: Entry, subjects: readonly Subject[]): Entry[][] {
  const meant = pathMeantBy(
    text,
    subjects.flatMap(({ live, target }) => [live, target]),
  );
  return [...(type === 'jqPathExpressions' ? jqRepairs(text) : []), ...(meant ? [entryFor(meant)] : [])].map(
    (entry) => [entry],
  );
}

function compileProblem({ message, column }: JqFailure): RuleProblem {
  const place = column === undefined ? '' : ` (column ${column})`;
  return error(
    'jq-compile',
    `It does not compile: ${message}${place}. Argo CD then calls the whole app Unknown and refuses to sync it.`,
  );
}

function runProblem({ subject, failure }: Effect): RuleProblem | undefined {
  if (!failure) return undefined;
  const where = `${describeResource(subject.ref)} in ${failure.side === 'git' ? 'git' : 'the cluster'}`;
  if (failure.problem !== 'runtime')
    return error('jq-timeout', `${failure.message}, and was stopped. Argo CD skips an expression that runs too long.`);
  if (!failure.message.startsWith('Invalid path')) {
    return error(
      'jq-fails',
      `It fails on ${where}: ${failure.message}. Argo CD then skips it for that whole object, silently.`,
    );
  }
  return error(
    'jq-not-a-path',
    'It computes a value instead of pointing at a field, as to_entries, map and sort do. Argo CD skips it silently.',
  );
}

function pointerMistake(pointer: string, subjects: readonly Subject[]): RuleProblem | undefined {
  if (!pointer.startsWith('/'))
    return error('bad-pointer', 'A pointer starts with a slash, and has one between its keys.');
  const meant = pathMeantBy(
    pointer,
    subjects.flatMap(({ live, target }) => [live, target]),
  );
  const key = meant?.find((step) => typeof step === 'string' && step.includes('/') && pointer.includes(step));
  if (key) return error('unescaped-slash', `The slash in the key ${key} must be written ~1, or it starts another key.`);
  if (pointer.includes('*'))
    return error('bad-pointer', 'A pointer has no wildcards. A jq expression can take every item of a list.');
  if (meant?.some(isItemStep))
    return error(
      'bad-pointer',
      `It misses ${describePath(meant)}: a pointer needs exact keys, and a position for each list.`,
    );
  return meant && error('bad-pointer', `It misses ${describePath(meant)}: keys are exact, with one slash before each.`);
}

/** The entry removes something, and a difference remains because of how it does. */
function sideEffect({ subject, removes }: Effect): Verdict | undefined {
  const uneven = removes.filter(({ sides, git, live }) => sides !== 'both' && git !== undefined && live !== undefined);
  const harmful = uneven.filter(({ path }) => touches(subject.remaining(), path, subject));
  if (harmful[0]) {
    const { path, sides } = harmful[0];
    const [from, other] = sides === 'live' ? ['live', 'git'] : ['git', 'live'];
    return {
      problem: error(
        'one-side-only',
        `It removes ${describePath(path)} from ${from} but not from ${other}, so the two differ. A rule must select the same field on both sides.`,
      ),
      guesses: narrowEntries(
        subject,
        harmful.filter(({ differs }) => differs).map((each) => each.path),
      ),
    };
  }
  const comparison = removes.some(({ sides }) => sides === 'git') ? subject.comparison() : undefined;
  if (comparison?.verdict !== 'OutOfSync') return undefined;
  const parent = subject
    .remaining()
    .find(
      (path) =>
        removes.some((each) => each.path.length > path.length && isWithin(each.path, path)) &&
        isEmptyValue(valueAt(comparison.predictedLive, path)) &&
        valueAt(subject.live, path) === undefined,
    );
  return (
    parent && {
      problem: error(
        'empty-parent',
        `It leaves ${describePath(parent)} empty in git, and live does not have it at all. That is still a difference.`,
      ),
      guesses: narrowEntries(subject, [parent]),
    }
  );
}

function judge(entry: Entry, effects: readonly Effect[], { jq }: ReviewContext): Verdict | undefined {
  const subjects = effects.map(({ subject }) => subject);
  const compileError = entry.type === 'jqPathExpressions' ? jq.compileError(entry.text) : undefined;
  const failed = compileError ? compileProblem(compileError) : effects.map(runProblem).find(Boolean);
  if (failed) return { problem: failed, guesses: failed.id === 'jq-timeout' ? [] : guessesFor(entry, subjects) };
  if (effects.some(({ removes }) => removes.length > 0)) return effects.map(sideEffect).find(Boolean);
  if (!subjects.some(({ target, live }) => target ?? live)) return undefined;
  if (entry.type === 'managedFieldsManagers') return judgeManager(entry.text, subjects);
  const mistake = entry.type === 'jsonPointers' ? pointerMistake(entry.text, subjects) : undefined;
  const severity = subjects.some(({ status }) => status !== 'Synced') ? 'warning' : 'note';
  return {
    problem: mistake ?? { id: 'no-field', severity, message: 'It addresses nothing, in git or in the cluster.' },
    guesses: guessesFor(entry, subjects),
  };
}

function breadthProblems(effects: readonly Effect[]): RuleProblem[] {
  const broad = effects.flatMap(({ removes }) => removes).find(({ path }) => isTooBroadToIgnore(path));
  if (!broad) return [];
  const harm =
    broad.path[0] === 'metadata'
      ? 'Without the last-applied annotation, Argo CD misses fields that leave git.'
      : 'A release would not show as OutOfSync.';
  return [{ id: 'too-broad', severity: 'warning', message: `It hides all of ${describePath(broad.path)}. ${harm}` }];
}

/** `replacement` is there where a guess has been tried and works. */
export function reviewEntry(
  entry: Entry,
  subjects: readonly Subject[],
  context: ReviewContext,
): { review: EntryReview; replacement?: readonly Entry[] } {
  const effectsOf = (each: Entry): Effect[] => subjects.map((subject) => effectOf(each, subject, context));
  const effects = effectsOf(entry);
  const verdict = judge(entry, effects, context);
  const works = (guess: Entry): boolean => {
    if (guess.type === 'jqPathExpressions' && context.jq.compileError(guess.text)) return false;
    const tried = effectsOf(guess);
    const hasObjects = subjects.some(({ target, live }) => target ?? live);
    return tried.every(({ failure }) => !failure) && (!hasObjects || tried.some(({ removes }) => removes.length > 0));
  };
  const replacement = verdict?.guesses.find((guess) => guess.every(works));
  const problems = verdict ? [replacement ? { ...verdict.problem, severity: 'error' as const } : verdict.problem] : [];
  return {
    review: {
      ...entry,
      removes: effects.flatMap(({ removes }) => removes),
      problems: [...problems, ...breadthProblems(effects)],
    },
    replacement,
  };
}
