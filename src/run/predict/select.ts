// Which apps a prediction is about, and what keeps it from knowing them all.

import { posix } from 'node:path';
import { appsTouched, readingTest } from '../../checkout/apps/touched.ts';
import type { AppsGap } from '../../checkout/apps/types.ts';
import { repositoryName } from '../../checkout/git.ts';
import type { Place } from '../../checkout/places.ts';
import { checkoutsOf } from '../../checkout/workspace.ts';
import { type Application, type AppSource, appKey, sourcesOf } from '../../evidence/application.ts';
import { nameOf } from '../../kube/resource.ts';
import { appMatcher, destinationOf, findApp } from '../../sources/select.ts';
import type { AppFilter } from '../../sources/source.ts';
import { describeError } from '../../util/errors.ts';
import { dig, equal, isObject } from '../../util/json.ts';
import { declaredElsewhere } from './elsewhere.ts';
import { type App, projectIn, settingsIn, type Tree } from './tree.ts';

/** A new app has no `before`, and a deleted one no `after`. */
export type Pair =
  { readonly before?: App; readonly after: App } | { readonly before: App; readonly after?: undefined };

export const appIn = (pair: Pair): App => pair.after ?? pair.before;

export interface Problem {
  /** Whole sentences. */
  readonly message: string;
  readonly place?: Place;
  readonly line?: number;
}

export interface Selection {
  readonly pairs: readonly Pair[];
  /** Those that the command line means, and the change does not touch. */
  readonly untouched: readonly Pair[];
  /** Every app of the checkout. */
  readonly all: readonly App[];
  /** All that the command line can mean go to one cluster, whichever of them a change touches. */
  readonly isOneDestination: boolean;
  readonly unknownNames: readonly { readonly name: string; readonly error: string }[];
  readonly problems: readonly Problem[];
}

export interface Change {
  readonly base: Tree;
  readonly changed: readonly Place[];
}

async function touchedBy(head: Tree, { base, changed }: Change, pairs: readonly Pair[]): Promise<Pair[]> {
  if (!equal(settingsIn(head), settingsIn(base))) return [...pairs];
  const touched = await appsTouched(head.context, head.draft, base.apps, head.apps, changed);
  const ids = new Set(touched.map(({ before, after }) => (after ?? before)?.id));
  const reads = await readingTest(head.context, head.draft, changed);
  const isTouched = async (app: App): Promise<boolean> =>
    ids.has(app.id) ||
    !equal(projectIn(head, app), projectIn(base, app)) ||
    (!app.declaration && (await reads(app.application)).includes(true));
  const answers = await Promise.all(pairs.map((pair) => isTouched(appIn(pair))));
  return pairs.filter((_, index) => answers[index]);
}

const MANIFEST = /^[^.].*\.(ya?ml|json|tpl)$/;

const isSameGap = (a: AppsGap, b: AppsGap): boolean => a.kind === b.kind && a.place.file === b.place.file;

