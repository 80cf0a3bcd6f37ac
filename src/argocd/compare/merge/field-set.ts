// Sets of fields as server-side apply counts them. A member is its FieldsV1 names (`f:spec`, `k:{"name":"api"}`), joined.

import type { FieldPath } from '../../../kube/path.ts';
import { mapFields, mapItems } from '../../../kube/rewrite.ts';
import { childSchema, fieldSchema, itemSchema, type Schema } from '../../../kube/schema.ts';
import {
  equal,
  fieldOf,
  fingerprint,
  isList,
  isObject,
  type Json,
  type JsonObject,
  keysOf,
  own,
} from '../../../util/json.ts';
import { oncePer } from '../../../util/once-per.ts';
import { asObject } from '../values.ts';

export type FieldSet = ReadonlySet<string>;

const SEPARATOR = '\0';

export const below = (member: string, name: string): string => `${member}${SEPARATOR}${name}`;

export const namesIn = (member: string): string[] => member.split(SEPARATOR).slice(1);

export function hasAll(set: FieldSet, members: FieldSet): boolean {
  for (const member of members) if (!set.has(member)) return false;
  return true;
}

export function union(...sets: FieldSet[]): FieldSet {
  const [first = new Set<string>(), ...others] = sets.filter(({ size }) => size > 0);
  if (others.every((set) => hasAll(first, set))) return first;
  const all = new Set(first);
  for (const set of others) for (const member of set) all.add(member);
  return all;
}

export function filtered(set: FieldSet, keep: (member: string) => boolean): FieldSet {
  const kept = [...set].filter(keep);
  return kept.length === set.size ? set : new Set(kept);
}

export function minus(set: FieldSet, others: FieldSet): FieldSet {
  let rest: Set<string> | undefined;
  for (const member of others) {
    if (!set.has(member)) continue;
    rest ??= new Set(set);
    rest.delete(member);
  }
  return rest ?? set;
}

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

const sortedKeys = oncePer(({ node }: Schema) => node.listKeys?.toSorted() ?? []);

export function itemName(item: Json, list: Schema | undefined): string {
  if (list?.node.listType === 'set') return `v:${fingerprint(item)}`;
  let fields = '';
  for (const key of list ? sortedKeys(list) : []) {
    const value = fieldOf(item, key) ?? childSchema(itemSchema(list), key)?.node.default;
    if (value !== undefined) fields += `${fields && ','}${JSON.stringify(key)}:${fingerprint(value)}`;
  }
  return `k:{${fields}}`;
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
  return keysOf(value).map((key) => ({
    name: `f:${key}`,
    step: key,
    value: fieldOf(value, key) ?? null,
    schema: childSchema(schema, key),
  }));
}

/** A field of a struct that has parts is only the way to them. Anything else is a member by itself. */
export function isMember({ step, value, schema }: Omit<Part, 'name'>, parent: Schema | undefined): boolean {
  const isStructField = typeof step === 'string' && fieldSchema(parent, step) !== undefined;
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

type Visit = (member: string, from: Json | undefined, to: Json | undefined, place: Schema | undefined) => void;

const isMergeable = (value: Json, schema: Schema | undefined): boolean => value === null || isGranular(value, schema);

export function changesBetween(before: JsonObject, after: JsonObject, schema: Schema | undefined): Changes {
  const changes = { added: new Set<string>(), modified: new Set<string>(), removed: new Set<string>() };
  const visitItems: Visit = (member, from, to, place) => {
    const earlier = new Map(partsOf(from, place).map((part) => [part.name, part]));
    for (const part of partsOf(to, place)) {
      visit(below(member, part.name), earlier.get(part.name)?.value, part.value, part.schema);
      earlier.delete(part.name);
    }
    for (const part of earlier.values()) visit(below(member, part.name), part.value, undefined, part.schema);
  };
  const visitFields = (member: string, from: JsonObject, to: JsonObject, place: Schema | undefined): void => {
    for (const key in to) {
      const was = own(from, key);
      if (was !== to[key]) visit(below(member, `f:${key}`), was, to[key], childSchema(place, key));
    }
    for (const key in from)
      if (!Object.hasOwn(to, key)) visit(below(member, `f:${key}`), from[key], undefined, childSchema(place, key));
  };
  const visit: Visit = (member, from, to, place) => {
    if (from === to) return;
    if (from === undefined) changes.added.add(member);
    else if (to === undefined) changes.removed.add(member);
    else if (!(isMergeable(from, place) && isMergeable(to, place)) && !equal(from, to)) changes.modified.add(member);
    if (isList(from) || isList(to)) visitItems(member, from, to, place);
    else if (isGranular(from, place) || isGranular(to, place)) visitFields(member, asObject(from), asObject(to), place);
  };
  visit('', before, after, schema);
  return changes;
}

/** The object without the members. A parent that they leave empty stays so, or becomes null. */
export function withoutMembers<Root extends JsonObject>(
  root: Root,
  set: FieldSet,
  schema: Schema | undefined,
  emptied: 'stays' | 'null' = 'stays',
): Root {
  if (set.size === 0) return root;
  const ancestors = ancestorsOf(set);
  const visit = (member: string, value: Json, place: Schema | undefined): Json | undefined => {
    if (set.has(member)) return undefined;
    if ((member && !ancestors.has(member)) || !isGranular(value, place)) return value;
    const rest = isList(value)
      ? mapItems(value, (item) => visit(below(member, itemName(item, place)), item, itemSchema(place)))
      : mapFields(value as JsonObject, (child, key) =>
          visit(below(member, `f:${key}`), child, childSchema(place, key)),
        );
    return emptied === 'null' && Object.keys(rest).length === 0 ? null : rest;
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
