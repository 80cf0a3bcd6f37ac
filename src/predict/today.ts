// What today's cluster shows of the writers, and what of it cannot be carried over to new manifests.

import { reproduces } from '../argocd/compare/reproduce.ts';
import type { Jq } from '../argocd/jq/jq.ts';
import type { Diagnosis } from '../diagnose/diagnosis.ts';
import type { Finding } from '../diagnose/finding.ts';
import { unfolded } from '../diagnose/findings/lookup.ts';
import type { Evidence, ResourceEvidence } from '../evidence/evidence.ts';
import { resourceIn } from '../evidence/lookup.ts';
import { managedFieldsOf } from '../kube/managed-fields.ts';
import { roleOf } from '../kube/managers.ts';
import { describePath, isItemStep } from '../kube/path.ts';
import { describeResource, isSecret, type ResourceRef, resourceKey } from '../kube/resource.ts';
import { equal } from '../util/json.ts';
import type { Doubt } from './doubts.ts';

/** The differences from live objects that no sync would end. Whoever made one that is yet to be adopted may be gone. */
export function lastingFindings(
  { evidence, findings }: Diagnosis,
  observed: ReadonlySet<string>,
  today?: Evidence,
): Finding[] {
  const isManaged = (ref: ResourceRef): boolean =>
    Boolean(today && resourceIn(today, ref)) ||
    managedFieldsOf(resourceIn(evidence, ref)?.live ?? null).some(({ manager }) => roleOf(manager) === 'argocd');
  return unfolded(findings).filter(
    ({ resource, settledBySync }) =>
      resource && !settledBySync && observed.has(resourceKey(resource)) && isManaged(resource),
  );
}

/** An autoscaler that the sync removes sets no count afterwards, and one that stays is foreseen. */
export function actsAgain({ origin, writer, git, path }: Finding): boolean {
  if (origin.at === 'later-write' && origin.scaler) return origin.scaler.name === undefined;
  // The model does the API server's part itself. A field that git never had may be a default that the sync will clear.
  const mayBeDefault = origin.at === 'admission' && git === undefined && !isItemStep(path.at(-1));
  return origin.at !== 'render' && writer.type !== 'api-server' && !mayBeDefault;
}

interface Known {
  /** The app as Argo CD has it, and as the base commit has. */
  readonly today?: Evidence;
  readonly atBase?: Evidence;
  readonly lasting: readonly Finding[];
  /** A checkout was rendered, twice and with nothing masked. Otherwise Argo CD rendered it. */
  readonly isOwnRender: boolean;
}

function whyUnmodelled(today: Evidence, resource: ResourceEvidence, isOwnRender: boolean, jq: Jq): string | undefined {
  if (!resource.live || !resource.target || resource.status === 'Unknown') return undefined;
  if (isSecret(resource.ref))
    return resource.status === 'OutOfSync' && !isOwnRender ? 'Argo CD masks the values of a Secret.' : undefined;
  const proof = reproduces(today, resource, { jq });
  return proof.ok ? undefined : proof.reason;
}

export function doubtsFromToday(evidence: Evidence, { today, atBase, lasting, isOwnRender }: Known, jq: Jq): Doubt[] {
  const about = (ref: ResourceRef, text: string): Doubt[] => {
    const target = resourceIn(evidence, ref)?.target;
    const isDecisive = !atBase || !equal(target, resourceIn(atBase, ref)?.target);
    return target ? [{ text: `${describeResource(ref)} ${text}`, isDecisive }] : [];
  };
  const unmodelled = today?.app.resources.flatMap((resource) => {
    const why = whyUnmodelled(today, resource, isOwnRender, jq);
    return why ? about(resource.ref, `is not checked. ${why}`) : [];
  });
  const unexplained = lasting.flatMap(({ origin, resource, path }) =>
    resource && (origin.at === 'unknown' || (origin.at === 'render' && !isOwnRender))
      ? about(
          resource,
          `already differs${path.length > 0 ? ` in ${describePath(path)}` : ''}, and a sync may not end that.`,
        )
      : [],
  );
  return [...(unmodelled ?? []), ...unexplained];
}
