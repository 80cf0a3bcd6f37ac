// Finds the values with which a chart makes nothing up: its switch for cert-manager, or those for existing Secrets.
// Names only decide what is tried first. What counts is the render.

import { isHook } from '../../argocd/hooks.ts';
import { nameOfCopy } from '../../diagnose/fixes/steady-values.ts';
import { CERT_MANAGER, type SteadyValues } from '../../evidence/charts.ts';
import { isServed } from '../../evidence/served.ts';
import { withValueAt } from '../../kube/path.ts';
import { isSecret, type KubeObject, refOf, sameResource } from '../../kube/resource.ts';
import type { JsonObject } from '../../util/json.ts';
import { noneIfBroken } from '../broken.ts';
import type { Draft } from '../draft.ts';
import { type Release, type Rendered, releaseOf, renderRelease } from '../helm/render.ts';
import { valuesOf } from '../helm/values.ts';
import type { Change } from '../objects.ts';
import type { Source } from '../source.ts';
import { changesOnRepeat, unstableIn } from '../unstable.ts';
import { effectOf } from './effect.ts';
import { formerInput, secretInputsOf, secretsOf } from './secret-inputs.ts';
import { choicesIn, type Setting } from './switches.ts';

/** With the renders before and after it, a diagnosis stays within twenty. */
const MOST_TRIALS = 12;

export interface Found {
  readonly steady: SteadyValues;
  /** False where the Secrets are steady, and something else, such as a timestamp, is not. */
  readonly isWhole: boolean;
}

interface Search {
  readonly release: Release;
  readonly baseline: readonly Rendered[];
  readonly before: readonly KubeObject[];
  readonly random: readonly Change[];
  left: number;
}

interface Trial {
  readonly rendered: readonly Rendered[];
  readonly objects: readonly KubeObject[];
}

/** Argo CD does not compare hooks. */
const compared = (rendered: readonly Rendered[]): KubeObject[] =>
  rendered.map(({ object }) => object).filter((object) => !isHook(object));

const asValues = (settings: readonly Setting[]): JsonObject =>
  settings.reduce<JsonObject>((values, { path, value }) => withValueAt(values, path, value), {});

async function tryOut(search: Search, settings: readonly Setting[]): Promise<Trial | undefined> {
  if (search.left-- <= 0) return undefined;
  const rendered = await renderRelease(search.release, { values: asValues(settings) }).catch(noneIfBroken);
  return rendered && { rendered, objects: compared(rendered) };
}

async function confirm(
  search: Search,
  settings: readonly Setting[],
  copied: ReadonlyMap<string, string> = new Map(),
): Promise<Found | undefined> {
  const { release, before, random } = search;
  const after = (await tryOut(search, settings))?.objects;
  const kinds = new Set(before.map(({ kind }) => kind));
  const canBeApplied = (object: KubeObject): boolean =>
    kinds.has(object.kind) || isServed(object, release.site.context.cluster);
  if (!after?.every(canBeApplied)) return undefined;
  const again = async (): Promise<KubeObject[]> =>
    compared(await renderRelease(release, { values: asValues(settings), again: true }));
  search.left--;
  const remaining = await changesOnRepeat(release.site.context, after, again);
  const effect = effectOf({ before, after, random, remaining, copied });
  const values = settings.map((setting) => ({ source: release.site.index, ...setting }));
  return effect && { steady: { values, ...effect }, isWhole: remaining.length === 0 };
}

const templateOf = ({ baseline }: Search, { resource }: Change): string =>
  baseline.findLast(({ object }) => sameResource(refOf(object), resource))?.template ?? '';

/** The random keys that a Secret still has. It is known by its template, as a value may rename it. */
const stillMadeUp = (search: Search, { rendered }: Trial): Change[] =>
  search.random.filter((change) => {
    const objects = rendered.filter(({ template }) => template === templateOf(search, change));
    const secrets = [...secretsOf(compared(objects)).values()];
    return isSecret(change.resource) && secrets.some(({ data }) => data.has(String(change.path[1])));
  });

