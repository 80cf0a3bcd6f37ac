import { type Line, styled } from '../screen/line.ts';
import { paragraphs, wrapped } from '../screen/wrap.ts';
import { whatLines } from '../steps/what.ts';
import { whoLines } from '../steps/who.ts';
import { choiceLines } from './choices.ts';
import type { Desk } from './desk.ts';
import { exhibitLines } from './exhibits.ts';
import { feedbackLines } from './feedback.ts';
import { stageLines, switchLines } from './loop.ts';
import { markdownLine, markdownLines } from './pages.ts';
import { inputLines } from './rule-input.ts';

/** The rows that a loop's step needs besides its stages. */
const AROUND_STAGES = 14;
const FEWEST_STAGES = 4;

function paneLines({ play, examiner }: Desk, width: number): Line[] {
  const finding = examiner?.scene.diagnosis.findings[0];
  if (!finding || !play.step.pane) return [];
  return play.step.pane === 'what' ? whatLines(finding, width) : whoLines(finding, width, { allWebhooks: true });
}

function exerciseLines({ play, position, input, switches }: Desk, width: number): Line[] {
  const { step, wrong, solved } = play;
  if (!step.ask) return [];
  const prompt = markdownLine(step.ask).flatMap(({ text, tone }) => styled(tone === 'plain' ? 'strong' : tone, text));
  const labels = step.choices?.map(({ label }) => label) ?? [];
  return [
    ...wrapped(prompt, width),
    ...choiceLines(labels, { selected: position, wrong }, width),
    ...(step.rule ? inputLines(input, width, !solved) : []),
    ...(step.loop ? switchLines(switches) : []),
  ];
}

/** The whole step. `height` is the room on the screen, which a loop fits its stages to. */
export function stepLines(desk: Desk, width: number, height: number): Line[] {
  const { play, loop, position } = desk;
  const { say = '', show } = play.step;
  return paragraphs(
    markdownLines(say, width),
    show.flatMap((exhibit) => exhibitLines(exhibit, width)),
    paneLines(desk, width),
    exerciseLines(desk, width),
    loop && stageLines(loop, position, Math.max(FEWEST_STAGES, height - AROUND_STAGES), width),
    feedbackLines(play, width),
  );
}
