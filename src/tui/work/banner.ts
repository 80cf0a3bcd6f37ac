import type { Tone } from '../screen/theme.ts';

/** What a watch of an app has to say, at the top of the screen. */
export interface Banner {
  readonly app: string;
  readonly label: string;
  readonly text: string;
  readonly tone: Tone;
  /** It is shown on the screens of other apps too. */
  readonly everywhere?: boolean;
}
