/** What a piece of text is for. Meaning never rests on colour alone: a word or a mark goes with it. */
export type Tone = 'plain' | 'strong' | 'faint' | 'accent' | 'good' | 'warn' | 'bad' | 'changed' | 'selected';

export interface Look {
  readonly color?: 'cyan' | 'green' | 'yellow' | 'red';
  readonly bold?: boolean;
  readonly dimColor?: boolean;
  readonly underline?: boolean;
  readonly inverse?: boolean;
}

// Only the terminal's own palette and no backgrounds, so that it reads on light and dark themes.
const LOOKS: Record<Tone, Look> = {
  plain: {},
  strong: { bold: true },
  faint: { dimColor: true },
  accent: { color: 'cyan' },
  good: { color: 'green' },
  warn: { color: 'yellow' },
  bad: { color: 'red' },
  changed: { color: 'yellow', bold: true, underline: true },
  selected: { inverse: true },
};

export const wantsColour = (env: NodeJS.ProcessEnv): boolean => !env.NO_COLOR && env.FORCE_COLOR !== '0';

export const lookOf = (tone: Tone, colour: boolean): Look =>
  colour ? LOOKS[tone] : { ...LOOKS[tone], color: undefined };
