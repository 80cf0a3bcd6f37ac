// Runs `kustomize build` with the options that Argo CD gives it, apart from those that allow plugins.

import { behaviourOf } from '../../argocd/releases.ts';
import { parseManifests } from '../../kube/manifests.ts';
import type { KubeObject } from '../../kube/resource.ts';
import { dig, entriesOf, isObject, type Json, type JsonObject, listAt, textAt } from '../../util/json.ts';
import { stringifyJson } from '../../util/json-text.ts';
import { bytesIn, type Draft } from '../draft.ts';
import { capabilityFlags, helmFor } from '../helm/program.ts';
import { isUnder, kindAt, type Place, placeAt } from '../places.ts';
import { renderCopy } from '../renderer.ts';
import { NotRenderable, type Site } from '../source.ts';
import { specOf, withBuildEnvironment } from '../source-spec.ts';
import { imageEntry } from './images.ts';
import { allFiles, allLayers, kustomizationIn, type Layer, layerAt } from './tree.ts';

const HARMLESS_FLAGS =
  /--(load-restrictor|reorder|helm-kube-version|helm-api-versions)[= ]+\S+|--enable-(helm|managedby-label)(?!\S)/g;

function componentsOf(options: JsonObject | undefined, { context }: Site, directory: Place): readonly Json[] {
  const isOptional = dig(options, 'ignoreMissingComponents') === true;
  const isThere = behaviourOf(context.argocd?.version).componentsNeedKustomization ? kustomizationIn : kindAt;
  return listAt(options, 'components').filter((path) => !isOptional || isThere(placeAt(directory, String(path))));
}

export const overlayOf = (draft: Draft, site: Site, directory: Place): Layer =>
  layerAt(draft, directory, componentsOf(specOf(draft, site).kustomize, site, directory));

/** What the repo-server's `kustomize edit` calls make of the kustomization. */
function withOptions({ kustomization, directory }: Layer, options: JsonObject, site: Site): JsonObject {
  const filled = (key: string, fill: boolean): JsonObject | undefined => {
    const pairs = entriesOf(dig(options, key)).map(([name, value]) => [
      name,
      fill ? withBuildEnvironment(String(value), site) : value,
    ]);
    return pairs.length ? Object.fromEntries(pairs) : undefined;
  };
  const merged = (key: string, pairs: JsonObject | undefined): Json | undefined => {
    const own = dig(kustomization, key);
    return pairs ? { ...(isObject(own) ? own : {}), ...pairs } : own;
  };
  const replacing = (key: string, entries: readonly Json[]): Json[] => [
    ...listAt(kustomization, key).filter((own) => !entries.some((entry) => dig(entry, 'name') === dig(own, 'name'))),
    ...entries,
  ];
  const labels = filled('commonLabels', true);
  const isLoose = dig(options, 'labelWithoutSelector') === true;
  const images = listAt(options, 'images').map((image) => imageEntry(withBuildEnvironment(String(image), site)));
  const replicas = listAt(options, 'replicas').map((each) => ({
    name: dig(each, 'name'),
    count: Number(dig(each, 'count')),
  }));
  const looseLabels =
    labels && isLoose ? [{ pairs: labels, includeTemplates: dig(options, 'labelIncludeTemplates') }] : [];
  const named = ['namePrefix', 'nameSuffix', 'namespace'].filter((key) => textAt(options, key));
  return {
    ...kustomization,
    ...Object.fromEntries(named.map((key) => [key, textAt(options, key)])),
    images: replacing('images', images),
    replicas: replacing('replicas', replicas),
    labels: [...listAt(kustomization, 'labels'), ...looseLabels],
    commonLabels: merged('commonLabels', isLoose ? undefined : labels),
    commonAnnotations: merged(
      'commonAnnotations',
      filled('commonAnnotations', dig(options, 'commonAnnotationsEnvsubst') === true),
    ),
    patches: [...listAt(kustomization, 'patches'), ...listAt(options, 'patches')],
    components: [...new Set([...listAt(kustomization, 'components'), ...componentsOf(options, site, directory)])],
  };
}

export const hasCharts = (overlay: Layer): boolean =>
  allLayers(overlay).some(({ kustomization }) => listAt(kustomization, 'helmCharts').length > 0);

/** Where argocd-cm cannot be read, a source that needs a flag shows that Argo CD passes it. */
async function flagsFor(overlay: Layer, { context }: Site, options: JsonObject | undefined): Promise<string[]> {
  const configured = context.argocd?.config?.['kustomize.buildOptions']?.match(HARMLESS_FLAGS) ?? [];
  const layers = allLayers(overlay);
  const reachesOut = layers.some(({ files, directory }) => files.some((file) => !isUnder(file, directory)));
  const forHelm = async (): Promise<string[]> => [
    '--enable-helm',
    `--helm-command=${(await helmFor(context)).program}`,
    ...capabilityFlags(context, options, 'helm-'),
  ];
  return [
    ...configured.map((flag) => flag.replace(/[= ]+/, '=')),
    ...(reachesOut ? ['--load-restrictor=LoadRestrictionsNone'] : []),
    ...(hasCharts(overlay) ? await forHelm() : []),
  ];
}

/** Kustomize hands these to helm as they are, where one could name a post-renderer. */
function refuseHelmFlags(overlay: Layer): void {
  for (const { kustomization, spot } of allLayers(overlay)) {
    const names = listAt(kustomization, 'helmCharts').flatMap((chart) => [
      textAt(chart, 'name'),
      textAt(chart, 'releaseName'),
    ]);
    const flag = names.find((name) => name?.startsWith('-'));
    if (flag)
      throw new NotRenderable(`${spot.place.file} gives helm the flag ${flag} as a name, so it is not rendered.`);
  }
}

export async function build(draft: Draft, site: Site, directory: Place, again?: boolean): Promise<KubeObject[]> {
  const overlay = overlayOf(draft, site, directory);
  refuseHelmFlags(overlay);
  const files = new Map<string, Uint8Array | string>();
  for (const place of allFiles(overlay)) {
    const bytes = bytesIn(draft, place);
    if (bytes) files.set(place.file, bytes);
  }
  const options = specOf(draft, site).kustomize;
  if (options) files.set(overlay.spot.place.file, stringifyJson(withOptions(overlay, options, site)));
  const args = [`./${directory.file}`, ...(await flagsFor(overlay, site, options))];
  const programs = [
    ['kustomize', 'build', ...args],
    ['kubectl', 'kustomize', ...args],
  ] as const;
  const read = (output: string): KubeObject[] => parseManifests(output, "Kustomize's output");
  return renderCopy(site.context, { programs, files, what: directory.file }, read, again);
}
