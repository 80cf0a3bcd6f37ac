// Turns the API server's OpenAPI v3 documents into compact schemas.
import { dig, entriesOf, isEmptyValue, isObject, type Json, listAt, own, textAt } from '../util/json.ts';
import type { SchemaNode, SchemaSet } from './schema.ts';

const TYPES = ['object', 'array', 'string', 'integer', 'number', 'boolean'] as const;

const LIMIT = /^(enum|pattern|(min|max)(imum|Length|Items)|exclusive(Min|Max)imum)$/;

const definitionName = (reference: string): string =>
  reference.replace(/^#\/components\/schemas\//, '').replace(/^io\.k8s\.(api\.|apimachinery\.pkg\.(apis?|util)\.)/, '');

const textsAt = (node: Json, key: string): string[] | undefined => {
  const texts = listAt(node, key).filter((each) => typeof each === 'string');
  return texts.length > 0 ? texts : undefined;
};

function typeOf(node: Json): SchemaNode['type'] {
  if (dig(node, 'x-kubernetes-int-or-string') || dig(node, 'format') === 'int-or-string') return 'int-or-string';
  return TYPES.find((type) => type === dig(node, 'type'));
}

function compact(node: Json, fromGoTypes: boolean): SchemaNode {
  const reference = textAt(node, '$ref') ?? textAt(listAt(node, 'allOf')[0], '$ref');
  const child = (key: string): SchemaNode | undefined => {
    const value = dig(node, key);
    return isObject(value) ? compact(value, fromGoTypes) : undefined;
  };
  const properties = entriesOf(dig(node, 'properties'));
  const listType = dig(node, 'x-kubernetes-list-type');
  const fallback = dig(node, 'default');
  const limits = entriesOf(node).filter(([key]) => LIMIT.test(key));
  const whole: SchemaNode = {
    ref: reference && definitionName(reference),
    type: typeOf(node),
    format: dig(node, 'format') === 'byte' ? 'byte' : undefined,
    fields:
      properties.length > 0
        ? Object.fromEntries(properties.map(([key, each]) => [key, compact(each, fromGoTypes)]))
        : undefined,
    required: textsAt(node, 'required'),
    values: child('additionalProperties'),
    items: child('items'),
    open:
      dig(node, 'x-kubernetes-preserve-unknown-fields') || dig(node, 'additionalProperties') === true
        ? true
        : undefined,
    // For a Go type, an empty default only says that the field is no pointer.
    default: fromGoTypes && isEmptyValue(fallback) ? undefined : fallback,
    limits: limits.length > 0 ? Object.fromEntries(limits) : undefined,
    atomic: dig(node, 'x-kubernetes-map-type') === 'atomic' ? true : undefined,
    listType: listType === 'map' || listType === 'set' ? listType : undefined,
    listKeys: textsAt(node, 'x-kubernetes-list-map-keys'),
    patchStrategy: textAt(node, 'x-kubernetes-patch-strategy'),
    mergeKey: textAt(node, 'x-kubernetes-patch-merge-key'),
  };
  return Object.fromEntries(Object.entries(whole).filter(([, value]) => value !== undefined));
}

const GO_TYPE = /^io\.k8s\.(api|apimachinery|apiextensions-apiserver|kube-aggregator)\./;

export function schemasFromOpenApi(document: Json): SchemaSet {
  const schemas = entriesOf(dig(document, 'components', 'schemas'));
  const definitions = schemas.map(([name, node]): [string, SchemaNode] => [
    definitionName(name),
    definitionName(name) === 'resource.Quantity' ? { type: 'quantity' } : compact(node, GO_TYPE.test(name)),
  ]);
  const kinds = schemas.flatMap(([name, node]) =>
    listAt(node, 'x-kubernetes-group-version-kind').map((each): [string, string] => [
      ['group', 'version', 'kind'].flatMap((part) => textAt(each, part) || []).join('/'),
      definitionName(name),
    ]),
  );
  return { kinds: Object.fromEntries(kinds), definitions: Object.fromEntries(definitions) };
}

export const mergeSchemaSets = (sets: readonly SchemaSet[]): SchemaSet => ({
  kinds: Object.fromEntries(sets.flatMap((set) => Object.entries(set.kinds))),
  definitions: Object.fromEntries(sets.flatMap((set) => Object.entries(set.definitions))),
});

/** Only the kinds with these keys, and the definitions that they reach. */
export function selectSchemas(set: SchemaSet, keys: readonly string[]): SchemaSet {
  const wanted = new Set(keys);
  const kinds = Object.entries(set.kinds).filter(([key]) => wanted.has(key));
  const reached = new Map<string, SchemaNode>();
  const visit = (node: SchemaNode | undefined): void => {
    if (!node) return;
    const definition = node.ref === undefined || reached.has(node.ref) ? undefined : own(set.definitions, node.ref);
    if (node.ref !== undefined && definition) reached.set(node.ref, definition);
    for (const child of [definition, node.items, node.values, ...Object.values(node.fields ?? {})]) visit(child);
  };
  for (const [, ref] of kinds) visit({ ref });
  return { kinds: Object.fromEntries(kinds), definitions: Object.fromEntries(reached) };
}
