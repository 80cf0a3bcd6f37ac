import { type FieldPath, valueAt } from '../../kube/path.ts';
import type { KubeObject } from '../../kube/resource.ts';
import { isScalar } from '../../util/json.ts';
import { noneIfBroken } from '../broken.ts';
import type { Draft } from '../draft.ts';
import { isUnder, realPlace, samePlace } from '../places.ts';
import type { Candidate, Location, Site, Source, Task } from '../source.ts';
import { overridePlaces } from '../source-spec.ts';
import { assign, locateValue } from './assign.ts';
import { chartDirectories, chartText } from './chart.ts';
import { matchingValues, passages, type Round, scalarControls } from './controls.ts';
import { whyForeign } from './foreign.ts';
import { guessesFor } from './guesses.ts';
import { valueFilesOf } from './layers.ts';
import { type Prober, proberFor } from './probe.ts';
import { releaseOf, renderRelease } from './render.ts';
import { fieldInTemplate, templateFor } from './template.ts';
import { valuesOf } from './values.ts';
import { helmWays } from './ways.ts';

export async function openProber(draft: Draft, site: Site, object: KubeObject): Promise<Prober> {
  const release = await releaseOf(draft, site);
  return proberFor(release, await valuesOf(release), await renderRelease(release), object);
}

async function locate(prober: Prober, path: FieldPath): Promise<Location> {
  const { release, subject } = prober;
  const field = valueAt(subject.object, path);
  const template = templateFor(chartText(release.chart, subject.template), subject.object);
  const written = template && fieldInTemplate(template, path);
  const rounds: Round[] = !isScalar(field) ? [] : written?.isLiteral ? ['matching'] : ['matching', 'blank', 'other'];
  for (const round of rounds) {
    for await (const { values, object } of scalarControls(prober, path, round)) {
      const [first, ...others] = values.map((each) => each.path);
      // A blank value could override the field, but does not make it now.
      if (first && object && (round !== 'blank' || !written?.isWritten)) return locateValue(release, first, others);
      if (first && object) break;
    }
  }
  if (!written?.isLiteral && path.length > 0) {
    for await (const { value, depth } of passages(prober, path))
      return locateValue(release, [...value.path, ...path.slice(depth)]);
  }
  const place = release.chart.places.get(subject.template);
  if (!place) return { found: false, reason: `The chart's ${subject.template} decides it; no value does.` };
  return {
    found: true,
    ...realPlace(place),
    line: written?.line ?? 1,
    exact: written?.isWritten ?? false,
    via: 'Helm template',
  };
}

/** With no helm to ask, only a value that alone equals the field is taken to be its source. */
async function* uncheckedCandidates(
  draft: Draft,
  site: Site,
  { object, edits: [edit] }: Task,
): AsyncIterable<Candidate> {
  const release = site.directory && (await releaseOf(draft, site).catch(noneIfBroken));
  if (!release || edit.op !== 'set' || typeof edit.value !== 'string') return;
  const values = await valuesOf(release);
  const field = valueAt(object, edit.path);
  const [only, another] = matchingValues(values, field).filter(({ value }) => value === field);
  if (!only && matchingValues(values, edit.value).some(({ value }) => value === edit.value)) yield { draft };
  if (only && !another) yield* assign(release, values, [{ path: only.path, value: edit.value }]);
}

export const helmSource = (site: Site): Source => ({
  site,
  kind: 'helm',
  whyNot: site.directory
    ? 'No value of the chart was found to make this change, and its template is too intricate to edit.'
    : "No value of the chart was found to make this change, so only the chart's authors can.",
  async whyNotFor(draft, { object, canRender }) {
    if (!canRender || !site.directory) return undefined;
    const { release, subject } = await openProber(draft, site, object);
    const why = whyForeign(release, subject.template);
    return why && `No value of the chart was found to make this change. ${why}`;
  },
  render: async (draft, again) =>
    (await renderRelease(await releaseOf(draft, site), { again })).map(({ object }) => object),
  runsHelm: () => true,
  uses(draft, place) {
    const files = valueFilesOf(draft, site).flatMap((file) => (typeof file === 'string' ? [] : [realPlace(file)]));
    // A values file beside the chart counts only for the apps that name it.
    const inChart = (site.directory ? chartDirectories(draft, site.directory) : []).some((directory) => {
      const file = isUnder(place, realPlace(directory))
        ? place.file.slice(directory.file === '.' ? 0 : realPlace(directory).file.length + 1)
        : '';
      return /^(values\.yaml$|(templates|charts|crds)\/)/.test(file);
    });
    return inChart || [...files, ...overridePlaces(site).map(realPlace)].some((file) => samePlace(file, place));
  },
  async locate(draft, { object, canRender }, path) {
    if (canRender) return locate(await openProber(draft, site, object), path);
    return { found: false, reason: 'The chart cannot be rendered here, so the value behind this field is unknown.' };
  },
  survey: async (draft, tasks) => guessesFor(await openProber(draft, site, tasks[0].object), tasks),
  async *candidates(draft, task) {
    yield* task.canRender
      ? helmWays(await openProber(draft, site, task.object), task)
      : uncheckedCandidates(draft, site, task);
  },
});
