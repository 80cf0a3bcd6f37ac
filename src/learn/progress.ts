import type { Lesson } from './lesson.ts';

export interface Standing {
  readonly status: 'started' | 'skipped' | 'done';
  /** The position of the step to resume at. */
  readonly step: number;
  /** The positions of the exercises that have been solved, until the lesson is done. */
  readonly solved?: readonly number[];
}

/** By lesson id. A lesson that was never opened has no entry. */
export type Progress = ReadonlyMap<string, Standing>;

/** A lesson may have become shorter since the progress was saved. */
export const resumeAt = (lesson: Lesson, progress: Progress): number =>
  Math.min(progress.get(lesson.id)?.step ?? 0, lesson.steps.length - 1);

export function describeStanding(lesson: Lesson, progress: Progress): string {
  const status = progress.get(lesson.id)?.status ?? '';
  return status === 'started' ? `step ${resumeAt(lesson, progress) + 1} of ${lesson.steps.length}` : status;
}

/** The position of the first lesson that is still to do, looking from `from` onwards and then from the start. */
export function nextLesson(course: readonly Lesson[], progress: Progress, from = 0): number | undefined {
  const open = course.flatMap(({ id }, at) => ((progress.get(id)?.status ?? 'started') === 'started' ? at : []));
  return open.find((at) => at >= from) ?? open[0];
}

export function withSolved(step: number, before: Standing | undefined): Standing {
  if (before?.status === 'done') return before;
  return { status: 'started', step, solved: [...new Set([...(before?.solved ?? []), step])].sort((a, b) => a - b) };
}

/** The positions of the exercises that keep the lesson from being done. */
export const unsolvedIn = ({ steps }: Lesson, standing: Standing | undefined): number[] =>
  standing?.status === 'done' ? [] : steps.flatMap(({ ask }, at) => (ask && !standing?.solved?.includes(at) ? at : []));

/** Past its end, a lesson is done, or waits at the first exercise that was passed over. Playing it again undoes nothing. */
export function standingAt(lesson: Lesson, step: number, before: Standing | undefined): Standing {
  const next = step < lesson.steps.length ? step : unsolvedIn(lesson, before)[0];
  if (next === undefined) return { status: 'done', step: 0 };
  return { ...before, status: before?.status === 'done' ? 'done' : 'started', step: next };
}
