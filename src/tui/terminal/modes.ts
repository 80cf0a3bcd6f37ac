import { writeSync } from 'node:fs';
import type { Size } from '../screen/frame.ts';

// The alternate screen, no cursor, no wrapping and marked pastes; and the reverse.
const ENTER = '\u001b[?1049h\u001b[?25l\u001b[?7l\u001b[?2004h\u001b[2J';
const LEAVE = '\u001b[0m\u001b[?2004l\u001b[?7h\u001b[?25h\u001b[?1049l';

export const hasTerminal = (): boolean =>
  Boolean(process.stdin.isTTY && process.stdout.isTTY) && process.env.TERM !== 'dumb';

export const terminalSize = (): Size => ({ columns: process.stdout.columns || 80, rows: process.stdout.rows || 24 });

export function takeTerminal(): void {
  // Node skips a change to the mode that it believes is set, but a shell resets it while the program is stopped.
  process.stdin.setRawMode(false).setRawMode(true).resume();
  process.stdout.write(ENTER);
}

export function restoreTerminal(): void {
  try {
    writeSync(process.stdout.fd, LEAVE);
    process.stdin.setRawMode(false);
  } catch {
    // The terminal has hung up, so there is nothing to restore.
  }
  process.stdin.pause();
}

/** The terminal shows the whole change at once, where it can. */
export function writeFrame(changes: string): void {
  if (changes) process.stdout.write(`\u001b[?2026h${changes}\u001b[?2026l`);
}

/** Node would print its warnings over the screen. The function that this gives prints them, and lets later ones by. */
export function holdWarnings(): () => void {
  const printers = process.listeners('warning');
  const held = new Map<string, Error>();
  const hold = (warning: Error): unknown => held.set(warning.message, warning);
  process.removeAllListeners('warning').on('warning', hold);
  return () => {
    process.off('warning', hold);
    for (const printer of printers) process.on('warning', printer);
    for (const warning of held.values()) process.emit('warning', warning);
  };
}
