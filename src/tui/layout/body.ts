// Shares the rows between a view's fixed lines, its list and its text, and takes only what fits from each.
import { clamp, rule } from '../screen/frame.ts';
import { BLANK, type Line, line, selectable } from '../screen/line.ts';
import type { Place } from '../state/state.ts';
import type { Content, List } from '../views/content.ts';

export interface Body {
  readonly lines: readonly Line[];
  /** The user's place, corrected for what the view holds now. */
  readonly place: Place;
  /** The ids of the rows on the screen. */
  readonly visible: readonly string[];
  readonly listRows: number;
  readonly textRows: number;
  /** How much of the text is out of sight. */
  readonly remark: string;
}

function listPart({ ids, index, heading, row, spare }: List, place: Place, room: number, width: number) {
  const overhead = heading ? 2 : 1;
  // The text gets more than its share on a tall screen, and less on a very short one.
  const reserved = Math.min(Math.max(spare, Math.floor(room / 5)), Math.max(0, room - overhead - 3));
  const height = clamp(room - overhead - reserved, 1, ids.length);
  const first = clamp(index - clamp(place.row, 0, height - 1), 0, ids.length - height);
  const visible = ids.slice(first, first + height);
  const lines = [
    ...(heading ? [line('  ', heading)] : []),
    ...visible.map((_, offset) => selectable(row(first + offset), first + offset === index, width)),
    rule(width, ids.length > height ? `${index + 1} of ${ids.length}` : ''),
  ];
  return { lines, visible, place: { ...place, selected: ids[index], index, row: index - first } };
}

export function bodyOf({ top = [], list, text }: Content, place: Place, height: number, width: number): Body {
  const fixed = [...top, BLANK].slice(0, Math.max(0, height - 5));
  const listed = list && listPart(list, place, height - fixed.length, width);
  const above = [...fixed, ...(listed?.lines ?? [])];
  const textRows = Math.max(0, height - above.length);
  const scroll = clamp(place.scroll, 0, text.length - textRows);
  const below = text.length - scroll - textRows;
  const remarks = [scroll > 0 && `${scroll} above`, below > 0 && `${below} more below`].filter(Boolean);
  return {
    lines: [...above, ...text.slice(scroll, scroll + textRows)].slice(0, height),
    place: { ...(listed?.place ?? place), scroll },
    visible: listed?.visible ?? [],
    listRows: listed?.visible.length ?? 0,
    textRows,
    remark: remarks.length > 0 ? `${remarks.join(', ')}${list ? ' (J, K)' : ''}` : '',
  };
}
