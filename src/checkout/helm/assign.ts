// Writes values where they win: first in the app's own files, and last in its Application.
import { helmMajorOf } from '../../argocd/releases.ts';
import { holdsMask } from '../../evidence/mask.ts';
import { describePath, type FieldPath, isItemStep, samePath, valueAt, withValueAt } from '../../kube/path.ts';
import { withKey } from '../../kube/rewrite.ts';
import { dig, equal, isList, isObject, isScalar, type Json, type JsonObject, listAt, textAt } from '../../util/json.ts';
import { series } from '../../util/words.ts';
import { unlessBroken } from '../broken.ts';
import { bytesIn, type Draft, documentsIn } from '../draft.ts';
import { locationOf, objectAtSpot, spotBelow, withSpot } from '../manifest-files.ts';
import { type Place, samePlace } from '../places.ts';
import type { Candidate, Location } from '../source.ts';
import { overrideOf, withOption, withOverride } from '../source-spec.ts';
import { readDocument } from '../yaml/documents.ts';
import { rewriteDocument } from '../yaml/rewrite.ts';
import type { Comments } from '../yaml/style.ts';
import { chartYaml } from './chart.ts';
import { placeOf, useIn, variantsOver } from './environments.ts';
import type { Layer } from './layers.ts';
import type { Release } from './render.ts';
import { settablePath } from './values.ts';

/** With no value, it is taken out. */
export interface Assignment {
  readonly path: FieldPath;
  readonly value?: Json;
}

const INLINE = "the Application's helm.values";

const sets = (layer: Layer, path: FieldPath): boolean =>
  layer.kind === 'parameter' ? samePath(layer.path, path) : valueAt(layer.values, settablePath(path)) !== undefined;

const describeValues = (values: readonly Assignment[]): string =>
  `Helm value${values.length > 1 ? 's' : ''} ${series(values.map(({ path }) => describePath(path)))}`;

/** `apps[name=shop]` says more than `apps[3]`. */
const byNames = (values: Json, path: FieldPath): FieldPath =>
  path.map((step, depth) => {
    const name = isItemStep(step) ? textAt(valueAt(values, path.slice(0, depth + 1)), 'name') : undefined;
    return name ? { key: { name } } : step;
  });

export function locateValue(
  { draft, site, layers }: Release,
  path: FieldPath,
  others: readonly FieldPath[] = [],
): Location {
  const via = describeValues([path, ...others].map((each) => ({ path: each })));
  const depths = path.map((_, depth) => path.slice(0, path.length - depth));
  const layer = depths.map((each) => layers.findLast((candidate) => sets(candidate, each))).find(Boolean);
  if (layer?.kind === 'inline' || layer?.kind === 'parameter') {
    const option = layer.kind === 'inline' ? layer.option : 'parameters';
    const override = overrideOf(draft, site, ['helm', option]);
    if (override) return locationOf(draft, spotBelow(override, 'helm', option), via);
    return { found: false, reason: `${via}, which the Application sets in helm.${option}.` };
  }
  if (layer?.spot) return locationOf(draft, spotBelow(layer.spot, ...path), via);
  return { found: false, reason: `${via}, which the app leaves to the chart.` };
}

function withParameters({ site, layers }: Release, draft: Draft, assignments: readonly Assignment[]): Candidate {
  const changed = (parameter: Json): Json[] => {
    const layer = layers.find((each) => each.kind === 'parameter' && each.name === textAt(parameter, 'name'));
    const assignment = layer && assignments.find(({ path }) => sets(layer, path));
    if (!assignment || !isObject(parameter)) return [parameter];
    const { path, value = null } = assignment;
    if (value === null && !layers.some((each) => each !== layer && sets(each, path))) return [];
    // Without forceString, Helm would read "2" as a number and "null" as nothing.
    const isText =
      typeof value === 'string' && (/^(\d+|true|false|null)$/.test(value) || dig(parameter, 'forceString') === true);
    return [withKey(withKey(parameter, 'value', String(value)), 'forceString', isText || undefined)];
  };
  return withOption(draft, site, ['helm', 'parameters'], (parameters) => {
    const kept = isList(parameters) ? parameters.flatMap(changed) : [];
    return kept.length ? kept : undefined;
  });
}

export { otherValueFiles } from './environments.ts';

/** An environment that sets the values itself does not see what lies below. */
const overrides = (draft: Draft, place: Place, paths: readonly FieldPath[]): boolean =>
  unlessBroken(() => documentsIn(draft, place), []).some(({ value }) =>
    paths.every((path) => valueAt(value, path) !== undefined),
  );

