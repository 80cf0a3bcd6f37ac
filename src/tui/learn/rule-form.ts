// A rule is typed into a form that looks like its YAML, so that indentation and quoting cannot go wrong.
import type { IgnoreRule } from '../../evidence/application.ts';
import { clamp } from '../screen/frame.ts';
import { typed } from '../screen/keymap.ts';
import { faint, type Line, line, sliced, styled, textOf, unitsWithin, widthOf } from '../screen/line.ts';
import { beside } from '../screen/wrap.ts';
import type { Key } from '../terminal/keys.ts';

const WAYS = ['jsonPointers', 'jqPathExpressions', 'managedFieldsManagers'] as const;
const LABELS = ['- group: ', '  kind: ', '  name: ', '  '];
const [KIND, WAY, FIRST_ENTRY] = [1, 3, 4];
const MOST_ENTRIES = 3;
const LONGEST_VALUE = 300;

export interface RuleForm {
  /** The group, the kind, the name, the way of naming fields, and then its entries. */
  readonly rows: readonly string[];
  readonly row: number;
  /** What lies after the cursor, in characters. */
  readonly fromEnd: number;
}

export function formFor(start: IgnoreRule | undefined): RuleForm {
  const way = WAYS.find((each) => start?.[each]) ?? WAYS[0];
  const rows = [start?.group ?? '', start?.kind ?? '', start?.name ?? '', way, start?.[way]?.[0] ?? ''];
  return { rows, row: start ? FIRST_ENTRY : 0, fromEnd: 0 };
}

/** Those who know YAML quote by habit. */
const unquoted = (text: string): string => text.trim().replace(/^(['"])(.*)\1$/, '$2');

/** Undefined until it has a kind and an entry. */
export function ruleIn({ rows }: RuleForm): IgnoreRule | undefined {
  const [group, kind, name, way = WAYS[0], ...entries] = rows.map(unquoted);
  if (!kind || !entries.some(Boolean)) return undefined;
  return { ...(group && { group }), kind, ...(name && { name }), [way]: entries.filter(Boolean) };
}

/** Going down from the last entry opens another, and one that is left empty closes again. */
function movedTo({ rows }: RuleForm, wanted: number): RuleForm {
  const entries = rows.slice(FIRST_ENTRY).filter(Boolean);
  const hasSpare = entries.length === 0 || (wanted >= FIRST_ENTRY + entries.length && entries.length < MOST_ENTRIES);
  const kept = [...rows.slice(0, FIRST_ENTRY), ...entries, ...(hasSpare ? [''] : [])];
  return { rows: kept, row: clamp(wanted, 0, kept.length - 1), fromEnd: 0 };
}

function split({ rows, row, fromEnd }: RuleForm): [before: string[], after: string[]] {
  const characters = [...(rows[row] ?? '')];
  const cursor = characters.length - fromEnd;
  return [characters.slice(0, cursor), characters.slice(cursor)];
}

function withWayChanged(form: RuleForm, key: Key): RuleForm {
  if (!['left', 'right', 'space'].includes(key)) return form;
  const present = WAYS.indexOf(form.rows[WAY] as (typeof WAYS)[number]);
  const next = WAYS.at((present + (key === 'left' ? -1 : 1)) % WAYS.length) ?? WAYS[0];
  return { ...form, rows: form.rows.with(WAY, next) };
}

export function edited(form: RuleForm, key: Key): RuleForm {
  const { rows, row } = form;
  if (key === 'up' || key === 'shift-tab') return movedTo(form, row - 1);
  if (key === 'down' || key === 'tab') return movedTo(form, row + 1);
  if (key === 'enter') return movedTo(form, row < FIRST_ENTRY ? row + 1 : rows[KIND] ? row : KIND);
  if (row === WAY) return withWayChanged(form, key);
  const [before, after] = split(form);
  const holding = (head: string, tail: string[]): RuleForm =>
    head.length + tail.length > LONGEST_VALUE
      ? form
      : { ...form, rows: rows.with(row, head + tail.join('')), fromEnd: tail.length };
  if (key === 'left') return { ...form, fromEnd: after.length + Math.min(1, before.length) };
  if (key === 'right') return { ...form, fromEnd: Math.max(0, after.length - 1) };
  if (key === 'home' || key === 'ctrl-a') return { ...form, fromEnd: before.length + after.length };
  if (key === 'end' || key === 'ctrl-e') return { ...form, fromEnd: 0 };
  if (key === 'delete') return holding(before.join(''), after.slice(1));
  return holding(typed(before.join(''), key) ?? before.join(''), after);
}

/** Breaks anywhere, since a space that a line swallowed could be the one under the cursor. */
function folded(spans: Line, width: number): Line[] {
  const units = Math.max(1, unitsWithin(spans, width));
  return units >= textOf(spans).length ? [spans] : [sliced(spans, 0, units), ...folded(sliced(spans, units), width)];
}

function valueLine(form: RuleForm, row: number, isOpen: boolean): Line {
  const value = form.rows[row] ?? '';
  const isActive = isOpen && row === form.row;
  if (row === WAY)
    return line(styled(isActive ? 'selected' : 'plain', value), ':', isActive && faint('  left/right: another way'));
  if (!isActive) return styled('accent', value);
  const [before, [under = ' ', ...after]] = split(form);
  return styled('accent', before.join(''), styled('selected', under), after.join(''));
}

export const formLines = (form: RuleForm, width: number, isOpen: boolean): Line[] =>
  form.rows.flatMap((_, row) => {
    const label = line(isOpen && row === form.row ? '> ' : '  ', LABELS[row] ?? '    - ');
    return beside(label, folded(valueLine(form, row, isOpen), width - widthOf(label)));
  });
