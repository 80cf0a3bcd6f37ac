// What the API server knows about a kind's fields, in a form small enough to bundle and to keep in a snapshot.
import builtIn from './builtin-schemas.generated.json' with { type: 'json' };
import { type Json, own } from './json.ts';
import { type FieldPath, isItemStep, type Step } from './path.ts';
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
}

export const BUILT_IN_SCHEMAS = builtIn as SchemaSet;

type Kind = Pick<KubeObject, 'apiVersion' | 'kind'>;

export const schemaKey = ({ apiVersion, kind }: Kind): string => `${apiVersion}/${kind}`;

const resolvedNodes = new WeakMap<SchemaNode, Schema>();

function resolve(node: SchemaNode | undefined, set: SchemaSet): Schema | undefined {
  if (!node?.ref) return node && { node, set };
  const known = resolvedNodes.get(node);
  if (known?.set === set) return known;
  const resolved = { node: { ...own(set.definitions, node.ref), ...node }, set };
  resolvedNodes.set(node, resolved);
  return resolved;
}

/** The kind's schema in `set` alone. */
export function schemaIn(set: SchemaSet | undefined, kind: Kind): Schema | undefined {
  const name = own(set?.kinds, schemaKey(kind));
  return set && name !== undefined ? resolve(own(set.definitions, name), set) : undefined;
}

/** The cluster's own schema for the kind, or else the bundled one. */
export const schemaFor = (kind: Kind, cluster?: SchemaSet): Schema | undefined =>
  schemaIn(cluster, kind) ?? schemaIn(BUILT_IN_SCHEMAS, kind);

export function childSchema(schema: Schema | undefined, step: Step): Schema | undefined {
  if (!schema) return undefined;
  const { items, fields, values } = schema.node;
  return resolve(isItemStep(step) ? items : (own(fields, step) ?? values), schema.set);
}

export const itemSchema = (schema: Schema | undefined): Schema | undefined => childSchema(schema, { index: 0 });

export const schemaAt = (schema: Schema | undefined, path: FieldPath): Schema | undefined =>
  path.reduce(childSchema, schema);

/** Whether the schema is known and has no room for this key. */
export function rejectsKey(schema: Schema | undefined, key: string): boolean {
  const { fields, values, open } = schema?.node ?? {};
  return fields !== undefined && !values && !open && !Object.hasOwn(fields, key);
}
