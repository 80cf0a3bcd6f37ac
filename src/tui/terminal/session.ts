// Owns the terminal while a screen is up, and gives it back on every way out.
import type { EventEmitter } from 'node:events';
import { constants } from 'node:os';
import type { Size } from '../screen/frame.ts';
import type { Line } from '../screen/line.ts';
import { fitsInput, type Key, splitKeys, type TextInput } from './keys.ts';
import { holdWarnings, restoreTerminal, takeTerminal, terminalSize, writeFrame } from './modes.ts';
import { inkPainter, plainPainter } from './painter.ts';

export interface Screen {
  readonly draw: (size: Size) => readonly Line[];
  /** Ctrl-C, Ctrl-Z and Ctrl-L never get here. The screen is drawn again after each key. */
  readonly press: (key: Key, size: Size) => void;
  /** Without one, pasted text is dropped. */
  readonly textInput?: () => TextInput;
  /** Ink takes longer to load than most data, so it waits until there is something to show. */
  readonly isLoading?: () => boolean;
}

export interface Session {
  /** For a change that no key caused. Calls that come close together make one frame. */
  readonly redraw: () => void;
  /** Restores the terminal. With an error, `runScreen` rejects with it. */
  readonly close: (error?: unknown) => void;
  /** Hands the terminal to another program, such as an editor, until `work` ends. */
  readonly lend: <Result>(work: () => Promise<Result>) => Promise<Result>;
}

const REDRAW_EVERY_MS = 40;

/** Shows the screen that `start` makes, until the session is closed. Anything printed afterwards stays visible. */
export function runScreen(start: (session: Session) => Screen): Promise<void> {
  return new Promise((resolve, reject) => {
    let mode: 'showing' | 'lent' | 'closed' = 'showing';
    let screen: Screen | undefined;
    let painter = plainPainter();
    let wantsStyles = false;
    let pending: NodeJS.Timeout | undefined;
    let paintedAt = 0;
    let unfinished = '';
    let isPasting = false;
    const releaseWarnings = holdWarnings();

    function paint(): void {
      clearTimeout(pending);
      pending = undefined;
      if (mode !== 'showing' || !screen) return;
      const size = terminalSize();
      writeFrame(painter.paint(screen.draw(size), size));
      paintedAt = performance.now();
      if (!wantsStyles && !screen.isLoading?.()) loadStyles().catch(close);
    }

    async function loadStyles(): Promise<void> {
      wantsStyles = true;
      painter = await inkPainter();
      paint();
    }

    function repaint(): void {
      painter.forget();
      paint();
    }

    function resume(): void {
      if (mode !== 'showing') return;
      takeTerminal();
      repaint();
    }

    function suspend(): void {
      restoreTerminal();
      // To the whole job, as the terminal would. This returns when the job goes on, or at once with no job control.
      process.kill(0, 'SIGTSTP');
      resume();
    }

    function read(input: string): void {
      const { keys, rest } = splitKeys(unfinished + input);
      unfinished = rest;
      for (const key of keys) {
        if (mode !== 'showing') return;
        if (key === 'ctrl-c') close();
        else if (key === 'paste-start' || key === 'paste-end') isPasting = key === 'paste-start';
        else if (isPasting && !fitsInput(key, screen?.textInput?.())) continue;
        else if (key === 'ctrl-z' && process.platform !== 'win32') suspend();
        else if (key === 'ctrl-l') painter.forget();
        else screen?.press(key, terminalSize());
      }
      paint();
    }

    function close(error?: unknown): void {
      if (mode === 'closed') return;
      mode = 'closed';
      clearTimeout(pending);
      restoreTerminal();
      releaseWarnings();
      for (const [emitter, event, listener] of listeners) emitter.off(event, listener);
      if (error === undefined) resolve();
      else reject(error);
    }

    function endBy(signal: 'SIGTERM' | 'SIGHUP' | 'SIGINT'): void {
      // Ctrl-C in an editor reaches the whole job, but it is meant for the editor.
      if (signal === 'SIGINT' && mode === 'lent') return;
      close();
      process.exit(128 + constants.signals[signal]);
    }

    async function lend<Result>(work: () => Promise<Result>): Promise<Result> {
      mode = 'lent';
      restoreTerminal();
      try {
        return await work();
      } finally {
        if (mode === 'lent') mode = 'showing';
        resume();
      }
    }

    function redraw(): void {
      if (mode === 'showing')
        pending ??= setTimeout(paint, Math.max(0, paintedAt + REDRAW_EVERY_MS - performance.now()));
    }

    const listeners: [EventEmitter, string, (...values: string[]) => void][] = [
      [process.stdin, 'data', read],
      [process.stdin, 'end', () => endBy('SIGHUP')],
      [process.stdin, 'error', () => endBy('SIGHUP')],
      [process.stdout, 'resize', repaint],
      [process, 'SIGCONT', resume],
      [process, 'SIGTERM', () => endBy('SIGTERM')],
      [process, 'SIGHUP', () => endBy('SIGHUP')],
      [process, 'SIGINT', () => endBy('SIGINT')],
      [process, 'uncaughtException', close],
      [process, 'exit', () => close()],
    ];
    process.stdin.setEncoding('utf8');
    for (const [emitter, event, listener] of listeners) emitter.on(event, listener);
    try {
      takeTerminal();
      screen = start({ redraw, close, lend });
      paint();
    } catch (error) {
      close(error);
    }
  });
}
