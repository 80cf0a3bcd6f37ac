import type { Origin } from '../../sources/source.ts';
import { bodyHeight, frame, type Size } from '../screen/frame.ts';
import type { Line } from '../screen/line.ts';
import type { Content, Model } from '../views/content.ts';
import { contentOf } from '../views/view.ts';
import { type Body, bodyOf } from './body.ts';
import { footerLines } from './footer.ts';
import { headerLines, isRecording } from './header.ts';

export interface Layout {
  readonly content: Content;
  readonly body: Body;
  /** The whole screen. */
  readonly lines: readonly Line[];
}

export function layoutOf(model: Model, origin: Origin, size: Size, now: number): Layout {
  const content = contentOf(model);
  const header = headerLines(model, content, origin, now);
  const footer = footerLines(model.state, content, isRecording(origin), model.width);
  const body = bodyOf(content, model.state.place, bodyHeight({ header, footer }, size), model.width);
  return { content, body, lines: frame({ header, body: body.lines, footer }, size, body.remark) };
}
