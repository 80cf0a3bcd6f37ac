import { entriesOf, isList, isObject, type Json, type JsonObject, keysOf, own, textAt } from '../../object/json.ts';
import type { KubeObject } from '../../object/resource.ts';
import { mapFields, mapItems, withFields } from '../../object/rewrite.ts';
import { childSchema, itemSchema, type Schema } from '../../object/schema.ts';
import { goTypeName, hasGoType } from '../built-in.ts';
import { asObject, cachedBySchema } from '../values.ts';
import { throughGoType } from './decode.ts';
import { DEFAULTS } from './default-table.ts';
import { zeroFields } from './go-fields.ts';

const isUnset = (value: Json | undefined, key: string): boolean =>
  value === undefined || value === null || (key === 'targetPort' && !value);

function filled(object: JsonObject, defaults: JsonObject): JsonObject {
  const changes = entriesOf(defaults).map(([key, fallback]): [string, Json | undefined] => {
    const value = own(object, key);
    if (isObject(fallback))
      return [key, isUnset(value, key) || isObject(value) ? filled(asObject(value), fallback) : value];
    return [key, isUnset(value, key) ? fallback : value];
  });
  return withFields(object, changes);
}

const published = new WeakMap<object, [string, Json][]>();

/** The defaults in the schema itself, for the keys that the object lacks. */
function withPublishedDefaults(object: JsonObject, { node: { fields } }: Schema): JsonObject {
  if (!fields) return object;
  const defaults =
    published.get(fields) ??
    Object.entries(fields).flatMap(([key, node]): [string, Json][] =>
      node.default === undefined ? [] : [[key, node.default]],
    );
  published.set(fields, defaults);
  return withFields(
    object,
    defaults.filter(([key]) => (own(object, key) ?? null) === null),
  );
}

const customDefaults: (value: Json, schema: Schema | undefined) => Json = cachedBySchema(
  (value: Json, schema): Json => {
    if (schema && isList(value)) return mapItems(value, (item) => customDefaults(item, itemSchema(schema)));
    if (!schema || !isObject(value)) return value;
    return mapFields(withPublishedDefaults(value, schema), (child, key) =>
      customDefaults(child, childSchema(schema, key)),
    );
  },
);

const goDefaults: (value: Json, schema: Schema | undefined) => Json = cachedBySchema((value: Json, schema): Json => {
  if (typeof value !== 'object') return value;
  if (schema && isList(value)) {
    const items = mapItems(value, (item) => goDefaults(item, itemSchema(schema)));
    // Argo CD adds defaults as a patch, which holds a list without a merge key whole, as Go encodes it.
    return items === value || schema.node.mergeKey ? items : throughGoType(items, schema);
  }
  if (!schema?.node.fields || !isObject(value)) return value;
  const defaults = own(DEFAULTS, goTypeName(schema) || (textAt(value, 'kind') ?? '')) ?? {};
  const object = filled(
    withPublishedDefaults(value, schema),
    typeof defaults === 'function' ? defaults(value) : defaults,
  );
  const inAbsentStructs = zeroFields(schema).flatMap(([key, zero]): [string, Json][] => {
    const struct = own(object, key) === undefined ? goDefaults(zero, childSchema(schema, key)) : undefined;
    return struct && keysOf(struct).length > 0 ? [[key, struct]] : [];
  });
  return withFields(
    mapFields(object, (child, key) => goDefaults(child, childSchema(schema, key))),
    inAbsentStructs,
  );
});

/** The object with the defaults that the API server fills in, and nothing taken away. */
export const withDefaults = (object: KubeObject, schema: Schema | undefined): KubeObject =>
  (hasGoType(object) ? goDefaults : customDefaults)(object, schema) as KubeObject;
