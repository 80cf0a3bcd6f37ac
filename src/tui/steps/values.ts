import { isScalar, type Json } from '../../object/json.ts';
import { stringifyJson } from '../../object/json-text.ts';
import { toYaml } from '../../object/yaml.ts';
import { count, shortened } from '../../text/words.ts';
import { faint, type Line, line, styled } from '../screen/line.ts';
import { listing } from '../screen/wrap.ts';

const MOST_LINES = 200;
const MOST_CHARACTERS = 2000;
const WORD = /[\p{L}\p{N}]+|./gsu;

/** As YAML would have it, so that `"3"` and `3` look different. */
const valueText = (value: Json): string => toYaml(value).replace(/\n$/, '');

export const briefValue = (value: Json | undefined): string =>
  value === undefined ? 'not set' : shortened(isScalar(value) ? valueText(value) : stringifyJson(value), 200);

/** `text` with the words marked that lie between what it shares with `other` at both ends. */
function markedWords(text: string, other: string): Line {
  const [words, others]: [string[], string[]] = [text.match(WORD) ?? [], other.match(WORD) ?? []];
  const shortest = Math.min(words.length, others.length);
  let head = 0;
  while (head < shortest && words[head] === others[head]) head++;
  let tail = 0;
  while (head + tail < shortest && words.at(-1 - tail) === others.at(-1 - tail)) tail++;
  const between = (start: number, end?: number): string => words.slice(start, end).join('');
  const end = words.length - tail;
  return line(between(0, head), styled('changed', between(head, end)), between(end));
}

const rowsOf = (value: Json | undefined): string[] =>
  value === undefined
    ? []
    : valueText(value)
        .split('\n')
        .map((row) => shortened(row, MOST_CHARACTERS));

/** The value, with what `other` lacks marked: words in a short value, lines in a long one. */
export function valueLines(value: Json | undefined, other: Json | undefined, width: number): Line[] {
  if (value === undefined) return [faint('(not set)')];
  const [rows, otherRows] = [rowsOf(value), rowsOf(other)];
  if (rows.length === 1 && otherRows.length <= 1) {
    return listing(rows.join(''), width, (row) => markedWords(row, otherRows.join('')));
  }
  const shared = new Set(otherRows);
  const marked = (row: string): Line =>
    shared.has(row) ? line('  ', row) : styled('warn', other === undefined ? '  ' : '* ', row);
  const left = rows.length - MOST_LINES;
  return [
    ...listing(rows.slice(0, MOST_LINES).join('\n'), width, other === undefined ? line : marked),
    ...(left > 0 ? [faint(`and ${count(left, 'more line')}`)] : []),
  ];
}
