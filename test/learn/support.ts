import { readCourse } from '../../src/learn/course.ts';
import { recordedCases } from '../support/recordings.ts';

const caseIds = new Map(recordedCases().map(({ id, app }) => [app, id]));

/** Every command that a lesson shows, with the recording that it is about. */
export const EXHIBITS = readCourse().flatMap(({ id: lesson, steps }) =>
  steps.flatMap(({ app, show }) => show.map((exhibit) => ({ ...exhibit, lesson, app, id: caseIds.get(app) }))),
);

/** A table's columns are narrowed in a lesson. */
const tidied = (text) =>
  text
    .replace(/(\S) {3,}/g, '$1   ')
    .replace(/ +$/gm, '')
    .replace(/^\n+|\n+$/g, '');

/** The part of what the lesson shows that the command did not print, if any. */
export function unprinted({ output, excerpt }, printed) {
  if (output !== undefined) return tidied(output) === tidied(printed) ? undefined : output;
  let rest = `\n${tidied(printed)}\n`;
  return tidied(excerpt)
    .split('\n...\n')
    .find((part) => {
      const at = rest.indexOf(`\n${part}\n`);
      rest = rest.slice(at + part.length + 1);
      return at < 0;
    });
}