/** Whether the apps that are missing may read a changed file. A path counts as far as it is no template. */
async function mayHideChange(head: Tree, { set, app }: AppsGap, changed: readonly Place[]): Promise<boolean> {
  const spec = dig(set?.object, 'spec', 'template', 'spec');
  if (!isObject(spec))
    return (
      app !== undefined &&
      (await (await readingTest(head.context, head.draft, changed))(app.application)).includes(true)
    );
  const application = { metadata: { name: '', namespace: '' }, spec };
  const manifests = changed.filter(({ file }) => MANIFEST.test(file));
  const starts = JSON.stringify(sourcesOf(application.spec)).matchAll(/"(?:\$\w+\/)?(?:\.\/)?([^"{]*)\{\{/g);
  const isBelow = [...starts].some(([, start = '']) => manifests.some(({ file }) => file.startsWith(start)));
  return isBelow || (await (await readingTest(head.context, head.draft, changed))(application)).includes(true);
}

async function gapsOfChange(head: Tree, { base, changed }: Change): Promise<AppsGap[]> {
  const matters = async (gap: AppsGap): Promise<boolean> =>
    !base.gaps.some((each) => isSameGap(each, gap)) ||
    changed.some(({ file }) => file === gap.place.file) ||
    mayHideChange(head, gap, changed);
  const answers = await Promise.all(head.gaps.map(matters));
  const isGone = ({ set }: AppsGap): boolean =>
    set !== undefined &&
    !head.declarations.some(({ object }) => object.kind === set.object.kind && nameOf(object) === nameOf(set.object));
  const deleted = base.gaps
    .filter(isGone)
    .map((gap) => ({ ...gap, message: `The change deletes it, and its apps are not known. ${gap.message}` }));
  return [...head.gaps.filter((_, index) => answers[index]), ...deleted];
}

const problemOf = ({ message, place, line, set }: AppsGap): Problem => ({
  message: set ? `${nameOf(set.object)}: ${message}` : message,
  place,
  line,
});

/** In a fork or a mirror, no app has the checkout's address, and so none would ever count as touched. */
async function unmatched({ context, apps }: Tree, { changed }: Change): Promise<Problem[]> {
  const manifests = changed.filter(({ file }) => MANIFEST.test(file));
  const isChanged = ({ path = '' }: AppSource): boolean =>
    manifests.some(({ file }) => file.startsWith(posix.join(path, '/')));
  const source = apps
    .flatMap(({ application }) => sourcesOf(application.spec))
    .find((each) => each.path && isChanged(each));
  if (!source) return [];
  for (const { application } of apps) if ((await checkoutsOf(context.workspace, application)).some(Boolean)) return [];
  const message = `The change is under ${source.path}, which an app takes from ${repositoryName(source.repoURL)}, and that is no remote of the checkout.`;
  return [{ message: `${message} For a fork or a mirror, add it with "git remote add".` }];
}

/** Apps for several clusters may share a name, which then means them all. */
async function named(pairs: readonly Pair[], name: string): Promise<Pair[]> {
  const applications = new Map(pairs.map((pair) => [appKey(appIn(pair).application), appIn(pair).application]));
  const found = await findApp([...applications.values()], name, 'in the checkout');
  return pairs.filter((pair) => appKey(appIn(pair).application) === appKey(found));
}

export async function select(
  head: Tree,
  change: Change | undefined,
  wanted: { readonly names: readonly string[]; readonly filter: AppFilter; readonly deployed: readonly Application[] },
): Promise<Selection> {
  const { names, filter } = wanted;
  const declared = [...head.apps, ...(change?.base.apps ?? [])].map(({ application }) => application);
  const { apps: elsewhere, problems } = await declaredElsewhere(head.context.workspace, declared, wanted);
  const earlier = new Map<string, App>(change && [...change.base.apps, ...elsewhere].map((app) => [app.id, app]));
  const all = [...head.apps, ...elsewhere];
  const present = new Set(all.map(({ id }) => id));
  // The children of a parent that no longer renders are not deleted, only out of sight.
  const isWhole = head.gaps.every((gap) => change?.base.gaps.some((each) => isSameGap(each, gap)));
  const gone = [...earlier.values()].filter(({ id }) => isWhole && !present.has(id));
  const matches = appMatcher(filter);
  const pairs: Pair[] = [
    ...all.map((after) => ({ before: earlier.get(after.id), after })),
    ...gone.map((before) => ({ before })),
  ].filter((pair) => matches(appIn(pair).application));
  const results = await Promise.allSettled(names.map((name) => named(pairs, name)));
  const meant = names.length
    ? [...new Set(results.flatMap((each) => (each.status === 'fulfilled' ? each.value : [])))]
    : pairs;
  const unknownNames = results.flatMap((each, index) =>
    each.status === 'rejected' ? { name: names[index] ?? '', error: describeError(each.reason) } : [],
  );
  const isAboutAll = names.length === 0;
  const gaps =
    isAboutAll && change ? await gapsOfChange(head, change) : isAboutAll || unknownNames.length ? head.gaps : [];
  const chosen = new Set(isAboutAll && change ? await touchedBy(head, change, meant) : meant);
  return {
    pairs: [...chosen],
    untouched: meant.filter((pair) => !chosen.has(pair)),
    all,
    isOneDestination: new Set(meant.map((pair) => destinationOf(appIn(pair).application))).size === 1,
    unknownNames,
    problems: [
      ...gaps.map(problemOf),
      ...(isAboutAll ? problems : []),
      ...(isAboutAll && change ? await unmatched(head, change) : []),
    ],
  };
}
