/**
 * A character, or one of: up, down, left, right, home, end, pgup, pgdn, delete, enter, esc, tab, shift-tab, backspace,
 * space, and ctrl-a to ctrl-z. The terminal puts paste-start and paste-end around pasted text.
 */
export type Key = string;

const ESC = '\u001b';
const SEQUENCE = new RegExp(`${ESC}\\[[0-?]*[ -/]*[@-~]|${ESC}O[A-Z]|\\r\\n|.`, 'gsu');
const UNFINISHED = new RegExp(`${ESC}\\[[0-?]{0,16}$`);

const BY_LAST_LETTER: Record<string, Key> = {
  A: 'up',
  B: 'down',
  C: 'right',
  D: 'left',
  H: 'home',
  F: 'end',
  Z: 'shift-tab',
};
const BY_NUMBER: Record<string, Key> = {
  1: 'home',
  3: 'delete',
  4: 'end',
  5: 'pgup',
  6: 'pgdn',
  7: 'home',
  8: 'end',
  200: 'paste-start',
  201: 'paste-end',
};
const BY_CHARACTER: Record<string, Key> = {
  [ESC]: 'esc',
  '\r': 'enter',
  '\n': 'enter',
  '\r\n': 'enter',
  '\t': 'tab',
  '\b': 'backspace',
  '\u007f': 'backspace',
  ' ': 'space',
};

function keyOf(sequence: string): Key | undefined {
  if (BY_CHARACTER[sequence]) return BY_CHARACTER[sequence];
  if (sequence.startsWith(ESC)) {
    return sequence.endsWith('~')
      ? BY_NUMBER[Number.parseInt(sequence.slice(2), 10)]
      : BY_LAST_LETTER[sequence.slice(-1)];
  }
  const code = sequence.charCodeAt(0);
  if (code >= 1 && code <= 26) return `ctrl-${String.fromCharCode(code + 96)}`;
  return /\p{Cc}/u.test(sequence) ? undefined : sequence;
}

/** Keys arrive joined, and over a slow link a sequence may arrive in two parts: put `rest` before the next input. */
export function splitKeys(input: string): { keys: Key[]; rest: string } {
  const rest = UNFINISHED.exec(input)?.[0] ?? '';
  const sequences = input.slice(0, input.length - rest.length).match(SEQUENCE) ?? [];
  return { keys: sequences.flatMap((sequence) => keyOf(sequence) ?? []), rest };
}

/** What the screen has a place for at present. */
export type TextInput = 'line' | 'lines' | undefined;

/** Pasted text may only ever be text: as keys, it could write a file or reset a lesson. */
export const fitsInput = (key: Key, input: TextInput): boolean =>
  input !== undefined &&
  ([...key].length === 1 || key === 'space' || (input === 'lines' && (key === 'enter' || key === 'tab')));
