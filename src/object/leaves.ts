import { entriesOf, isList, isObject, type Json, type Scalar } from './json.ts';
import type { FieldPath } from './path.ts';

export interface Leaf {
  readonly path: FieldPath;
  readonly value: Scalar;
}

/** Every scalar in `value`, with list items by index. */
export function leavesOf(value: Json | undefined, path: FieldPath = []): Leaf[] {
  if (isList(value)) return value.flatMap((item, index) => leavesOf(item, [...path, { index }]));
  if (isObject(value)) return entriesOf(value).flatMap(([key, each]) => leavesOf(each, [...path, key]));
  return value === undefined ? [] : [{ path, value }];
}