/** For each name that the chart now reads but does not make, the Secret with a random part that was read there. */
function replacedIn({ before, random }: Search, { objects }: Trial): Map<string, string> {
  const replaced = new Map<string, string>();
  for (const [place, input] of secretInputsOf(objects)) {
    const former = formerInput(before, place, input);
    if (!former || former.secret === input.secret || secretsOf(objects).has(input.secret)) continue;
    const isRead = ({ resource, path }: Change): boolean =>
      isSecret(resource) && resource.name === former.secret && (former.key ?? path[1]) === path[1];
    if (random.some(isRead)) replaced.set(input.secret, former.secret);
  }
  return replaced;
}

const wording = ({ path, value }: Setting): string => `${path.slice(-2).join('.')}=${value}`;

const isForCertManager = (setting: Setting): boolean => /cert.?manager/i.test(wording(setting));

const likeliestFirst = (switches: readonly Setting[]): Setting[] =>
  switches.toSorted((a, b) => {
    const [first = 0, second = 0] = [a, b].map((each) =>
      Number(/secret|exist|auto|generat|create/i.test(wording(each))),
    );
    return second - first;
  });

/** Each blank value is given a mark. Switches are then added, one at a time, while a Secret is still made up. */
async function byExistingSecrets(
  search: Search,
  values: JsonObject,
  blanks: readonly (readonly string[])[],
): Promise<Found | undefined> {
  const marks = blanks.map((path, at) => ({ path, value: `wd${at}x` }));
  const first = marks.length > 0 ? await tryOut(search, marks) : undefined;
  if (!first) return undefined;
  let trial = first;
  const switched: Setting[] = [];
  const templates = (): string[] => stillMadeUp(search, trial).map((change) => templateOf(search, change));
  const { switches } = choicesIn(search.release.chart, values, templates());
  for (const setting of likeliestFirst(switches.filter((each) => !isForCertManager(each)))) {
    // Two renders are kept to confirm what is found.
    if (stillMadeUp(search, trial).length === 0 || search.left <= 2) break;
    const next = await tryOut(search, [...marks, ...switched, setting]);
    if (!next || stillMadeUp(search, next).length >= stillMadeUp(search, trial).length) continue;
    if ([...secretInputsOf(search.before).keys()].some((place) => !secretInputsOf(next.objects).has(place))) continue;
    switched.push(setting);
    trial = next;
  }
  if (stillMadeUp(search, trial).length > 0) return undefined;
  const replaced = replacedIn(search, trial);
  const named = marks.flatMap(({ path, value }) => {
    const original = replaced.get(value);
    return original ? { path, value: nameOfCopy(original), original } : [];
  });
  const settings = [...named.map(({ path, value }) => ({ path, value })), ...switched];
  const copied = new Map(named.map(({ value, original }) => [value, original]));
  return named.length > 0 ? confirm(search, settings, copied) : undefined;
}

export async function findSteadyValues(source: Source, draft: Draft): Promise<Found | undefined> {
  const random = (await unstableIn(source, draft)).filter(({ object }) => !isHook(object));
  if (source.kind !== 'helm' || random.length === 0 || random.some(({ path }) => path.length === 0)) return undefined;
  const release = await releaseOf(draft, source.site);
  const baseline = await renderRelease(release);
  const search: Search = { release, baseline, before: compared(baseline), random, left: MOST_TRIALS };
  const values = await valuesOf(release);
  const secrets = random.filter(({ resource }) => isSecret(resource));
  const templates = (secrets.length > 0 ? secrets : random).map((change) => templateOf(search, change));
  const { blanks, testedBlanks, switches } = choicesIn(release.chart, values, templates);

  // cert-manager renews what it issues, and a copy expires, so it goes first where the cluster has it.
  const hasCertManager = source.site.context.cluster?.apiVersions?.includes(CERT_MANAGER);
  const alone = switches.filter((each) => (isForCertManager(each) ? hasCertManager : secrets.length === 0));
  for (const setting of alone) {
    const found = await confirm(search, [setting]);
    if (found) return found;
  }
  if (secrets.length === 0) return undefined;
  const isLikely = (path: readonly string[]): boolean => /secret/i.test(path.slice(-2).join('.'));
  // A mark in a value that has nothing to do with these Secrets can break the render, or hide what another does.
  const tiers = [blanks.filter(isLikely), testedBlanks.filter(isLikely), testedBlanks];
  for (const tier of new Map(tiers.map((each) => [JSON.stringify(each), each])).values()) {
    const found = await byExistingSecrets(search, values, tier);
    if (found) return found;
  }
  return undefined;
}
