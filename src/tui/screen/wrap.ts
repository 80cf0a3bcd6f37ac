import { accent, BLANK, faint, type Line, line, type Part, sliced, textOf, unitsWithin, widthOf } from './line.ts';

/** A path or an address reads best when it is broken after a separator, if there is one near the edge. */
function breakWithin(word: string): number {
  const after = Math.max(word.lastIndexOf('.'), word.lastIndexOf('/'), word.lastIndexOf(',')) + 1;
  return after > word.length * 0.6 ? after : word.length;
}

/** Breaks at spaces, and inside a word only where the word is wider than the line. */
export function wrapped(part: Part, width: number): Line[] {
  const spans = line(part);
  const text = textOf(spans);
  const room = Math.max(2, width);
  const rows: Line[] = [];
  let start = 0;
  do {
    // Looking only a little ahead keeps the cost of a very long value in proportion to its length.
    const full = start + Math.max(1, unitsWithin(sliced(spans, start, start + room * 8), room));
    const space = full < text.length ? text.slice(start, full + 1).lastIndexOf(' ') : -1;
    const atSpace = space > 0 && text.slice(start, start + space).trim() !== '';
    const end = atSpace ? start + space : full < text.length ? start + breakWithin(text.slice(start, full)) : full;
    rows.push(sliced(spans, start, end));
    start = text[end] === ' ' ? end + 1 : end;
  } while (start < text.length);
  return rows;
}

/** `label`, then `lines` beside it, all indented to its width. */
export const beside = (label: Part, lines: readonly Line[]): Line[] =>
  lines.map((row, index) => line(index === 0 ? label : ' '.repeat(widthOf(label)), row));

/** `label`, then `part` wrapped in the room that is left. */
export const hanging = (label: Part, part: Part, width: number): Line[] =>
  beside(label, wrapped(part, width - widthOf(label)));

export const indented = (lines: readonly Line[], by = 2): Line[] => lines.map((row) => line(' '.repeat(by), row));

/** Blocks with an empty line between them. Empty blocks are left out. */
export const paragraphs = (...blocks: (readonly Line[] | false | undefined)[]): Line[] =>
  blocks
    .filter((block): block is readonly Line[] => Boolean(block && block.length > 0))
    .flatMap((block, index) => (index === 0 ? block : [BLANK, ...block]));

/** Text in which `backticks` mark code. */
export const prose = (text: string): Line =>
  text.split(/`([^`]+)`/).flatMap((piece, index) => (index % 2 === 1 ? accent(piece) : line(piece)));

/** Several lines of YAML or output. A line that is too long goes on below, deeper than its own indent. */
export const listing = (text: string, width: number, style: (row: string) => Line = line): Line[] =>
  text
    .replace(/\n$/, '')
    .split(/\r?\n/)
    .flatMap((row) => {
      const spans = style(row);
      if (widthOf(spans) <= width) return [spans];
      const [first = BLANK] = wrapped(spans, width);
      const indent = Math.min(row.search(/[^\s+-]|$/) + 2, Math.max(0, width >> 1));
      const rest = sliced(spans, textOf(first).length + (textOf(spans)[textOf(first).length] === ' ' ? 1 : 0));
      return [first, ...indented(wrapped(rest, width - indent), indent)];
    });

const SHELL_WORD = /(?:'[^']*'|\\.|[^\s'\\])+/g;

/** A shell command. It is broken only between words and with a backslash, so that it still runs when it is pasted. */
export function commandLines(command: string, width: number): Line[] {
  const rows: string[] = [];
  for (const word of command.match(SHELL_WORD) ?? []) {
    const last = rows.at(-1);
    if (last !== undefined && widthOf(`${last} ${word}`) <= width - 4) rows[rows.length - 1] = `${last} ${word}`;
    else rows.push(last === undefined ? word : `  ${word}`);
  }
  const lines = rows.map((row, index) => accent(row, index < rows.length - 1 && ' \\'));
  return beside(
    faint('$ '),
    lines.flatMap((row) => wrapped(row, width - 2)),
  );
}
