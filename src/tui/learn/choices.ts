import { faint, type Line, line, type Part, styled, textOf } from '../screen/line.ts';
import { hanging, prose } from '../screen/wrap.ts';

export interface Choosing {
  readonly selected: number;
  /** The positions of the choices that were tried and are wrong. */
  readonly wrong: readonly number[];
}

/** Numbered choices. The selected one has a mark, and so has each that turned out wrong. */
export const choiceLines = (labels: readonly string[], { selected, wrong }: Choosing, width: number): Line[] =>
  labels.flatMap((label, position) => {
    const isWrong = wrong.includes(position);
    const mark = `${position === selected ? '>' : ' '} ${isWrong ? 'x' : position + 1}  `;
    const rows = hanging(mark, prose(label), width - 1);
    if (position === selected) return rows.map((row) => styled('selected', `${textOf(row)} `));
    return isWrong ? rows.map((row) => faint(textOf(row))) : rows;
  });

/** What an answer is told. */
export const verdictLines = (right: boolean, why: Part, width: number): Line[] =>
  hanging('', line(right ? styled('good', 'Right. ') : styled('bad', 'Not quite. '), why), width);
