// An app once Argo CD has seen the new manifests, and before it syncs them.

import { configOf } from '../argocd/compare/config.ts';
import { schemaOf } from '../argocd/compare/reproduce.ts';
import { applyModeOf } from '../argocd/compare/strategy.ts';
import { applied } from '../argocd/compare/sync.ts';
import type { Jq } from '../argocd/jq/jq.ts';
import { instanceName } from '../evidence/application.ts';
import type { Evidence, ResourceEvidence } from '../evidence/evidence.ts';
import { resourceIn } from '../evidence/lookup.ts';
import { holdsWithheld, isWithheld } from '../evidence/mask.ts';
import { leavesOf } from '../kube/leaves.ts';
import { withKeyedSteps } from '../kube/list-keys.ts';
import { withValuesAt } from '../kube/many-paths.ts';
import { valueAt } from '../kube/path.ts';
import { isSecret, type KubeObject, refOf, resourceKey } from '../kube/resource.ts';
import { exclusionOf } from './exclusions.ts';
import { type Sides, withComparison, withStatus } from './status.ts';
import { ownerOf, type Targets } from './targets.ts';

/** What is known of the objects that exist. */
export interface Existing {
  /** By resource key: those that were read besides the deployed app's own. */
  readonly read: ReadonlyMap<string, KubeObject>;
  /** What was not read does not exist, Secrets apart. */
  readonly isWhole: boolean;
  /** The app as a sync of the base commit would leave it. It stands in for what was not read. */
  readonly atBase?: Evidence;
}

export interface BeforeSync {
  readonly evidence: Evidence;
  /** The keys of the objects whose live side was read, and is no model. */
  readonly observed: ReadonlySet<string>;
}

/** Argo CD masks a Secret in its own way, so one that exists is taken to hold what git has. */
function asIfSynced(evidence: Evidence, target: KubeObject): KubeObject | null {
  const config = configOf(evidence);
  const schema = schemaOf(evidence, { target, live: null });
  return applied({ live: null, sent: target, mode: applyModeOf(config, { target }) }, { config, schema }).stored;
}

/** A snapshot has a digest for a value that was as git had it. It is taken to be so still. */
function withoutDigests(evidence: Evidence, live: KubeObject, target: KubeObject | null): KubeObject {
  if (!holdsWithheld(live)) return live;
  const schema = schemaOf(evidence, { target, live });
  const values = leavesOf(live)
    .filter(({ value }) => isWithheld(value))
    .map(({ path }) => ({ path, value: valueAt(target, withKeyedSteps(path, live, schema)) }));
  return withValuesAt(
    live,
    values.filter(({ value }) => value !== undefined),
  );
}

/** `evidence` has the new Application, with the resources of the deployed app if there is one. */
export function beforeSync(evidence: Evidence, targets: Targets, existing: Existing, jq: Jq): BeforeSync {
  const { read, isWhole, atBase } = existing;
  const { application } = evidence.app;
  const observed = new Set<string>();

  function sidesOf(ref: ResourceEvidence['ref'], target: KubeObject | null): Sides {
    const deployed = resourceIn(evidence, ref);
    const live = deployed?.live ?? read.get(resourceKey(ref));
    const modelled = (atBase && resourceIn(atBase, ref)?.live) ?? null;
    if (isSecret(ref) && target)
      return { ref, target, live: modelled ?? (live && !atBase ? asIfSynced(evidence, target) : null) };
    if (!live) return { ref, target, live: isWhole && !isSecret(ref) ? null : modelled };
    observed.add(resourceKey(ref));
    return { ref, target, live: withoutDigests(evidence, live, target), health: deployed?.health };
  }

  const all = [...targets.objects.values()];
  const declared = all.filter((each) => !exclusionOf(evidence, each)).map((each) => sidesOf(refOf(each), each));
  // Argo CD lists, with no status, objects that only carry a copy of its mark. It never prunes those.
  const former = [...evidence.app.resources.filter(({ status }) => status), ...(atBase?.app.resources ?? [])];
  const left = new Map(
    former.map(({ ref }) => [resourceKey(ref), ref] as const).filter(([key]) => !targets.objects.has(key)),
  );
  const isOurs = ({ ref, live }: Sides): boolean =>
    live !== null && (Boolean(resourceIn(evidence, ref)) || ownerOf(evidence, live) === instanceName(application));
  const leftOver = [...left.values()].map((ref) => sidesOf(ref, null)).filter(isOurs);
  const fresh = withStatus(
    { ...evidence, app: { ...evidence.app, hooks: targets.hooks } },
    { conditions: all.flatMap((each) => exclusionOf(evidence, each) ?? []) },
  );
  return { evidence: withComparison(fresh, [...declared, ...leftOver], jq), observed };
}
