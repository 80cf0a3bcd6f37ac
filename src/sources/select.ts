// Which apps a command line means.
import { type Application, appKey, qualifiedName } from '../evidence/application.ts';
import { parseLabelSelector } from '../kube/label-selector.ts';
import { UserError } from '../util/errors.ts';
import { series } from '../util/words.ts';
import type { SourceOptions } from './options.ts';
import type { AppFilter, Source } from './source.ts';

export const IN_CLUSTER = { name: 'in-cluster', server: 'https://kubernetes.default.svc' } as const;

const withoutSlash = (address: string | undefined): string | undefined => address?.replace(/\/$/, '');

export function deploysTo({ spec }: Application, cluster: string): boolean {
  const names = [spec.destination?.name, withoutSlash(spec.destination?.server)];
  const aliases: string[] = Object.values(IN_CLUSTER);
  const wanted = withoutSlash(cluster) ?? '';
  return (aliases.includes(wanted) ? aliases : [wanted]).some((each) => names.includes(each));
}

export const destinationOf = (app: Application): string =>
  deploysTo(app, IN_CLUSTER.name)
    ? IN_CLUSTER.name
    : (app.spec.destination?.server ?? app.spec.destination?.name ?? '');

export const sameAddress = (a: string, b = ''): boolean =>
  a.replace(/(:443)?\/?$/, '').toLowerCase() === b.replace(/(:443)?\/?$/, '').toLowerCase();

export function appMatcher(filter: AppFilter = {}): (app: Application) => boolean {
  const { project, selector, cluster, namespace, appNamespace } = filter;
  const hasLabels = parseLabelSelector(selector ?? '');
  const usesNamespace = ({ spec, status }: Application): boolean =>
    spec.destination?.namespace === namespace || (status?.resources ?? []).some((each) => each.namespace === namespace);
  return (app) =>
    (!project?.length || project.includes(app.spec.project ?? 'default')) &&
    hasLabels(app.metadata.labels) &&
    (!cluster || deploysTo(app, cluster)) &&
    (!namespace || usesNamespace(app)) &&
    (!appNamespace || app.metadata.namespace === appNamespace);
}

const order = (a: string, b: string): number => (a < b ? -1 : Number(a > b));

/** Whether the list is the whole fleet. Files and snapshots hold only some of it. */
export const listsEveryApp = (options: SourceOptions): boolean => {
  const { project, selector, cluster, namespace, appNamespace, live, snapshot } = options;
  return !(project?.length || selector || cluster || namespace || appNamespace || live || snapshot);
};

export const sortedByName = (apps: readonly Application[]): Application[] =>
  apps.toSorted((a, b) => order(a.metadata.name, b.metadata.name) || order(a.metadata.namespace, b.metadata.namespace));

/** A bare name means the app in Argo CD's own namespace, or else the only app of that name. */
export async function findApp(apps: readonly Application[], name: string, where: string): Promise<Application> {
  const exact = apps.find((app) => appKey(app) === name) ?? apps.find((app) => qualifiedName(app) === name);
  const namesakes = apps.filter((app) => app.metadata.name === name);
  const found = exact ?? (namesakes.length === 1 ? namesakes[0] : undefined);
  if (found) return found;
  if (namesakes.length > 1) {
    throw new UserError(`Several apps are named ${name}.`, `Write ${series(namesakes.map(appKey), 'or')}.`);
  }
  const { default: fuzzysort } = await import('fuzzysort');
  const names = apps.map(qualifiedName);
  const similar = fuzzysort.go(name, names, { limit: 3, threshold: 0 }).map(({ target }) => target);
  const next =
    similar.length > 0 ? `Did you mean ${series(similar, 'or')}?` : 'Run whydrift with no name to see the apps.';
  throw new UserError(`There is no app named ${name} ${where}.`, next);
}

/** The apps named, in that order and each once; with no names, every app that passes the filter. */
export async function selectApps(
  source: Source,
  names: readonly string[],
  filter: AppFilter,
  signal?: AbortSignal,
): Promise<readonly Application[]> {
  if (names.length === 0) return source.listApps(filter, signal);
  const matches = appMatcher(filter);
  const qualified = (name: string): string =>
    filter.appNamespace && !name.includes('/') ? `${filter.appNamespace}/${name}` : name;
  const apps = await Promise.all(names.map((name) => source.getApp(qualified(name), signal)));
  const excluded = apps.find((app) => !matches(app));
  if (excluded) {
    throw new UserError(
      `The app ${qualifiedName(excluded)} does not pass the filters.`,
      'Drop the name or the filters.',
    );
  }
  return [...new Map(apps.map((app) => [appKey(app), app])).values()];
}
