import type { Exhibit } from '../../learn/lesson.ts';
import { faint, type Line, line, styled } from '../screen/line.ts';
import { commandLines, indented, listing } from '../screen/wrap.ts';

function outputLine(text: string): Line {
  if (/^(\.\.\.|---|\d+(,\d+)?[acd]\d+(,\d+)?)$/.test(text)) return faint(text);
  return text.startsWith('<') ? styled('bad', text) : text.startsWith('>') ? styled('good', text) : line(text);
}

/** A command and what it printed. An excerpt has a dotted margin. */
export function exhibitLines(exhibit: Exhibit, width: number): Line[] {
  const command = commandLines(exhibit.run, width);
  if ('output' in exhibit) return [...command, ...indented(listing(exhibit.output, width - 2, outputLine))];
  return [...command, ...listing(exhibit.excerpt, width - 2, outputLine).map((row) => line(faint('┊ '), row))];
}
