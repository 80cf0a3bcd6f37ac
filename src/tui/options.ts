import type { SourceOptions } from '../sources/options.ts';

export interface UiOptions extends Omit<SourceOptions, 'repo'> {
  readonly guided?: boolean;
  readonly repo?: readonly string[];
  readonly chartDir?: string;
}
