import type { SourceOptions } from '../sources/options.ts';

export interface UiOptions extends SourceOptions {
  readonly guided?: boolean;
  readonly chartDir?: string;
}
