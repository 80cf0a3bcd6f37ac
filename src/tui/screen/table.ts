import { abridged, faint, joined, type Line, type Part, padded, widthOf } from './line.ts';

export interface Column<Item> {
  readonly title: string;
  readonly cell: (item: Item) => Part;
  /** Its width where there is room. Without it, the column takes what the others leave. */
  readonly width?: number;
  /** It is narrower than this only where no column has any to spare. */
  readonly least?: number;
  readonly align?: 'right';
  /** Names and paths differ at their end, so a cell that is too long loses its middle. */
  readonly keepsEnd?: boolean;
}

export const widestOf = <Item>(items: readonly Item[], textOf: (item: Item) => Part): number =>
  items.reduce((widest, item) => Math.max(widest, widthOf(textOf(item))), 0);

/** Columns that fit in `width`: the one with the most to spare gives way first. */
export function table<Item>(
  columns: readonly Column<Item>[],
  width: number,
): { heading: Line; row: (item: Item) => Line } {
  const room = Math.max(0, width - 2 * (columns.length - 1));
  const sizes = columns.map(({ title, width: wanted, least }) => ({
    now: Math.min(room, Math.max(title.length, wanted ?? least ?? 0)),
    least: least ?? wanted ?? 0,
  }));
  let left = room - sizes.reduce((sum, { now }) => sum + now, 0);
  for (; left < 0; left++) {
    const loosest = sizes.reduce((most, each) => (each.now - each.least > most.now - most.least ? each : most));
    const widest = sizes.reduce((most, each) => (each.now > most.now ? each : most));
    (loosest.now > loosest.least ? loosest : widest).now--;
  }
  const cells = (partOf: (column: Column<Item>) => Part): Line =>
    joined(
      columns.map((column, position) => {
        const extra = column.width === undefined ? Math.max(0, left) : 0;
        const size = (sizes[position]?.now ?? 0) + extra;
        return padded(column.keepsEnd ? abridged(partOf(column), size) : partOf(column), size, column.align);
      }),
      '  ',
    );
  return { heading: cells(({ title }) => faint(title)), row: (item) => cells(({ cell }) => cell(item)) };
}
