// Small steps that all parts of the model take.

import { isList, isObject, type Json, type JsonObject, own } from '../object/json.ts';
import { mapFields, mapItems, withFields } from '../object/rewrite.ts';
import type { Schema, SchemaNode } from '../object/schema.ts';

export function without<Value extends JsonObject>(object: Value, ...[key, ...rest]: string[]): Value {
  const child = key === undefined ? undefined : own(object, key);
  if (key === undefined || child === undefined || (rest.length > 0 && !isObject(child))) return object;
  return withFields(object, [[key, rest.length > 0 ? without(asObject(child), ...rest) : undefined]]) as Value;
}

/** `value` with only the keys that `shape` has. Items pair by position, and those past the end stay whole. */
export function cutDownTo(shape: Json | undefined, value: Json): Json {
  if (shape === value) return value;
  if (isList(shape) && isList(value)) return mapItems(value, (item, index) => cutDownTo(shape[index], item));
  if (!isObject(shape) || !isObject(value)) return value;
  return mapFields(value, (child, key) => (own(shape, key) === undefined ? undefined : cutDownTo(shape[key], child)));
}

export const asObject = (value: Json | undefined): JsonObject => (isObject(value) ? value : {});

export const asList = (value: Json | undefined): readonly Json[] => (isList(value) ? value : []);

/** Checking a fix runs the model many times on objects that share most of their parts. */
export function cachedBySchema<Value extends Json, Result>(
  compute: (value: Value, schema: Schema | undefined) => Result,
): (value: Value, schema: Schema | undefined) => Result {
  const results = new WeakMap<object, { node: SchemaNode | undefined; result: Result }>();
  return (value, schema) => {
    // A map of scalars is quicker to walk than to look up.
    if (typeof value !== 'object' || value === null || !(schema?.node.fields ?? schema?.node.items))
      return compute(value, schema);
    const known = results.get(value);
    if (known && known.node === schema?.node) return known.result;
    const result = compute(value, schema);
    results.set(value, { node: schema?.node, result });
    return result;
  };
}

/** Argo CD or the API server would refuse the input. The message is a clause that says why. */
export class Refusal extends Error {}
