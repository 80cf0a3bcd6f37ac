// What Argo CD does to each side before it compares them.
import { TRACKING_ID } from '../../evidence/application.ts';
import { withValueAt } from '../../kube/path.ts';
import { annotationOf, type KubeObject, labelOf } from '../../kube/resource.ts';
import { mapFields, withKey } from '../../kube/rewrite.ts';
import { fingerprint, isList, isObject, type Json, type JsonObject, keysOf, listAt, textAt } from '../../util/json.ts';
import { isBuiltIn } from './built-in.ts';
import type { ComparisonConfig } from './config.ts';
import { hiddenByManagers, type JqContext, withoutIgnored } from './ignore.ts';
import { withKnownTypes } from './known-types.ts';
import { type FieldSet, withoutMembers } from './merge/field-set.ts';
import type { ModelContext, Pair } from './model.ts';
import { keepingNullTimestamps } from './null-timestamp.ts';
import { cachedBySchema } from './schema-cache.ts';
import { withSecretData } from './secret.ts';
import { misfitsOf, throughGoType } from './server/decode.ts';
import { asObject, cutDownTo, without } from './values.ts';

/** An object that still has the label of label tracking counts as tracked by annotation. */
function withMigratedTracking(
  { target, live }: Pair,
  { formerTrackingLabel: label, behaviour }: ComparisonConfig,
): KubeObject {
  if (label === undefined || !labelOf(live, label) || live.kind === 'CustomResourceDefinition') return live;
  const id = (behaviour.keepsForeignTracking && annotationOf(live, TRACKING_ID)) || annotationOf(target, TRACKING_ID);
  const tracked = id === undefined ? live : withValueAt(live, ['metadata', 'annotations', TRACKING_ID], id);
  if (labelOf(target, label)) return tracked;
  return keysOf(live.metadata.labels).length > 1
    ? without(tracked, 'metadata', 'labels', label)
    : without(tracked, 'metadata', 'labels');
}

/** The steps that need both sides: tracking and manager rules. */
export function normalizePair(pair: Pair, context: ModelContext): Pair & { readonly hidden: FieldSet } {
  const live = withMigratedTracking(pair, context.config);
  const hidden = hiddenByManagers({ target: pair.target, live }, context);
  const emptied = context.config.behaviour.keepsEmptiedMaps ? 'stays' : 'null';
  return {
    target: withoutMembers(pair.target, hidden, context.schema, emptied),
    live: withoutMembers(live, hidden, context.schema, emptied),
    hidden,
  };
}

const hasNoRules = (object: KubeObject): boolean =>
  /^(Cluster)?Role$/.test(object.kind) && 'rules' in object && listAt(object, 'rules').length === 0;

/** A built-in kind goes through its Go type and keeps only the keys that it had. One field that does not fit cancels that. */
export const remarshalled = (object: KubeObject, context: Pick<ModelContext, 'config' | 'schema'>): KubeObject =>
  context.schema && isBuiltIn(object)
    ? keepingNullTimestamps(object, throughOwnType(object, context.schema), context)
    : object;

const throughOwnType = cachedBySchema((object: KubeObject, schema): KubeObject => {
  if (misfitsOf(object, schema).some(({ miscased }) => !miscased)) return object;
  const result = cutDownTo(object, throughGoType(object, schema)) as KubeObject;
  return hasNoRules(object) ? { ...result, rules: null } : result;
});

function withSortedSubsets(endpoints: KubeObject): KubeObject {
  const sorted = (list: readonly Json[]): Json[] => list.toSorted((a, b) => (fingerprint(a) < fingerprint(b) ? -1 : 1));
  const withProtocol = (port: Json): JsonObject => ({ ...asObject(port), protocol: textAt(port, 'protocol') || 'TCP' });
  const subsets = listAt(endpoints, 'subsets').map((subset) =>
    mapFields(asObject(subset), (list, key) =>
      isList(list) ? sorted(key === 'ports' ? list.map(withProtocol) : list) : list,
    ),
  );
  return subsets.length > 0 ? { ...endpoints, subsets: sorted(subsets) } : endpoints;
}

/** The steps that hold whatever the rules are. */
export function normalizeKind(original: KubeObject, config: ComparisonConfig): KubeObject {
  const object = withSecretData(without(original, 'metadata', 'creationTimestamp'));
  if (object.apiVersion === 'v1' && object.kind === 'Endpoints') return withSortedSubsets(object);
  if (!object.apiVersion.startsWith('rbac.authorization.k8s.io/')) return object;
  const isAggregated = config.ignoreAggregatedRoles && isObject(object.aggregationRule);
  return isAggregated || hasNoRules(object) ? (withKey(object, 'rules', null) as KubeObject) : object;
}

/** A rule may remove even `apiVersion` or `metadata`. Argo CD copes, and the steps after this one need them. */
export function applyRules(object: KubeObject, context: JqContext): KubeObject {
  const rest = withoutIgnored(object, context);
  const head = withKey(withKey(rest, 'apiVersion', object.apiVersion), 'metadata', rest.metadata ?? {});
  return withKnownTypes(head as KubeObject, context.config);
}

const normalized = new WeakMap<KubeObject, JqContext & { readonly result: KubeObject }>();

/** A check compares one side with several others in a row, so the last result for an object is kept. */
export function normalize(object: KubeObject, context: JqContext): KubeObject {
  const { config, jq } = context;
  const known = normalized.get(object);
  if (known?.config === config && known.jq === jq) return known.result;
  const result = applyRules(normalizeKind(object, config), context);
  normalized.set(object, { config, jq, result });
  return result;
}
