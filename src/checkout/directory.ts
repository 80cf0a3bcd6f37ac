// A directory of plain YAML and JSON.
import { posix } from 'node:path';
import { applyEdits } from '../kube/edit.ts';
import type { KubeObject } from '../kube/resource.ts';
import { dig, textAt } from '../util/json.ts';
import { unlessBroken } from './broken.ts';
import { bytesIn, type Draft, textIn, withText } from './draft.ts';
import { matchesGlob } from './glob.ts';
import { locationOf, type Manifest, manifestsIn, spotBelow, withSpot } from './manifest-files.ts';
import { filesUnder, isUnder, type Place, placeAt } from './places.ts';
import type { Site, Source } from './source.ts';
import { specOf } from './source-spec.ts';

const SKIP_MARK = '+argocd:skip-file-rendering';

function isSelected(draft: Draft, site: Site, directory: Place, place: Place): boolean {
  const options = specOf(draft, site).directory;
  const path = posix.relative(directory.file, place.file);
  const [include, exclude] = [textAt(options, 'include'), textAt(options, 'exclude')];
  return (
    isUnder(place, directory) &&
    (dig(options, 'disableExtensionFilter') === true || /\.(ya?ml|json|jsonnet)$/.test(path)) &&
    (dig(options, 'recurse') === true || !path.includes('/')) &&
    !(exclude && matchesGlob(exclude, path, 'cross-slashes')) &&
    (!include || matchesGlob(include, path, 'cross-slashes'))
  );
}

export function selectedFiles(draft: Draft, site: Site, directory: Place): Place[] {
  const depth = dig(specOf(draft, site).directory, 'recurse') === true ? 'deep' : 'flat';
  return filesUnder(directory, depth).filter((place) => isSelected(draft, site, directory, place));
}

const looksLikeManifest = (text: string): boolean =>
  ['apiVersion', 'kind', 'metadata'].every((key) => text.includes(`${key}:`) || text.includes(`"${key}"`));

export const isJsonnet = ({ file }: Place): boolean => file.endsWith('.jsonnet');

/** Git keeps no empty folder, and Argo CD fails an app whose path does not exist. */
function keepingFolder(draft: Draft, directory: Place): Draft {
  const keep = placeAt(directory, '.gitkeep');
  const isEmpty = ![keep, ...filesUnder(directory, 'deep')].some((place) => bytesIn(draft, place));
  return isEmpty ? withText(draft, keep, '# Argo CD needs this folder to exist.\n') : draft;
}

export function directorySource(site: Site, directory: Place): Source {
  let files: Place[] | undefined;
  const manifests = (draft: Draft): Manifest[] => {
    files ??= selectedFiles(draft, site, directory).filter(
      (place) => !isJsonnet(place) && bytesIn(draft, place) && !textIn(draft, place).includes(SKIP_MARK),
    );
    // Like Argo CD, it passes over a broken file that does not look like a manifest.
    return files.flatMap((place) => {
      const read = (): Manifest[] => manifestsIn(draft, place);
      return looksLikeManifest(textIn(draft, place)) ? read() : unlessBroken(read, []);
    });
  };
  const manifestOf = (draft: Draft, object: KubeObject): Manifest | undefined =>
    manifests(draft).findLast((manifest) => manifest.object === object);
  return {
    site,
    kind: 'directory',
    whyNot: 'The manifest cannot be edited so that only this changes.',
    render: async (draft) => manifests(draft).map(({ object }) => object),
    uses: (draft, place) => isSelected(draft, site, directory, place),
    async locate(draft, { object }, path) {
      const manifest = manifestOf(draft, object);
      return manifest
        ? locationOf(draft, spotBelow(manifest, ...path))
        : { found: false, reason: 'No file declares it.' };
    },
    async *candidates(draft, { object, edits, comments }) {
      const manifest = manifestOf(draft, object);
      if (!manifest) return;
      const edited = withSpot(draft, manifest, applyEdits(object, edits) ?? undefined, comments);
      yield { draft: bytesIn(edited, manifest.place) ? edited : keepingFolder(edited, directory) };
    },
  };
}
