// What is left of a value once Go has decoded it into its type and encoded it again.
import { isMasked } from '../../evidence/mask.ts';
import { entriesOf, isList, isObject, type Json, own } from '../../object/json.ts';
import { describePath, type FieldPath, type Step } from '../../object/path.ts';
import { formatQuantity, parseQuantity } from '../../object/quantity.ts';
import { mapFields, mapItems, withFields } from '../../object/rewrite.ts';
import { childSchema, itemSchema, rejectsKey, type Schema } from '../../object/schema.ts';
import { cachedBySchema } from '../values.ts';
import { isOmitted, zeroFields } from './go-fields.ts';

export interface Misfit {
  readonly problem: 'unknown' | 'wrong-type';
  readonly path: FieldPath;
  /** The unknown key is a field's name in another case. Argo CD's decoder accepts that, the API server's does not. */
  readonly miscased?: boolean;
}

const isInteger = (value: Json): boolean => Number.isInteger(value) || typeof value === 'bigint';

const withoutLineBreaks = (base64: string): string => base64.replace(/[\r\n]/g, '');

function isBase64(text: string): boolean {
  const bare = withoutLineBreaks(text);
  return bare.length % 4 === 0 && /^[A-Za-z\d+/]*={0,2}$/.test(bare);
}

function fits(value: Json, { node }: Schema): boolean {
  switch (node.type) {
    case undefined:
      return true;
    case 'object':
      return isObject(value);
    case 'array':
      return isList(value);
    case 'integer':
      return isInteger(value);
    case 'number':
      return typeof value === 'number' || typeof value === 'bigint';
    case 'quantity':
      return parseQuantity(value) !== undefined;
    case 'int-or-string':
      return typeof value === 'string' || isInteger(value);
    case 'string':
      return typeof value === 'string' && (node.format !== 'byte' || isBase64(value) || isMasked(value));
    case 'boolean':
      return typeof value === 'boolean';
  }
}

const isMiscased = (key: string, { node }: Schema): boolean =>
  Object.keys(node.fields ?? {}).some((name) => name.toLowerCase() === key.toLowerCase());

const NONE: readonly Misfit[] = [];

/** Every place where the value does not fit its schema. */
export const misfitsOf: (value: Json, schema: Schema | undefined) => readonly Misfit[] = cachedBySchema(
  (value: Json, schema): readonly Misfit[] => {
    if (!schema || value === null) return NONE;
    if (!fits(value, schema)) return [{ problem: 'wrong-type', path: [] }];
    if (typeof value !== 'object') return NONE;
    const found: Misfit[] = [];
    const lookAt = (step: Step, child: Json): void => {
      for (const each of misfitsOf(child, childSchema(schema, step)))
        found.push({ ...each, path: [step, ...each.path] });
    };
    if (isList(value)) for (const [index, item] of value.entries()) lookAt({ index }, item);
    for (const [key, child] of entriesOf(value)) {
      if (rejectsKey(schema, key)) found.push({ problem: 'unknown', path: [key], miscased: isMiscased(key, schema) });
      else lookAt(key, child);
    }
    return found.length > 0 ? found : NONE;
  },
);

export const describeMisfit = ({ problem, path }: Misfit): string =>
  `${describePath(path)} ${problem === 'unknown' ? 'is not in the schema' : 'has a value of the wrong type'}`;

/** The fields that the schema has no room for. */
export const unknownFields = (object: Json, schema: Schema | undefined): FieldPath[] =>
  misfitsOf(object, schema).flatMap(({ problem, path }) => (problem === 'unknown' ? [path] : []));

function scalarThroughGo(value: Json, { node }: Schema): Json {
  const quantity = node.type === 'quantity' ? parseQuantity(value ?? 0) : undefined;
  if (quantity) return formatQuantity(quantity);
  if (node.type === 'string' && value === null) return '';
  return node.format === 'byte' && typeof value === 'string' ? withoutLineBreaks(value) : value;
}

/** Unknown fields and most empty values go, quantities become canonical, and structs that are no pointers appear. */
export const throughGoType: (value: Json, schema: Schema | undefined) => Json = cachedBySchema(
  (value: Json, schema): Json => {
    if (!schema) return value;
    if (isList(value)) return mapItems(value, (item) => throughGoType(item, itemSchema(schema)));
    if (!isObject(value)) return scalarThroughGo(value, schema);
    const kept = mapFields(value, (child, key) => {
      if (rejectsKey(schema, key)) return undefined;
      if (!own(schema.node.fields, key)) return throughGoType(child, childSchema(schema, key));
      const encoded = child === null ? null : throughGoType(child, childSchema(schema, key));
      return isOmitted(schema, key, encoded) ? undefined : encoded;
    });
    const missing = zeroFields(schema).filter(([key]) => own(kept, key) === undefined);
    return withFields(
      kept,
      missing.map(([key, zero]) => [key, throughGoType(zero, childSchema(schema, key))]),
    );
  },
);
