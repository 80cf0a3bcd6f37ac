// A table of bindings drives the handlers, the footer, the help screen and the docs.
import type { Key } from '../terminal/keys.ts';
import { accent, faint, joined, type Line, line, padded, widthOf } from './line.ts';
import { hanging } from './wrap.ts';

export interface Binding<Action extends string = string> {
  readonly action: Action;
  readonly keys: readonly Key[];
  /** What it does, for the help screen and the docs. */
  readonly help: string;
  /** A word or two for the footer. Without it, the key is listed in the help only. */
  readonly hint?: string;
  /** How the footer names the keys, where the first one alone would mislead. */
  readonly shown?: string;
}

export const bindingFor = <Each extends Binding>(table: readonly Each[], key: Key): Each | undefined =>
  table.find(({ keys }) => keys.includes(key));

/** As many hints as fit, in the table's order. The last `kept`, which should lead out and to the help, always stay. */
export function footerLine(table: readonly Binding[], width: number, kept = 1): Line {
  const hints = table.flatMap(({ keys, shown, hint }) =>
    hint ? [line(accent(shown ?? keys[0]), faint(` ${hint}`))] : [],
  );
  while (hints.length > kept && widthOf(joined(hints, '  ')) > width) hints.splice(-kept - 1, 1);
  return joined(hints, widthOf(joined(hints, '   ')) > width ? '  ' : '   ');
}

const KEYS_WIDTH = 18;

export const helpLines = (table: readonly Binding[], width: number): Line[] =>
  table.flatMap(({ keys, help }) => {
    const names = accent(keys.join(' '), '  ');
    return hanging(padded(names, Math.max(KEYS_WIDTH, widthOf(names))), help, width);
  });

export type Motion = 'up' | 'down' | 'page-up' | 'page-down' | 'top' | 'bottom';

export const MOTIONS: readonly Binding<Motion>[] = [
  { action: 'up', keys: ['up', 'k'], help: 'Move or scroll up' },
  { action: 'down', keys: ['down', 'j'], help: 'Move or scroll down' },
  { action: 'page-up', keys: ['pgup', 'ctrl-b'], help: 'Go up a page' },
  { action: 'page-down', keys: ['pgdn', 'ctrl-f'], help: 'Go down a page' },
  { action: 'top', keys: ['home'], help: 'Go to the top' },
  { action: 'bottom', keys: ['end', 'G'], help: 'Go to the bottom' },
];

/** Where a motion leads from `position`, among positions 0 to `last`. */
export function moved(position: number, motion: Motion, last: number, pageSize: number): number {
  const steps = { up: -1, down: 1, 'page-up': -pageSize, 'page-down': pageSize, top: -position, bottom: last };
  return Math.max(0, Math.min(last, position + steps[motion]));
}

/** The text after a key was typed at its end, or undefined where the key does not edit text. */
export function typed(text: string, key: Key): string | undefined {
  if (key === 'backspace') return [...text].slice(0, -1).join('');
  if (key === 'ctrl-u') return '';
  if (key === 'ctrl-w') return text.trimEnd().slice(0, text.trimEnd().lastIndexOf(' ') + 1);
  if (key === 'space') return `${text} `;
  return [...key].length === 1 ? text + key : undefined;
}
