// The commonest faults that validation refuses, for a manifest that no dry run has tried.

import { isBuiltIn } from '../argocd/compare/built-in.ts';
import { configOf } from '../argocd/compare/config.ts';
import { schemaOf } from '../argocd/compare/reproduce.ts';
import { misfitsOf } from '../argocd/compare/server/decode.ts';
import { isForced } from '../argocd/compare/strategy.ts';
import type { Applied } from '../argocd/gates/steps.ts';
import { matchesSelector } from '../evidence/admission/selector.ts';
import type { Evidence } from '../evidence/evidence.ts';
import { holdsMask } from '../evidence/mask.ts';
import { describePath, valueAt } from '../kube/path.ts';
import { parseQuantity } from '../kube/quantity.ts';
import type { KubeObject } from '../kube/resource.ts';
import { schemaAt, schemaFor } from '../kube/schema.ts';
import { dig, type Json } from '../util/json.ts';

function missesItsPods(manifest: KubeObject): boolean {
  const selector = dig(manifest, 'spec', 'selector');
  const labels = dig(manifest, 'spec', 'template', 'metadata', 'labels');
  const isWorkload = manifest.apiVersion === 'apps/v1' && dig(manifest, 'spec', 'template') !== undefined;
  return isWorkload && !holdsMask([selector ?? null, labels ?? null]) && !matchesSelector(selector, labels);
}

/** A masked value fits any type, so a Secret is asked before it is masked. The answer quotes no value. */
export function wrongTypeIn(manifest: KubeObject, schema = schemaFor(manifest)): string | undefined {
  const faults = misfitsOf(manifest, schema)
    .filter(({ problem, path }) => problem === 'wrong-type' && path[0] !== 'status')
    .map(({ path }) => {
      const isBytes = schemaAt(schema, path)?.node.format === 'byte' && typeof valueAt(manifest, path) === 'string';
      return `${describePath(path)}: Invalid value: ${isBytes ? 'it is not base64' : "cannot convert it to the field's type"}`;
    });
  return faults.join(', ') || undefined;
}

/** A request that was never granted may be taken back. */
function shrinks(target: KubeObject, live: KubeObject): boolean {
  const amount = (holder: Json | undefined): bigint | undefined => parseQuantity(dig(holder, 'storage'))?.nanos;
  const [wanted, asked] = [target, live].map(({ spec }) => amount(dig(spec, 'resources', 'requests')));
  const granted = amount(dig(live, 'status', 'capacity')) ?? asked;
  return wanted !== undefined && [asked, granted].every((size) => size !== undefined && wanted < size);
}

function forbiddenUpdate({ ref, target, live }: Applied): string | undefined {
  if (!live || ref.group !== '') return undefined;
  if (ref.kind === 'PersistentVolumeClaim' && shrinks(target, live))
    return 'spec.resources.requests.storage: Forbidden: field can not be less than previous value';
  const isHeadless = (service: KubeObject): boolean => dig(service, 'spec', 'clusterIP') === 'None';
  const losesAddress =
    ref.kind === 'Service' && isHeadless(target) && !isHeadless(live) && dig(live, 'spec', 'type') !== 'ExternalName';
  return losesAddress ? 'spec.clusterIP: Invalid value: may not change once set' : undefined;
}

export function invalidPart(evidence: Evidence, resource: Applied): string | undefined {
  const { target } = resource;
  const wrongType = wrongTypeIn(target, schemaOf(evidence, resource));
  if (wrongType) return wrongType;
  if (isBuiltIn(target) && missesItsPods(target))
    return 'spec.template.metadata.labels: Invalid value: the selector does not match the labels';
  const update = forbiddenUpdate(resource);
  return update && !isForced(configOf(evidence), resource) ? update : undefined;
}
