import type { Evidence } from '../evidence/evidence.ts';
import type { FieldPath } from '../kube/path.ts';
import { describeResource, type ResourceRef } from '../kube/resource.ts';
import { newDraft } from './draft.ts';
import { openSources, producerOf } from './open-sources.ts';
import { contextFor, targetsOf } from './render.ts';
import { OutOfRenders } from './renderer.ts';
import type { Location } from './source.ts';
import type { Workspace } from './workspace.ts';

export type { Location };

/** The file and line that produce each field, in the order given. It ends early when the renders run out. */
export async function locateFields(
  workspace: Workspace,
  evidence: Evidence,
  fields: readonly { readonly resource: ResourceRef; readonly path: FieldPath }[],
  { signal }: { readonly signal?: AbortSignal } = {},
): Promise<Location[]> {
  const draft = newDraft();
  const sources = await openSources(contextFor(workspace, { ...evidence, signal }), evidence.app.application, draft);
  const locations: Location[] = [];
  try {
    for (const { resource, path } of fields) {
      const produced = await producerOf(sources, draft, resource, targetsOf(evidence));
      const reason = produced.source?.whyNot ?? `The app's source does not declare ${describeResource(resource)}.`;
      locations.push(produced.object ? await produced.source.locate(draft, produced, path) : { found: false, reason });
    }
  } catch (error) {
    if (!(error instanceof OutOfRenders)) throw error;
  }
  return locations;
}

export function describeLocation(location: Location): string {
  if (!location.found) return location.reason;
  const remarks = [location.via, location.exact ? undefined : 'would go below this line'].filter(Boolean);
  return `${location.file}:${location.line}${remarks.length ? ` (${remarks.join('; ')})` : ''}`;
}
