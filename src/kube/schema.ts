// What the API server knows about a kind's fields, in a form small enough to bundle and to keep in a snapshot.

import { type Json, type JsonObject, own } from '../util/json.ts';
import builtIn from './builtin-schemas.generated.json' with { type: 'json' };
import type { FieldPath, Step } from './path.ts';
import type { KubeObject } from './resource.ts';

export interface SchemaNode {
  /** The definition that holds the rest. Keys beside it win. */
  readonly ref?: string;
  /** Absent where any value is allowed. */
  readonly type?: 'object' | 'array' | 'string' | 'integer' | 'number' | 'boolean' | 'quantity' | 'int-or-string';
  readonly format?: string;
  readonly fields?: Readonly<Record<string, SchemaNode>>;
  readonly required?: readonly string[];
  /** The values of a map. */
  readonly values?: SchemaNode;
  readonly items?: SchemaNode;
  /** Unknown fields are kept, not pruned. */
  readonly open?: true;
  readonly default?: Json;
  /** What values it may have, by OpenAPI's keys: `enum`, `minimum`, `pattern` and so on. */
  readonly limits?: JsonObject;
  /** Server-side apply: a map that is replaced whole. */
  readonly atomic?: true;
  /** Server-side apply: how a list merges. Absent means atomic. */
  readonly listType?: 'map' | 'set';
  readonly listKeys?: readonly string[];
  /** Strategic merge patch: `merge`, `retainKeys` or both, and the key that items merge by. */
  readonly patchStrategy?: string;
  readonly mergeKey?: string;
}

export interface SchemaSet {
  /** From "apps/v1/Deployment" or "v1/Service" to the name of its definition. */
  readonly kinds: Readonly<Record<string, string>>;
  readonly definitions: Readonly<Record<string, SchemaNode>>;
}

/** A place in a schema. */
export interface Schema {
  readonly node: SchemaNode;
  readonly set: SchemaSet;
  /** The places of its fields that have been asked for. */
  readonly resolved: Map<string, Schema>;
}

export const BUILT_IN_SCHEMAS = builtIn as SchemaSet;

type Kind = Pick<KubeObject, 'apiVersion' | 'kind'>;

export const schemaKey = ({ apiVersion, kind }: Kind): string => `${apiVersion}/${kind}`;

const places = new WeakMap<SchemaNode, Schema>();

/** The place that a node describes, with its definition looked up. */
export function placeOf(node: SchemaNode, set: SchemaSet): Schema {
  const known = places.get(node);
  if (known?.set === set) return known;
  const definition = node.ref ? own(set.definitions, node.ref) : undefined;
  const place = { node: { ...definition, ...node }, set, resolved: new Map() };
  places.set(node, place);
  return place;
}

/** The kind's schema in `set` alone. */
export function schemaIn(set: SchemaSet | undefined, kind: Kind): Schema | undefined {
  const name = own(set?.kinds, schemaKey(kind));
  const node = name === undefined ? undefined : own(set?.definitions, name);
  return set && node && placeOf(node, set);
}

/** The cluster's own schema for the kind, or else the bundled one. */
export const schemaFor = (kind: Kind, cluster?: SchemaSet): Schema | undefined =>
  schemaIn(cluster, kind) ?? schemaIn(BUILT_IN_SCHEMAS, kind);

export const itemSchema = (schema: Schema | undefined): Schema | undefined =>
  schema?.node.items && placeOf(schema.node.items, schema.set);

/** The place of a field that the schema names, as opposed to a map's value. */
export function fieldSchema(schema: Schema | undefined, key: string): Schema | undefined {
  if (!schema?.node.fields) return undefined;
  const known = schema.resolved.get(key);
  if (known) return known;
  const node = own(schema.node.fields, key);
  return node && schema.resolved.set(key, placeOf(node, schema.set)).get(key);
}

export function childSchema(schema: Schema | undefined, step: Step): Schema | undefined {
  if (typeof step !== 'string') return itemSchema(schema);
  return fieldSchema(schema, step) ?? (schema?.node.values && placeOf(schema.node.values, schema.set));
}

export const schemaAt = (schema: Schema | undefined, path: FieldPath): Schema | undefined =>
  path.reduce(childSchema, schema);

/** Whether the schema is known and has no room for this key. */
export const rejectsKey = (schema: Schema | undefined, key: string): boolean =>
  schema?.node.fields !== undefined && !schema.node.values && !schema.node.open && !fieldSchema(schema, key);
