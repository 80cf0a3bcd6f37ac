// Tells what kind each of an app's sources is, the way that the repo-server does.
import { type Application, appKey, gitSourcesOf } from '../evidence/application.ts';
import { holdsWithheld } from '../evidence/mask.ts';
import type { KubeObject, ResourceRef } from '../kube/resource.ts';
import { UserError } from '../util/errors.ts';
import { fingerprint } from '../util/json.ts';
import { directorySource, isJsonnet, selectedFiles } from './directory.ts';
import type { Draft } from './draft.ts';
import { repositoryName } from './git.ts';
import { helmSource } from './helm/source.ts';
import { kustomizeSource } from './kustomize/source.ts';
import { kustomizationIn } from './kustomize/tree.ts';
import { findObject } from './objects.ts';
import { isUnder, kindAt, placeAt } from './places.ts';
import { type Context, cached, NotRenderable, type Site, type Source, type Subject } from './source.ts';
import { specOf } from './source-spec.ts';
import { checkoutsOf, isChartSource, isImage } from './workspace.ts';

function otherSource(site: Site, whyNot: string): Source {
  return {
    site,
    kind: 'other',
    whyNot,
    render: () => Promise.reject(new NotRenderable(whyNot)),
    uses: (_, place) => Boolean(site.directory && isUnder(place, site.directory)),
    locate: async () => ({ found: false, reason: whyNot }),
    async *candidates() {},
  };
}

const reportedType = ({ app: { status }, index }: Site): string | undefined =>
  status?.sourceTypes?.[index] ?? status?.sourceType;

/** An `oci://` source is a packaged chart, which lies at the image's top, or any other files. */
function isImageOfFiles(site: Site): boolean {
  const { path, kustomize, directory, plugin } = site.spec;
  const isOfOtherType = Boolean(kustomize ?? directory ?? plugin) || (reportedType(site) || 'Helm') !== 'Helm';
  return isImage(site.spec) && (isOfOtherType || !/^\.?\/?$/.test(path ?? ''));
}

function sourcesAt(draft: Draft, site: Site): Source[] {
  const { directory } = site;
  if (isImageOfFiles(site)) {
    const image = repositoryName(site.spec.repoURL);
    return [otherSource(site, `It comes from the OCI image ${image}. Change the files that the image is built from.`)];
  }
  if (holdsWithheld(specOf(draft, site))) {
    return [otherSource(site, "The snapshot withholds the Application's own values. Capture it with --keep-values.")];
  }
  if (isChartSource(site.spec)) return [helmSource(site)];
  if (site.spec.ref && !site.spec.path) return [];
  if (!directory) {
    const isAmbiguous =
      site.context.workspace.checkouts.filter(({ named, remotes }) => named && !remotes.length).length > 1;
    const next = isAmbiguous ? 'name one with --repo, and add the remote there' : 'name one with --repo';
    return [otherSource(site, `There is no checkout of ${repositoryName(site.spec.repoURL)}; ${next}.`)];
  }
  if (kindAt(directory) !== 'directory') return [otherSource(site, `${directory.root} has no ${directory.file}.`)];
  const spec = specOf(draft, site);
  if (spec.plugin || reportedType(site) === 'Plugin') {
    return [otherSource(site, `A plugin renders ${directory.file}, and whydrift runs no plugins.`)];
  }
  if (spec.helm) return [helmSource(site)];
  if (spec.kustomize) return [kustomizeSource(site, directory)];
  if (!spec.directory && kustomizationIn(directory)) return [kustomizeSource(site, directory)];
  if (!spec.directory && kindAt(placeAt(directory, 'Chart.yaml'))) return [helmSource(site)];
  const jsonnet = selectedFiles(draft, site, directory).find(isJsonnet);
  return [
    ...(jsonnet ? [otherSource(site, `It comes from Jsonnet (${jsonnet.file}), which whydrift does not render.`)] : []),
    directorySource(site, directory),
  ];
}

export const openSources = (context: Context, app: Application, draft: Draft): Promise<Source[]> =>
  cached(context, `sources ${appKey(app)} ${fingerprint(app.spec)}`, async () => {
    const checkouts = await checkoutsOf(context.workspace, app);
    return gitSourcesOf(app.spec).flatMap((spec, index) => {
      const root = checkouts[index]?.root;
      const directory = root === undefined ? undefined : placeAt({ root, file: '.' }, spec.path ?? '.');
      return sourcesAt(draft, { context, app, index, spec, checkouts, directory });
    });
  });

export type Producer =
  | (Subject & { readonly source: Source; readonly unchecked?: string })
  /** With no source, every source was rendered and none has the object. */
  | { readonly object?: undefined; readonly source?: Source };

/** The source that makes an object. `targets`, Argo CD's own render, stands in where a program is missing. */
export async function producerOf(
  sources: readonly Source[],
  draft: Draft,
  ref: ResourceRef,
  targets: readonly KubeObject[],
): Promise<Producer> {
  const failures: { source: Source; error: UserError }[] = [];
  for (const source of sources.toReversed()) {
    try {
      const objects = await source.render(draft);
      const object = findObject(objects, ref, source.site.app);
      if (object) return { source, object, objects, canRender: true };
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      failures.push({ source, error });
    }
  }
  const broken = failures.find(({ error }) => !(error instanceof NotRenderable));
  if (broken) throw broken.error;
  const [only, another] = failures;
  if (!only) return {};
  const object = findObject(targets, ref, only.source.site.app);
  const whyNot = only.error.message;
  if (!object || another || only.source.kind === 'other') return { source: { ...only.source, whyNot } };
  return { source: only.source, object, objects: targets, canRender: false, unchecked: whyNot };
}
