import { isBuiltIn } from '../argocd/compare/built-in.ts';
import type { IgnoreRule } from '../evidence/application.ts';
import { holdsMask } from '../evidence/mask.ts';
import { prefixOfGeneratedName } from '../kube/generated.ts';
import { leavesOf } from '../kube/leaves.ts';
import { type FieldPath, type ItemStep, isItemStep, isWithin, toPointer, valueAt } from '../kube/path.ts';
import { type KubeObject, LAST_APPLIED, type ResourceRef } from '../kube/resource.ts';
import { groupBy } from '../util/group-by.ts';
import { entriesOf, type Json, listAt } from '../util/json.ts';
import { jqCondition, jqKeys, jqLiteral, toJq } from './jq-path.ts';

interface Sides {
  readonly target?: Json;
  readonly live?: Json;
}

const CONTAINER_LISTS = ['containers', 'initContainers'];

/** Whether ignoring the path would hide whole releases, or blind the comparison itself. */
export function isTooBroadToIgnore(path: FieldPath): boolean {
  const last = path.at(-1);
  if (isItemStep(last)) return false;
  if (last === undefined || last === LAST_APPLIED || CONTAINER_LISTS.includes(last)) return true;
  const isPodTemplate =
    last === 'template' || last === 'jobTemplate' || (last === 'spec' && path.at(-2) === 'template');
  return isPodTemplate || ['/spec', '/metadata', '/metadata/annotations'].includes(toPointer(path));
}

/** For an item with no key: a value inside it, apart from the ignored field, that singles it out on both sides. */
function distinguishingCondition(path: FieldPath, depth: number, sides: Sides): string | undefined {
  const roots = [sides.live, sides.target].filter((root) => valueAt(root, path.slice(0, depth + 1)) !== undefined);
  const items = roots.map((root) => valueAt(root, path.slice(0, depth + 1)));
  const lists = roots.map((root) => listAt(valueAt(root, path.slice(0, depth))));
  if (lists.every((list) => list.length === 1)) return undefined;
  const ignored = path.slice(depth + 1);
  const leaf = leavesOf(items[0]).find(
    ({ path: inner, value }) =>
      !inner.some(isItemStep) &&
      !(ignored.length > 0 && isWithin(inner, ignored)) &&
      items.every((item) => valueAt(item, inner) === value) &&
      lists.every((list) => list.filter((item) => valueAt(item, inner) === value).length === 1),
  );
  return leaf && `${jqKeys(leaf.path.filter((step) => typeof step === 'string'))} == ${jqLiteral(leaf.value)}`;
}

/** A name that was generated will be another one next time, unless git declares it. */
function generatedCondition(step: ItemStep, ref: ResourceRef): string | undefined {
  const [[key, value] = []] = 'key' in step ? entriesOf(step.key) : [];
  const prefix = prefixOfGeneratedName('value' in step ? step.value : value, ref);
  return prefix && `${key === undefined ? '' : `${jqKeys([key])} | `}startswith(${jqLiteral(prefix)})`;
}

const expressionFor = (ref: ResourceRef, path: FieldPath, sides: Sides): string =>
  toJq(path, (step, depth) => {
    if ('index' in step) return distinguishingCondition(path, depth, sides);
    const isDeclared = valueAt(sides.target, path.slice(0, depth + 1)) !== undefined;
    return (isDeclared ? undefined : generatedCondition(step, ref)) ?? jqCondition(step);
  });

/**
 * Which items of a list an entry reaches. `named`: only those of the paths. `default`: all, as the next item gets the
 * default too. `undeclared`: the same, but for those in which git spells the field out. `shared`: all, where they all have one value in the field already.
 */
export type Reach = 'named' | 'default' | 'undeclared' | 'shared';

export const forAllItems = (path: FieldPath): string => toJq(path, () => undefined);

/** The field in every item of each list on the way. */
const inAllItems = (root: Json | undefined, path: FieldPath): (Json | undefined)[] =>
  path.reduce<(Json | undefined)[]>(
    (values, step) =>
      values.flatMap<Json | undefined>((value) => (isItemStep(step) ? listAt(value) : [valueAt(value, [step])])),
    [root],
  );

/** Undefined where the items that declare the field cannot be told by one key. */
function forUndeclared(path: FieldPath, { target }: Sides): string | undefined {
  const depth = path.findIndex(isItemStep);
  const [step, inner] = [path[depth], path.slice(depth + 1)];
  if (inAllItems(target, path).every((value) => value === undefined)) return forAllItems(path);
  const [key, another] = isItemStep(step) && 'key' in step ? Object.keys(step.key) : [];
  if (!key || another || inner.some(isItemStep)) return undefined;
  const declaring = listAt(valueAt(target, path.slice(0, depth))).filter((item) => valueAt(item, inner) !== undefined);
  return toJq(path, () =>
    declaring.map((item) => `${jqKeys([key])} != ${jqLiteral(valueAt(item, [key]) ?? null)}`).join(' and '),
  );
}

/** The paths differ only in their items. */
function expressionsFor(
  ref: ResourceRef,
  paths: readonly [FieldPath, ...FieldPath[]],
  sides: Sides,
  reach: Reach,
): string[] {
  const [first] = paths;
  const named = (): string[] => paths.map((path) => expressionFor(ref, path, sides));
  if (reach === 'named' || isItemStep(first.at(-1))) return named();
  const declared = inAllItems(sides.target, first);
  if (reach === 'shared') {
    const isShared = paths.length > 1 && paths.length === declared.length && new Set(declared).size === 1;
    return isShared ? [forAllItems(first)] : named();
  }
  // RespectIgnoreDifferences, which a built-in kind gets, would send live's default over a value that git comes to set.
  if (isBuiltIn(sides.target as KubeObject) && declared.every((value) => (value ?? null) === null))
    return [forAllItems(first)];
  // Only the default is hidden, so any other value that git or a person sets still shows.
  const items = reach === 'undeclared' ? forUndeclared(first, sides) : forAllItems(first);
  if (!items) return named();
  const orNull = declared.includes(null) ? ' or . == null' : '';
  return paths.map((path) => `${items} | select(. == ${jqLiteral(valueAt(sides.live, path) ?? null)}${orNull})`);
}

/** The rule that hides these fields of this one object and as little else as can be; none where that is too much. */
export function narrowestRule(
  ref: ResourceRef,
  paths: readonly FieldPath[],
  sides: Sides,
  reach: Reach = 'named',
): IgnoreRule | undefined {
  if (paths.length === 0 || paths.some((path) => isTooBroadToIgnore(path) || holdsMask(path))) return undefined;
  const pointers = new Set(paths.filter((path) => !path.some(isItemStep)).map((path) => toPointer(path)));
  const inLists = groupBy(
    paths.filter((path) => path.some(isItemStep)),
    (path) => reach === 'named' || forAllItems(path),
  );
  const expressions = new Set(inLists.flatMap((alike) => expressionsFor(ref, alike, sides, reach)));
  return {
    group: ref.group,
    kind: ref.kind,
    name: ref.name,
    ...(ref.namespace && { namespace: ref.namespace }),
    ...(pointers.size > 0 && { jsonPointers: [...pointers] }),
    ...(expressions.size > 0 && { jqPathExpressions: [...expressions] }),
  };
}
