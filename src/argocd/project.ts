// What an AppProject lets an app manage.

import { type Application, type Destination, syncStatusOf } from '../evidence/application.ts';
import type { AppEvidence, ResourceEvidence } from '../evidence/evidence.ts';
import type { ResourceRef } from '../kube/resource.ts';
import { dig, type Json, listAt, textAt } from '../util/json.ts';
import { matchesGlob } from './compare/glob.ts';
import type { Refusal } from './refusal.ts';

/** The lists to which a global project adds its own. */
export const INHERITED = [
  'destinations',
  'sourceRepos',
  'syncWindows',
  'clusterResourceWhitelist',
  'clusterResourceBlacklist',
  'namespaceResourceWhitelist',
  'namespaceResourceBlacklist',
] as const;

export const projectList = ({ project, globalProjects = [] }: AppEvidence, list: (typeof INHERITED)[number]): Json[] =>
  [project, ...globalProjects].flatMap((each) => listAt(each, 'spec', list));

const matches = (pattern: string, text: string): boolean =>
  pattern.startsWith('!') ? !matchesGlob(pattern.slice(1), text) : matchesGlob(pattern, text);

/** Only Argo CD knows which name goes with which server, so an entry for a cluster named the other way may be this one. */
function mayBeCluster(entry: Json, { name, server }: Destination = {}): boolean {
  const pattern = textAt(entry, server ? 'server' : 'name');
  return !pattern || matches(pattern, server ?? name ?? '');
}

/** False where the project, or what adds to it, was not read. */
function forbidsNamespace(app: AppEvidence, namespace: string): boolean {
  const entries = projectList(app, 'destinations');
  if (namespace === '' || entries.length === 0 || app.gaps.some(({ topic }) => topic === 'projects')) return false;
  const patterns = entries
    .filter((each) => mayBeCluster(each, app.application.spec.destination))
    .map((each) => textAt(each, 'namespace') ?? '')
    .concat(app.scopedNamespaces ?? []);
  const isDenied = patterns.some((pattern) => pattern.startsWith('!') && !matches(pattern, namespace));
  return isDenied || !patterns.some((pattern) => matches(pattern, namespace));
}

/** Why the project keeps Argo CD from applying the object, if it does. */
export function projectRefusal(app: AppEvidence, { ref, status, target }: ResourceEvidence): Refusal | undefined {
  if (!target || syncStatusOf(app.application) === 'Unknown') return undefined;
  // In an app that it did compare, Argo CD leaves an object without a status for this reason alone.
  if (status === 'Unknown')
    return {
      kind: 'project',
      limit: 'kind',
      message: 'it gives the object no status, as it does for a kind that the project forbids',
    };
  if (!forbidsNamespace(app, ref.namespace)) return undefined;
  return {
    kind: 'project',
    limit: 'destination',
    message: `namespace ${ref.namespace} is none of the project's destinations`,
  };
}

export interface ExcludedObject {
  readonly ref: ResourceRef;
  /** Where its labels leave it out, and not its kind. */
  readonly selector?: string;
}

const EXCLUDED = /^Resource (\S*)\/(\S+) (\S+) (?:is excluded|does not match the resource selector "(.*)")/;

/** Git has these, and argocd-cm keeps Argo CD from applying or comparing them. It does not tell their namespaces. */
export const excludedObjects = ({ status }: Application): ExcludedObject[] =>
  (status?.conditions ?? []).flatMap(({ type, message = '' }) => {
    const [, group = '', kind, name, selector] = EXCLUDED.exec(message) ?? [];
    return type === 'ExcludedResourceWarning' && kind && name
      ? { ref: { group, kind, namespace: '', name }, selector }
      : [];
  });

/** Evidence from before whydrift read global projects lacks their lists, so this alone does not show a refusal. */
export function unlistedKind(app: AppEvidence, { group, kind }: ResourceRef, isNamespaced: boolean): boolean {
  const scope = isNamespaced ? 'namespace' : 'cluster';
  const [allowed, denied] = [
    projectList(app, `${scope}ResourceWhitelist`),
    projectList(app, `${scope}ResourceBlacklist`),
  ];
  const isThis = (each: Json): boolean =>
    matchesGlob(textAt(each, 'group') ?? '', group) && matchesGlob(textAt(each, 'kind') ?? '', kind);
  const allowsAll =
    isNamespaced && allowed.length === 0 && dig(app.project, 'spec', 'namespaceResourceWhitelist') === undefined;
  return app.project !== undefined && (!(allowsAll || allowed.some(isThis)) || denied.some(isThis));
}
