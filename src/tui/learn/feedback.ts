import { type HiddenCommit, hintsOf, type Play, type Verdict } from '../../learn/play.ts';
import { faint, type Line, line, strong, styled, widthOf } from '../screen/line.ts';
import { hanging, indented, prose, wrapped } from '../screen/wrap.ts';
import { verdictLines } from './choices.ts';
import { markdownLine } from './pages.ts';

const hiddenLines = ({ story, field, before, after }: HiddenCommit, width: number): Line[] => [
  ...wrapped(line(story, ' Argo CD still says ', strong('Synced'), ':'), width),
  ...indented([
    ...wrapped(faint(field), width - 2),
    ...hanging(styled('bad', '- '), before, width - 2),
    ...hanging(styled('good', '+ '), after, width - 2),
  ]),
];

/** The part of the text around the fault, with a mark under it. */
function faultLines({ text, column }: NonNullable<Verdict['fault']>, width: number): Line[] {
  const start = Math.max(0, column - width + 12);
  const margin = ' '.repeat(widthOf(text.slice(start, column - 1)));
  return indented([styled('accent', text.slice(start)), styled('bad', `${margin}^`)]);
}

/** What the learner's last answer or request is told. */
export function feedbackLines({ step, verdict, hintsShown }: Play, width: number): Line[] {
  if (!verdict) {
    const hints = hintsOf(step);
    const label = hints.length > 1 ? `Hint ${hintsShown} of ${hints.length}: ` : 'Hint: ';
    const hint = hints[hintsShown - 1];
    return hint ? wrapped(line(styled('warn', label), markdownLine(hint)), width) : [];
  }
  const { right, why, found = '', hidden, fault } = verdict;
  return [
    ...verdictLines(right, why ? markdownLine(why) : prose(found), width),
    ...(why && found ? wrapped(faint(found), width) : []),
    ...(hidden ? hiddenLines(hidden, width) : []),
    ...(fault ? faultLines(fault, width) : []),
    ...(right && step.moral ? wrapped(markdownLine(step.moral), width) : []),
  ];
}
