// Pages to read, over the course or a lesson.
import { bodyHeight, clampScroll, contentWidth, frame, type Page, readingWidth, type Size } from '../screen/frame.ts';
import { type Binding, bindingFor, footerLine, helpLines, MOTIONS, moved } from '../screen/keymap.ts';
import { BLANK, faint, type Line, spread, strong } from '../screen/line.ts';
import type { Screen } from '../terminal/session.ts';
import { READER_KEYS } from './keys.ts';

export interface Sheet {
  readonly name: string;
  readonly lines: (width: number) => Line[];
}

export const keysSheet = (table: readonly Binding[]): Sheet => ({
  name: 'Keys',
  lines: (width) => helpLines([...table, ...MOTIONS.filter(({ action }) => action.startsWith('page'))], width),
});

export function readerScreen(sheets: readonly Sheet[], on: { close: () => void; quit: () => void }): Screen {
  const keys = READER_KEYS.filter(({ action }) => action !== 'turn' || sheets.length > 1);
  let at = 0;
  let scroll = 0;
  const pageAt = (size: Size): Page => ({
    header: [
      spread(
        strong(sheets[at]?.name),
        sheets.length > 1 && faint(`page ${at + 1} of ${sheets.length}`),
        contentWidth(size),
      ),
      BLANK,
    ],
    body: sheets[at]?.lines(readingWidth(size)) ?? [],
    footer: [footerLine(keys, contentWidth(size))],
    scroll,
  });
  return {
    draw: (size) => frame(pageAt(size), size),
    press(key, size) {
      const action = bindingFor(keys, key)?.action;
      const motion = bindingFor(MOTIONS, key === 'space' ? 'pgdn' : key)?.action;
      const page = pageAt(size);
      if (motion) scroll = moved(clampScroll(page, size), motion, page.body.length, bodyHeight(page, size) - 1);
      else if (action === 'turn') [at, scroll] = [(at + sheets.length + (key === 'left' ? -1 : 1)) % sheets.length, 0];
      else if (action) on[action]();
    },
  };
}
