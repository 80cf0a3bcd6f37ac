// Changing JSON without copying what stays the same, so that later steps can skip it by identity.
import { type Json, type JsonObject, own } from './json.ts';

/** A key is dropped where `change` gives undefined. */
export function mapFields(object: JsonObject, change: (value: Json, key: string) => Json | undefined): JsonObject {
  let changes: [string, Json | undefined][] | undefined;
  for (const key of Object.keys(object)) {
    const before = object[key];
    const after = before === undefined ? undefined : change(before, key);
    if (after === before) continue;
    changes ??= [];
    changes.push([key, after]);
  }
  return changes ? withFields(object, changes) : object;
}

/** An item is dropped where `change` gives undefined. */
export function mapItems(
  list: readonly Json[],
  change: (item: Json, index: number) => Json | undefined,
): readonly Json[] {
  const items = list.map(change);
  return items.every((item, index) => item === list[index]) ? list : items.filter((item) => item !== undefined);
}

/** `object` with some keys set, or removed where the value is undefined. */
export function withFields(object: JsonObject, changes: readonly (readonly [string, Json | undefined])[]): JsonObject {
  let copy: Record<string, Json | undefined> | undefined;
  for (const [key, value] of changes) {
    if (own(copy ?? object, key) === value) continue;
    copy ??= { ...object };
    if (value === undefined) delete copy[key];
    // An assignment to this one key would set the prototype.
    else if (key === '__proto__') copy = { ...copy, [key]: value };
    else copy[key] = value;
  }
  return copy ?? object;
}
