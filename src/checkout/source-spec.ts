// A source's options as the repo-server sees them: the Application's, under those of the .argocd-source files.
import { type AppSource, appKey, instanceName } from '../evidence/application.ts';
import { withValueAt } from '../kube/path.ts';
import { withKey } from '../kube/rewrite.ts';
import { dig, entriesOf, isObject, type Json, type JsonObject, own } from '../util/json.ts';
import { type Draft, documentsIn } from './draft.ts';
import { objectAtSpot, type Spot, withSpot } from './manifest-files.ts';
import { type Place, placeAt } from './places.ts';
import type { Candidate, Site } from './source.ts';
import { comparedRevision } from './workspace.ts';
import { mainDocument } from './yaml/file.ts';

/** Maps merge, and anything else replaces. A null stays, as a sign that the value was taken out. */
export function overlaid(base: Json | undefined, over: Json): Json {
  if (!isObject(base) || !isObject(over)) return over;
  const merged = entriesOf(over).map(([key, value]) => [key, overlaid(own(base, key), value)]);
  return Object.fromEntries([...entriesOf(base), ...merged]);
}

/** For every app of the directory, and for this app alone. They need not exist. */
export const overridePlaces = ({ directory, app }: Site): Place[] =>
  directory
    ? ['.argocd-source.yaml', `.argocd-source-${instanceName(app)}.yaml`].map((name) => placeAt(directory, name))
    : [];

const overrideFiles = (draft: Draft, site: Site): Spot[] =>
  overridePlaces(site).flatMap((place) => {
    const documents = documentsIn(draft, place);
    return documents.length ? [{ place, document: mainDocument(documents), within: [] }] : [];
  });

const siteKey = ({ app, index }: Site): string => `${appKey(app)}#${index}`;

export function specOf(draft: Draft, site: Site): AppSource {
  const { repoURL, path, chart, targetRevision } = site.spec;
  const overrides = overrideFiles(draft, site).map((spot) => objectAtSpot(draft, spot));
  const merged = overrides.reduce<Json>(overlaid, draft.sources.get(siteKey(site)) ?? site.spec);
  return { ...(merged as JsonObject), repoURL, path, chart, targetRevision };
}

export type OptionPath = readonly [section: 'helm' | 'kustomize', option: string];

/** The .argocd-source file that sets the option, if one does. */
export const overrideOf = (draft: Draft, site: Site, option: OptionPath): Spot | undefined =>
  overrideFiles(draft, site).findLast((spot) => dig(objectAtSpot(draft, spot), ...option) !== undefined);

/** Changes one option where it is set. */
export function withOption(
  draft: Draft,
  site: Site,
  option: OptionPath,
  change: (value: Json | undefined) => Json | undefined,
): Candidate {
  const [section] = option;
  const sourceChange = (source: JsonObject): JsonObject => {
    const changed = withValueAt(source, option, change(dig(source, ...option)));
    return entriesOf(own(changed, section)).length ? changed : withKey(changed, section, undefined);
  };
  const override = overrideOf(draft, site, option);
  if (override) return { draft: withSpot(draft, override, sourceChange(objectAtSpot(draft, override))) };
  const changed = sourceChange(draft.sources.get(siteKey(site)) ?? site.spec) as AppSource;
  return { draft: { ...draft, sources: new Map(draft.sources).set(siteKey(site), changed) }, sourceChange };
}

/** Starts an option in the app's own .argocd-source file. None where that would hide one that is set. */
export function withOverride(draft: Draft, site: Site, option: OptionPath, value: Json): Draft | undefined {
  const place = overridePlaces(site).at(-1);
  if (!place || dig(specOf(draft, site), ...option) !== undefined) return undefined;
  const spot = { place, document: Math.max(0, mainDocument(documentsIn(draft, place))), within: [] };
  return withSpot(draft, spot, withValueAt(objectAtSpot(draft, spot), option, value));
}

/** Fills in the variables of Argo CD's build environment. As there, an unknown one is empty. */
export function withBuildEnvironment(text: string, { app, index, spec }: Site): string {
  const revision = comparedRevision(app, index) ?? '';
  const variables: Record<string, string | undefined> = {
    $: '$',
    ARGOCD_APP_NAME: instanceName(app),
    ARGOCD_APP_NAMESPACE: app.spec.destination?.namespace,
    ARGOCD_APP_PROJECT_NAME: app.spec.project,
    ARGOCD_APP_REVISION: revision,
    ARGOCD_APP_REVISION_SHORT: revision.slice(0, 7),
    ARGOCD_APP_REVISION_SHORT_8: revision.slice(0, 8),
    ARGOCD_APP_SOURCE_PATH: spec.path,
    ARGOCD_APP_SOURCE_REPO_URL: spec.repoURL,
    ARGOCD_APP_SOURCE_TARGET_REVISION: spec.targetRevision,
  };
  return text.replace(/\$(\$|\w+|\{\w+\})/g, (_, name: string) => own(variables, name.replace(/[{}]/g, '')) ?? '');
}
