import type { Lesson } from '../../learn/lesson.ts';
import { playAt } from '../../learn/play.ts';
import { nextLesson, resumeAt, type Standing, standingAt, withSolved } from '../../learn/progress.ts';
import type { ProgressFile } from '../../learn/progress-file.ts';
import type { Size } from '../screen/frame.ts';
import { bindingFor, MOTIONS, moved } from '../screen/keymap.ts';
import type { Key } from '../terminal/keys.ts';
import { runScreen, type Screen, type Session } from '../terminal/session.ts';
import { contentsLines } from './contents.ts';
import { COURSE_KEYS } from './keys.ts';
import { lessonScreen } from './lesson.ts';
import { keysSheet, readerScreen, type Sheet } from './reader.ts';

export function courseScreen(session: Session, course: readonly Lesson[], file: ProgressFile, first?: Lesson): Screen {
  let selected = first ? course.indexOf(first) : (nextLesson(course, file.progress()) ?? 0);
  let justFinished: Lesson | undefined;
  let lessonOpen: Screen | undefined;
  let reader: Screen | undefined;
  let heldKeys: [Key, Size][] | undefined;

  const record = ({ id }: Lesson, standing: Standing | undefined): boolean => file.update(new Map([[id, standing]]));

  function read(sheets: readonly Sheet[]): void {
    const close = (): void => {
      reader = undefined;
    };
    reader = readerScreen(sheets, { close, quit: () => session.close() });
  }

  function waitFor(work: Promise<void>): void {
    const held: [Key, Size][] = [];
    heldKeys = held;
    work
      .then(() => {
        heldKeys = undefined;
        for (const [key, size] of held) press(key, size);
        session.redraw();
      })
      .catch(session.close);
  }

  function open(lesson: Lesson): void {
    const leave = (): void => {
      lessonOpen = undefined;
    };
    const reached = (step: number): void => {
      record(lesson, standingAt(lesson, step, file.progress().get(lesson.id)));
      if (step < lesson.steps.length) return;
      justFinished = lesson;
      selected = nextLesson(course, file.progress(), selected + 1) ?? selected;
      leave();
    };
    const solved = (step: number): void => {
      record(lesson, withSolved(step, file.progress().get(lesson.id)));
    };
    const play = playAt(lesson, resumeAt(lesson, file.progress()));
    justFinished = undefined;
    lessonOpen = play && lessonScreen(play, selected + 1, { session, reached, solved, leave, read, waitFor });
  }

  function skip(lesson: Lesson): void {
    const { status, step = 0, solved } = file.progress().get(lesson.id) ?? {};
    if (status === 'skipped') record(lesson, step > 0 || solved ? { status: 'started', step, solved } : undefined);
    else {
      if (status !== 'done') record(lesson, { status: 'skipped', step, solved });
      selected = Math.min(selected + 1, course.length - 1);
    }
  }

  function pressInContents(key: Key): void {
    const lesson = course[selected];
    const motion = bindingFor(MOTIONS, key)?.action;
    const action = bindingFor(COURSE_KEYS, key)?.action;
    if (motion) selected = moved(selected, motion, course.length - 1, course.length);
    else if (action === 'quit') session.close();
    else if (action === 'help') read([keysSheet(COURSE_KEYS)]);
    else if (lesson && action === 'open') open(lesson);
    else if (lesson && action === 'skip') skip(lesson);
    else if (lesson && action === 'reset') record(lesson, undefined);
  }

  function press(key: Key, size: Size): void {
    if (heldKeys) heldKeys.push([key, size]);
    else ((reader ?? lessonOpen)?.press ?? pressInContents)(key, size);
  }

  if (first) open(first);
  return {
    press,
    textInput: () => (reader ?? lessonOpen)?.textInput?.(),
    draw: (size) =>
      (reader ?? lessonOpen)?.draw(size) ??
      contentsLines({ course, progress: file.progress(), selected, justFinished, problems: [...file.problems] }, size),
  };
}

export const runCourse = (course: readonly Lesson[], file: ProgressFile, first?: Lesson): Promise<void> =>
  runScreen((session) => courseScreen(session, course, file, first));