/** The layers that would win, from the one that a maintainer would edit. */
function layersToTry(release: Release, paths: readonly FieldPath[]): Layer[] {
  const layers = release.layers.filter(({ kind }) => kind !== 'parameter');
  const winner = layers.findLast((layer) => paths.some((path) => sets(layer, path)));
  const defaults = release.chart.places.get('values.yaml');
  const ranked = layers.slice(winner ? layers.indexOf(winner) : 0).flatMap((layer, position) => {
    const place = placeOf(layer);
    if (!place) return layer.kind === 'inline' ? [{ layer, rank: layer === winner ? [0] : [5] }] : [];
    const use = useIn(release, place);
    const isSeenByOthers = (): boolean =>
      !variantsOver(release, place).every((each) => overrides(release.draft, each, paths));
    if (use === 'shared') return isSeenByOthers() ? [] : [{ layer, rank: [4] }];
    // A chart's defaults may serve environments that nothing here tells of.
    if (use === 'own' && defaults && samePlace(place, defaults)) return [{ layer, rank: [3] }];
    if (!bytesIn(release.draft, place)) return [{ layer, rank: [3, -position] }];
    const [path = []] = paths;
    const nearness = path.findLastIndex((_, depth) => sets(layer, path.slice(0, depth + 1)));
    return [{ layer, rank: [layer === winner ? 0 : use === 'common' && nearness >= 0 ? 1 : 2, -nearness, -position] }];
  });
  const order = (a: readonly number[], b: readonly number[]): number =>
    a.map((each, at) => each - (b[at] ?? 0)).find(Boolean) ?? 0;
  return ranked.toSorted((a, b) => order(a.rank, b.rank)).map(({ layer }) => layer);
}

const NULL_IS_DROPPED = "Helm 4 ignores a null for a subchart in the chart's own values.yaml.";

const isSubchart = ({ chart }: Release, key: Json | undefined): boolean =>
  chart.files.has(`charts/${key}/Chart.yaml`) ||
  listAt(chartYaml(chart, 'Chart.yaml'), 'dependencies').some(
    (each) => (dig(each, 'alias') ?? dig(each, 'name')) === key,
  );

/** One candidate for each layer that could hold the values, the most fitting first. `values` are those in force. */
export function* assign(
  release: Release,
  values: JsonObject,
  assignments: readonly Assignment[],
  { draft = release.draft, comments }: { draft?: Draft; comments?: Comments } = {},
): Iterable<Candidate> {
  const { site, layers } = release;
  const via = describeValues(assignments.map(({ path }) => ({ path: byNames(values, path) })));
  const isParameter = ({ path, value = null }: Assignment): boolean =>
    isScalar(value) && layers.some((layer) => layer.kind === 'parameter' && sets(layer, path));
  const rest = assignments.filter((each) => !isParameter(each));
  const base =
    rest.length < assignments.length ? withParameters(release, draft, assignments.filter(isParameter)) : { draft };
  const wanted = rest.reduce((each, { path, value }) => withValueAt(each, path, value), values);
  const paths = rest.map(({ path }) => settablePath(path));
  if (assignments.length === 0 || paths.some((path) => holdsMask(valueAt(wanted, path)))) return;
  if (rest.length === 0) return yield { ...base, via };
  let note: string | undefined;
  for (const layer of layersToTry(release, paths)) {
    // Where a weaker layer or a subchart sets it, only null takes a value out.
    const isHere = (each: Layer): boolean =>
      each === layer || (placeOf(each) !== undefined && equal({ ...placeOf(each) }, { ...placeOf(layer) }));
    const isOnlyHere = (path: FieldPath): boolean => layers.every((each) => sets(each, path) === isHere(each));
    const change = (own: Json | undefined): Json =>
      paths.reduce<Json>((each, path) => {
        const value = valueAt(wanted, path);
        return withValueAt(each, path, value === undefined && !isOnlyHere(path) ? null : value);
      }, own ?? {});
    if (layer.kind === 'inline') {
      const inText = (text: Json | undefined): Json =>
        rewriteDocument(String(text ?? ''), change(readDocument(String(text ?? ''), INLINE)), INLINE, comments);
      // Client-side apply reads a null in valuesObject as "delete this key", so a parameter must hold it.
      const isNull =
        layer.option === 'valuesObject' && paths.some((path) => valueAt(change(layer.values), path) === null);
      if (isNull && paths.length > 1) continue;
      const name = paths
        .flat()
        .map((key) => String(key).replaceAll('.', '\\.'))
        .join('.');
      const asParameter = (list: Json | undefined): Json => {
        const others = listAt(list).filter((each) => textAt(each, 'name') !== name);
        return [...others, { name, value: 'null' }];
      };
      const next = isNull
        ? withOption(base.draft, site, ['helm', 'parameters'], asParameter)
        : withOption(base.draft, site, ['helm', layer.option], layer.option === 'values' ? inText : change);
      const changes = [base.sourceChange, next.sourceChange].flatMap((each) => each ?? []);
      const sourceChange = (source: JsonObject): JsonObject => changes.reduce((each, one) => one(each), source);
      yield { draft: next.draft, via, note, sourceChange: changes.length ? sourceChange : undefined };
      // The Application may be out of reach, as in a set whose template serves other apps too.
      const beside = isNull && withOverride(base.draft, site, ['helm', 'parameters'], asParameter([]));
      if (beside) yield { ...base, draft: beside, via, note };
    } else if (layer.kind !== 'parameter' && layer.spot) {
      const changed = change(objectAtSpot(base.draft, layer.spot));
      const isDropped =
        layer.kind === 'defaults' &&
        helmMajorOf(site.context.argocd?.version) === 4 &&
        paths.some((path) => valueAt(changed, path) === null && isSubchart(release, path[0]));
      yield {
        ...base,
        via,
        needsSameHelm: isDropped,
        mustSpareOthers: useIn(release, layer.spot.place) === 'shared',
        draft: withSpot(base.draft, layer.spot, changed, comments),
      };
      if (isDropped) note = NULL_IS_DROPPED;
    }
  }
}
