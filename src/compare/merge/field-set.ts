// Sets of fields as server-side apply counts them. A member is its FieldsV1 names (`f:spec`, `k:{"name":"api"}`), joined.
import {
  dig,
  entriesOf,
  equal,
  fingerprint,
  isList,
  isObject,
  type Json,
  type JsonObject,
  own,
} from '../../object/json.ts';
import type { FieldPath } from '../../object/path.ts';
import { mapFields, mapItems } from '../../object/rewrite.ts';
import { childSchema, itemSchema, type Schema } from '../../object/schema.ts';

export type FieldSet = ReadonlySet<string>;

const SEPARATOR = '\0';

export const below = (member: string, name: string): string => `${member}${SEPARATOR}${name}`;

export const namesIn = (member: string): string[] => member.split(SEPARATOR).slice(1);

export function union(...sets: FieldSet[]): FieldSet {
  const [first = new Set<string>(), ...others] = sets.filter(({ size }) => size > 0);
  if (others.length === 0) return first;
  const all = new Set(first);
  for (const set of others) for (const member of set) all.add(member);
  return all;
}

export function filtered(set: FieldSet, keep: (member: string) => boolean): FieldSet {
  const kept = [...set].filter(keep);
  return kept.length === set.size ? set : new Set(kept);
}

export const minus = (set: FieldSet, others: FieldSet): FieldSet =>
  others.size === 0 ? set : filtered(set, (member) => !others.has(member));

/** All that lies above a member. */
export function ancestorsOf(set: FieldSet): FieldSet {
  const ancestors = new Set<string>();
  for (const member of set) {
    for (let end = member.lastIndexOf(SEPARATOR); end > 0; end = member.lastIndexOf(SEPARATOR, end - 1)) {
      if (ancestors.size === ancestors.add(member.slice(0, end)).size) break;
    }
  }
  return ancestors;
}

/** Whether the parts of the value can have owners of their own. */
export const isGranular = (value: Json | undefined, schema: Schema | undefined): boolean =>
  isList(value) ? schema?.node.listType !== undefined : isObject(value) && !schema?.node.atomic;

export function itemName(item: Json, list: Schema | undefined): string {
  if (list?.node.listType === 'set') return `v:${fingerprint(item)}`;
  const keys = (list?.node.listKeys ?? []).map((key) => [
    key,
    dig(item, key) ?? childSchema(itemSchema(list), key)?.node.default,
  ]);
  return `k:${fingerprint(Object.fromEntries(keys))}`;
}

interface Part {
  readonly name: string;
  readonly step: FieldPath[number];
  readonly value: Json;
  readonly schema: Schema | undefined;
}

export function partsOf(value: Json | undefined, schema: Schema | undefined): Part[] {
  if (!isGranular(value, schema)) return [];
  if (isList(value)) {
    const items = itemSchema(schema);
    return value.map((item, index) => ({ name: itemName(item, schema), step: { index }, value: item, schema: items }));
  }
  return entriesOf(value).map(([key, child]) => ({
    name: `f:${key}`,
    step: key,
    value: child,
    schema: childSchema(schema, key),
  }));
}

/** A field of a struct that has parts is only the way to them. Anything else is a member by itself. */
export function isMember({ step, value, schema }: Omit<Part, 'name'>, parent: Schema | undefined): boolean {
  const isStructField = typeof step === 'string' && own(parent?.node.fields, step) !== undefined;
  return !isStructField || !isGranular(value, schema) || (isObject(value) && Object.keys(value).length === 0);
}

/** What a manager owns by applying the object. */
export function declaredFields(object: JsonObject, schema: Schema | undefined): FieldSet {
  const set = new Set<string>();
  const visit = (member: string, value: Json, place: Schema | undefined): void => {
    for (const part of partsOf(value, place)) {
      const child = below(member, part.name);
      if (isMember(part, place)) set.add(child);
      visit(child, part.value, part.schema);
    }
  };
  visit('', object, schema);
  return set;
}

export interface Changes {
  readonly added: FieldSet;
  readonly modified: FieldSet;
  readonly removed: FieldSet;
}

export function changesBetween(before: JsonObject, after: JsonObject, schema: Schema | undefined): Changes {
  const [added, modified, removed] = [new Set<string>(), new Set<string>(), new Set<string>()];
  const visit = (member: string, from: Json | undefined, to: Json | undefined, place: Schema | undefined): void => {
    if (from === to) return;
    if (from === undefined) added.add(member);
    else if (to === undefined) removed.add(member);
    else if (![from, to].every((side) => side === null || isGranular(side, place)) && !equal(from, to))
      modified.add(member);
    const earlier = new Map(partsOf(from, place).map((part) => [part.name, part]));
    for (const part of partsOf(to, place)) {
      const was = earlier.get(part.name)?.value;
      if (was !== part.value) visit(below(member, part.name), was, part.value, part.schema);
      earlier.delete(part.name);
    }
    for (const part of earlier.values()) visit(below(member, part.name), part.value, undefined, part.schema);
  };
  visit('', before, after, schema);
  return { added, modified, removed };
}

/** The object without the members. A parent that they leave empty stays. */
export function withoutMembers<Root extends JsonObject>(root: Root, set: FieldSet, schema: Schema | undefined): Root {
  if (set.size === 0) return root;
  const ancestors = ancestorsOf(set);
  const visit = (member: string, value: Json, place: Schema | undefined): Json | undefined => {
    if (set.has(member)) return undefined;
    if ((member && !ancestors.has(member)) || !isGranular(value, place)) return value;
    if (isList(value))
      return mapItems(value, (item) => visit(below(member, itemName(item, place)), item, itemSchema(place)));
    return mapFields(value as JsonObject, (child, key) =>
      visit(below(member, `f:${key}`), child, childSchema(place, key)),
    );
  };
  return visit('', root, schema) as Root;
}

/** Where the members are in the object. */
export function pathsOfMembers(root: JsonObject, set: FieldSet, schema: Schema | undefined): FieldPath[] {
  const ancestors = ancestorsOf(set);
  const visit = (parent: string, value: Json, place: Schema | undefined): FieldPath[] =>
    partsOf(value, place).flatMap((part) => {
      const member = below(parent, part.name);
      if (set.has(member)) return [[part.step]];
      return ancestors.has(member) ? visit(member, part.value, part.schema).map((path) => [part.step, ...path]) : [];
    });
  return set.size === 0 ? [] : visit('', root, schema);
}
