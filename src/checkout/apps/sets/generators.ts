// The parameters that one generator of an ApplicationSet yields.
import { matchesSelector } from '../../../evidence/admission/selector.ts';
import { withValueAt } from '../../../kube/path.ts';
import { UserError } from '../../../util/errors.ts';
import {
  dig,
  fingerprint,
  isList,
  isObject,
  type Json,
  type JsonObject,
  keysOf,
  listAt,
  own,
  textAt,
} from '../../../util/json.ts';
import { parseYaml } from '../../../util/yaml.ts';
import type { Draft } from '../../draft.ts';
import { NotRenderable } from '../../source.ts';
import { overlaid } from '../../source-spec.ts';
import { fill, type Style } from './fill.ts';
import { gitParameters } from './git-generator.ts';
import { flattened } from './parameters.ts';

export const MOST_APPS = 20_000;

const NEED_SERVER = ['clusters', 'clusterDecisionResource', 'pullRequest', 'scmProvider', 'plugin', 'oci'];

export const kindOf = (generator: Json): string => keysOf(generator).find((key) => key !== 'selector') ?? '';

function listParameters({ isGo }: Style, list: Json): JsonObject[] {
  const more = parseYaml(textAt(list, 'elementsYaml') ?? '', 'Its elementsYaml') ?? [];
  const elements = listAt(list, 'elements');
  if (!isList(more) || ![...elements, ...more].every(isObject))
    throw new UserError('The elements of its list generator must be a list of maps.');
  const plain = elements.filter(isObject).map((element) => {
    if (isGo) return element;
    const { values, ...rest } = element;
    const wrong = [rest, values].flatMap((map) => keysOf(map).filter((key) => textAt(map, key) === undefined))[0];
    if (wrong) throw new UserError(`Without goTemplate a list element holds only strings, and ${wrong} is none.`);
    return flattened(element);
  });
  return [...plain, ...more.filter(isObject)];
}

/** The second generator may use the first one's parameters. Its `values` may also use its own, so they wait for both. */
async function matrixParameters(style: Style, draft: Draft, matrix: Json): Promise<JsonObject[]> {
  const [first, second, third] = listAt(matrix, 'generators');
  if (!first || !second || third) throw new UserError('A matrix takes exactly two generators.');
  const outer = await parametersOf(style, draft, first);
  const values = dig(second, 'git', 'values');
  const filled = await fill(style, values ? withValueAt(second, ['git', 'values'], undefined) : second, outer);
  const known = new Map<string, JsonObject[]>();
  const all: JsonObject[] = [];
  for (const [at, a] of outer.entries()) {
    const generator = filled[at] ?? second;
    const key = fingerprint(values ? [generator, a] : generator);
    const inner =
      known.get(key) ??
      (await parametersOf(style, draft, values ? withValueAt(generator, ['git', 'values'], values) : generator, a));
    known.set(key, inner);
    for (const b of inner) {
      const clash = style.isGo ? undefined : keysOf(b).find((name) => (own(a, name) ?? b[name]) !== b[name]);
      if (clash) throw new UserError(`Both generators of its matrix set ${clash}, to different values.`);
      if (all.push(overlaid(b, a) as JsonObject) > MOST_APPS)
        throw new UserError(`Its matrix makes more than ${MOST_APPS} apps.`);
    }
  }
  return all;
}

async function mergeParameters(style: Style, draft: Draft, merge: Json): Promise<JsonObject[]> {
  const [generators, keys] = [listAt(merge, 'generators'), listAt(merge, 'mergeKeys').map(String)];
  if (generators.length < 2 || keys.length === 0)
    throw new UserError('A merge takes mergeKeys and two generators or more.');
  const byKey = async (generator: Json): Promise<Map<string, JsonObject>> => {
    const all = await parametersOf(style, draft, generator);
    const keyed = new Map(all.map((each) => [fingerprint(keys.map((key) => own(each, key) ?? null)), each]));
    if (keyed.size < all.length) throw new UserError(`A generator of its merge repeats a value of ${keys.join(', ')}.`);
    return keyed;
  };
  const [base = new Map<string, JsonObject>(), ...overrides] = await Promise.all(generators.map(byKey));
  return [...base].map(([key, parameters]) =>
    overrides.reduce((merged, each) => overlaid(merged, each.get(key) ?? {}) as JsonObject, parameters),
  );
}

function unselected(
  style: Style,
  draft: Draft,
  generator: Json,
  outer?: JsonObject,
): Promise<JsonObject[]> | JsonObject[] {
  const kind = kindOf(generator);
  const body = dig(generator, kind) ?? {};
  if (kind === 'list') return listParameters(style, body);
  if (kind === 'git') return gitParameters(style, draft, body, outer);
  if (kind === 'matrix') return matrixParameters(style, draft, body);
  if (kind === 'merge') return mergeParameters(style, draft, body);
  if (NEED_SERVER.includes(kind)) throw new NotRenderable(`Its ${kind} generator needs Argo CD.`);
  throw new UserError(kind ? `Argo CD has no ${kind} generator.` : 'One of its generators is empty.');
}

/** `outer` are the parameters of the first generator, where this is the second of a matrix. */
export async function parametersOf(
  style: Style,
  draft: Draft,
  generator: Json,
  outer?: JsonObject,
): Promise<JsonObject[]> {
  const [all, selector] = [await unselected(style, draft, generator, outer), dig(generator, 'selector')];
  return selector ? all.filter((parameters) => matchesSelector(selector, flattened(parameters))) : all;
}
