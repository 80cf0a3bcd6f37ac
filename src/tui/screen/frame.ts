import { BLANK, clipped, faint, type Line, line, padded } from './line.ts';

export interface Size {
  readonly columns: number;
  readonly rows: number;
}

export interface Page {
  readonly header: readonly Line[];
  readonly body: readonly Line[];
  readonly footer: readonly Line[];
  /** How many lines of the body are above the screen. */
  readonly scroll?: number;
}

/** The cells that a view may use: the frame keeps one free on each side. */
export const contentWidth = ({ columns }: Size): number => Math.max(1, columns - 2);

/** Sentences are hard to read on a wide terminal, so they wrap sooner. */
export const readingWidth = (size: Size): number => Math.min(contentWidth(size), 118);

/** The rows between the header and the rule above the footer. */
export const bodyHeight = ({ header, footer }: Pick<Page, 'header' | 'footer'>, { rows }: Size): number =>
  Math.max(1, rows - header.length - footer.length - 1);

export const clamp = (value: number, least: number, most: number): number => Math.max(least, Math.min(most, value));

/** The nearest scroll position at which the body fills the screen. */
export const clampScroll = (page: Page, size: Size): number =>
  clamp(page.scroll ?? 0, 0, page.body.length - bodyHeight(page, size));

/** The scroll position nearest to `scroll` that shows lines `first` to `last`, or at least `first`. */
export const scrollToShow = (scroll: number, height: number, first: number, last = first): number =>
  Math.max(0, Math.min(first, Math.max(scroll, last - height + 1)));

/** A horizontal rule, with a remark near its end. */
export function rule(width: number, remark = ''): Line {
  const label = remark && ` ${remark} ──`;
  return faint(padded(faint('─'.repeat(Math.max(0, width - label.length)) + label), width));
}

/** Exactly the lines of the screen. `remark` replaces the count of lines that are out of sight. */
export function frame(page: Page, size: Size, remark?: string): Line[] {
  const width = contentWidth(size);
  const height = bodyHeight(page, size);
  const above = clampScroll(page, size);
  const below = page.body.length - above - height;
  const hidden = [above > 0 && `${above} above`, below > 0 && `${below} more below`].filter(Boolean).join(', ');
  const body = Array.from({ length: height }, (_, row) => page.body[above + row] ?? BLANK);
  return [...page.header, ...body, rule(width, remark ?? hidden), ...page.footer]
    .slice(0, size.rows)
    .map((row) => (row.length === 0 ? row : line(' ', clipped(row, width))));
}
