// A few rows of text with one cursor.
import { typed } from '../screen/keymap.ts';
import { type Line, line, sliced, styled, textOf, unitsWithin, widthOf } from '../screen/line.ts';
import { beside } from '../screen/wrap.ts';
import type { Key } from '../terminal/keys.ts';

const LONGEST_ROW = 300;

export interface TextRows {
  readonly rows: readonly string[];
  readonly row: number;
  /** What lies after the cursor, in characters. */
  readonly fromEnd: number;
}

export function splitAtCursor({ rows, row, fromEnd }: TextRows): [before: string[], after: string[]] {
  const characters = [...(rows[row] ?? '')];
  const cursor = characters.length - fromEnd;
  return [characters.slice(0, cursor), characters.slice(cursor)];
}

/** After a key that stays within the cursor's row. */
export function withRowEdited(text: TextRows, key: Key): TextRows {
  const [before, after] = splitAtCursor(text);
  const holding = (head: string, tail: string[]): TextRows =>
    head.length + tail.length > LONGEST_ROW
      ? text
      : { ...text, rows: text.rows.with(text.row, head + tail.join('')), fromEnd: tail.length };
  if (key === 'left') return { ...text, fromEnd: after.length + Math.min(1, before.length) };
  if (key === 'right') return { ...text, fromEnd: Math.max(0, after.length - 1) };
  if (key === 'home' || key === 'ctrl-a') return { ...text, fromEnd: before.length + after.length };
  if (key === 'end' || key === 'ctrl-e') return { ...text, fromEnd: 0 };
  if (key === 'delete') return holding(before.join(''), after.slice(1));
  return holding(typed(before.join(''), key) ?? before.join(''), after);
}

export function rowValue(text: TextRows, row: number, isActive: boolean): Line {
  if (!isActive) return styled('accent', text.rows[row] ?? '');
  const [before, [under = ' ', ...after]] = splitAtCursor(text);
  return styled('accent', before.join(''), styled('selected', under), after.join(''));
}

/** Breaks anywhere, since a space that a line swallowed could be the one under the cursor. */
function folded(spans: Line, width: number): Line[] {
  const units = Math.max(1, unitsWithin(spans, width));
  return units >= textOf(spans).length ? [spans] : [sliced(spans, 0, units), ...folded(sliced(spans, units), width)];
}

export function rowLines(label: string, value: Line, isActive: boolean, width: number): Line[] {
  const margin = line(isActive ? '> ' : '  ', label);
  return beside(margin, folded(value, width - widthOf(margin)));
}
