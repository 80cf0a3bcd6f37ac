import { FILTER_TERMS } from '../fleet/filter.ts';
import { hintsIn } from '../keys.ts';
import { footerLine } from '../screen/keymap.ts';
import { accent, faint, type Line, line, strong, styled } from '../screen/line.ts';
import { hanging, wrapped } from '../screen/wrap.ts';
import type { Prompt, UiState } from '../state/state.ts';
import type { Scope } from '../state/view.ts';

const CURSOR = styled('selected', ' ');
const MOST_NOTICE_LINES = 5;

const keyHints = (enter: string, esc: string): Line =>
  line(accent('enter'), faint(` ${enter}   `), accent('esc'), faint(` ${esc}`));

function promptLines(prompt: Prompt, filter: string, scope: Scope, width: number): Line[] {
  if (prompt.kind === 'text')
    return [...hanging(strong(`${prompt.label} `), line(prompt.text, CURSOR), width), keyHints('accept', 'cancel')];
  if (prompt.kind === 'confirm') {
    return [
      ...wrapped(styled('warn', prompt.label), width),
      line(accent('y'), faint(' yes   '), accent('any other key'), faint(' no')),
    ];
  }
  const terms = scope === 'apps' && faint(`   ${Object.keys(FILTER_TERMS).join(': ')}:`);
  return [line(strong('/'), filter, CURSOR), line(keyHints('keep', 'clear'), terms)];
}

export function footerLines({ prompt, notice, place, trail }: UiState, scope: Scope, width: number): Line[] {
  if (prompt) return promptLines(prompt, place.filter, scope, width);
  // One way out is enough to name, and it is named before the less important keys.
  const wayOut = trail.length > 0 ? 'back' : 'quit';
  const hints = hintsIn(scope).filter(({ action }) => action === wayOut || (action !== 'back' && action !== 'quit'));
  return [
    ...(notice ? wrapped(styled(notice.tone, notice.text), width).slice(0, MOST_NOTICE_LINES) : []),
    ...(place.filter && !notice ? [line(strong('/'), place.filter, faint('   esc clears the filter'))] : []),
    footerLine(hints, width, 2),
  ];
}
