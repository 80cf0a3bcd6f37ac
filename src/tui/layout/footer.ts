import { FILTER_TERMS } from '../fleet/filter.ts';
import { type Action, hintsIn } from '../keys.ts';
import { footerLine } from '../screen/keymap.ts';
import { accent, faint, type Line, line, strong, styled } from '../screen/line.ts';
import { hanging, wrapped } from '../screen/wrap.ts';
import type { Prompt, UiState } from '../state/state.ts';
import type { Scope } from '../state/view.ts';
import type { Content } from '../views/content.ts';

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

const NEED_A_SERVER: readonly Action[] = ['refresh', 'verify', 'observe'];

/** Keys that cannot work here get no hint, though they still say why when they are pressed. */
function canWork(action: Action, { output, undo, fixes, opens, list }: Content, isRecording: boolean): boolean {
  if (action === 'choose-context') return list !== undefined;
  if (action === 'open') return opens !== undefined;
  if (action === 'write') return typeof output === 'object' && output.write !== undefined;
  if (action === 'copy' || action === 'save') return typeof output === 'object';
  if (action === 'copy-undo') return undo !== undefined;
  if (action === 'other-fix') return (fixes?.ids.length ?? 0) > 1;
  return !(isRecording && NEED_A_SERVER.includes(action));
}

export function footerLines(
  { prompt, notice, place, trail }: UiState,
  content: Content,
  isRecording: boolean,
  width: number,
): Line[] {
  const { scope } = content;
  if (prompt) return promptLines(prompt, place.filter, scope, width);
  // One way out is enough to name.
  const otherWay = trail.length > 0 ? 'quit' : 'back';
  const hints = hintsIn(scope)
    .filter(({ action }) => action !== otherWay && canWork(action, content, isRecording))
    .map((binding) => ({
      ...binding,
      hint: binding.hint && ((content.hints?.[binding.action] ?? binding.hint) || undefined),
    }));
  return [
    ...(notice ? wrapped(styled(notice.tone, notice.text), width).slice(0, MOST_NOTICE_LINES) : []),
    ...(place.filter && !notice ? [line(strong('/'), place.filter, faint('   esc clears the filter'))] : []),
    footerLine(hints, width, 2),
  ];
}
