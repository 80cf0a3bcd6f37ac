// Ink lays out and writes a whole screen for every change, which costs a slow link and a held key dearly.
// So it is given only the rows that it has not drawn lately, and only the rows that changed are written.
import type { Size } from '../screen/frame.ts';
import { type Line, loadCellWidths, textOf } from '../screen/line.ts';
import { wantsColour } from '../screen/theme.ts';

const REMEMBERED_ROWS = 1000;

type RenderRows = (lines: readonly Line[], columns: number) => string[];

export interface Painter {
  /** What to write so that the screen shows `lines`. */
  readonly paint: (lines: readonly Line[], size: Size) => string;
  /** The screen no longer holds what was painted. */
  readonly forget: () => void;
}

const identityOf = (spans: Line): string => spans.map(({ tone, text }) => `${tone}\n${text}`).join('\n');

function painterOf(render: RenderRows): Painter {
  const rendered = new Map<string, string>();
  let onScreen: readonly string[] = [];
  return {
    forget: () => {
      onScreen = [];
    },
    paint(lines, { columns, rows }) {
      if (rendered.size > REMEMBERED_ROWS) rendered.clear();
      const visible = Array.from({ length: rows }, (_, row) => lines[row] ?? []);
      const identities = visible.map(identityOf);
      const unseen = [...new Map(identities.map((each, row) => [each, visible[row] ?? []]))].filter(
        ([identity]) => !rendered.has(identity),
      );
      const fresh =
        unseen.length > 0
          ? render(
              unseen.map(([, spans]) => spans),
              columns,
            )
          : [];
      for (const [position, [identity]] of unseen.entries()) rendered.set(identity, fresh[position] ?? '');
      const next = identities.map((identity) => rendered.get(identity) ?? '');
      const changes = next.map((text, row) => (text === onScreen[row] ? '' : `\u001b[${row + 1}H\u001b[2K${text}`));
      onScreen = next;
      return changes.join('');
    },
  };
}

/** For the first frames, which do not wait for Ink to load. */
export const plainPainter = (): Painter => painterOf((lines) => lines.map(textOf));

export async function inkPainter(): Promise<Painter> {
  const colour = wantsColour(process.env);
  const { FORCE_COLOR } = process.env;
  // As it loads, Ink turns off all styles where CI is set, bold and inverse too. Here the theme decides.
  process.env.FORCE_COLOR = '1';
  try {
    const [{ renderRows }] = await Promise.all([import('./rows.tsx'), loadCellWidths()]);
    return painterOf((lines, columns) => renderRows(lines, columns, colour));
  } finally {
    if (FORCE_COLOR === undefined) delete process.env.FORCE_COLOR;
    else process.env.FORCE_COLOR = FORCE_COLOR;
  }
}
