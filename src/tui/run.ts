// Puts a frame on the screen before anything heavy is loaded.
import type { UiOptions } from './options.ts';
import { contentWidth, frame, type Page } from './screen/frame.ts';
import { accent, BLANK, faint, line, strong } from './screen/line.ts';
import { wrapped } from './screen/wrap.ts';
import type { Key } from './terminal/keys.ts';
import { terminalSize } from './terminal/modes.ts';
import { runScreen, type Screen, type Session } from './terminal/session.ts';

const MOST_LOGGED_SHOWN = 8;

/** A credential plugin may be waiting for the user, so what it says is shown. */
const loadingPage = (log: readonly string[], width: number): Page => ({
  header: [strong('whydrift'), BLANK],
  body: [faint('Loading the apps…'), BLANK, ...log.slice(-MOST_LOGGED_SHOWN).flatMap((text) => wrapped(text, width))],
  footer: [line(accent('q'), faint(' quit'))],
});

export async function runUi(app: string | undefined, options: UiOptions): Promise<void> {
  const ending = new AbortController();
  const receipts: string[] = [];
  const log: string[] = [];
  let loaded: Screen | undefined;

  function start(session: Session): Screen {
    const typedAhead: Key[] = [];
    import('./connect.ts')
      .then(({ connect }) => connect({ app, options, session, receipts, log, signal: ending.signal }))
      .then((screen) => {
        loaded = screen;
        for (const key of typedAhead) screen.press(key, terminalSize());
        session.redraw();
      })
      .catch(session.close);
    return {
      isLoading: () => !loaded,
      textInput: () => loaded?.textInput?.(),
      draw: (size) => loaded?.draw(size) ?? frame(loadingPage(log, contentWidth(size)), size),
      press(key, size) {
        if (loaded) loaded.press(key, size);
        else if (key === 'q' && !typedAhead.includes('/')) session.close();
        else typedAhead.push(key);
      },
    };
  }

  try {
    await runScreen(start);
  } finally {
    ending.abort();
    for (const receipt of receipts) process.stdout.write(`${receipt}\n`);
  }
  // The user gave up waiting, perhaps for a login, which would otherwise keep the shell from them until it ends.
  if (!loaded) process.exit();
}
