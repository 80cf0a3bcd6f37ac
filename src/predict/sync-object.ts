// One object through a sync: the apply, admission, and then the controllers' turn.

import { hasGoType } from '../argocd/compare/built-in.ts';
import type { Admit } from '../argocd/compare/compare.ts';
import { configOf } from '../argocd/compare/config.ts';
import { writeAs } from '../argocd/compare/server/write.ts';
import { sync } from '../argocd/compare/sync.ts';
import type { Applied } from '../argocd/gates/steps.ts';
import type { Jq } from '../argocd/jq/jq.ts';
import { actIn, afterControllers, type Situation, scenarioFor } from '../diagnose/simulate/scenario.ts';
import type { Evidence } from '../evidence/evidence.ts';
import { recordedDryRun } from '../evidence/lookup.ts';
import { lifetimeIn } from '../kube/lifetime.ts';
import type { KubeObject } from '../kube/resource.ts';
import { admissionOf } from './admission.ts';
import { invalidValuesIn } from './invalid-values.ts';
import { refusalOf } from './refusals.ts';
import { FORESEEN_WRITERS } from './writers/writers.ts';

export interface Synced {
  /** Null where it was never created, or has removed itself. */
  readonly live: KubeObject | null;
  readonly refusal?: string;
  readonly admit?: Admit;
  /** Why a controller that has not been seen at work is expected to write to it. */
  readonly basis?: string;
}

const WITH_GENERATION = /^(apps|batch|policy|(networking|apiextensions|admissionregistration)\.k8s\.io)\//;

/** What the server gives a new object, and what an ignore rule may select by. */
function asCreated(evidence: Evidence, target: KubeObject, object: KubeObject): KubeObject {
  const run = recordedDryRun(evidence, target);
  const hasGeneration =
    run?.outcome === 'accepted'
      ? run.stored.metadata.generation !== undefined
      : !hasGoType(object) || WITH_GENERATION.test(object.apiVersion);
  const metadata = {
    ...object.metadata,
    uid: '00000000-0000-0000-0000-000000000000',
    resourceVersion: '1',
    creationTimestamp: '1970-01-01T00:00:00Z',
    ...(hasGeneration && { generation: 1 }),
  };
  return { ...object, metadata };
}

/** The writers of the situation's findings have been seen at work, and act again. */
export function syncObject(situation: Situation, resource: Applied, jq: Jq): Synced {
  const { evidence } = situation;
  const { target, live } = resource;
  const config = configOf(evidence);
  const scenario = scenarioFor(situation, resource, { config, jq, settled: [] });
  const { schema } = scenario;
  const admit = admissionOf(evidence, resource) ?? ((object: KubeObject) => actIn('admission', scenario, object));
  const refusal = refusalOf(evidence, resource);
  if (refusal) return { live, refusal, admit };
  const result = sync({ target, live, config, schema, jq, admit });
  if (result.outcome === 'failed') return { live, refusal: result.reason, admit };
  const invalid = invalidValuesIn(evidence, resource, result.stored);
  if (invalid) return { live, refusal: invalid, admit };

  const stored = result.stored.metadata.uid ? result.stored : asCreated(evidence, target, result.stored);
  if (lifetimeIn(stored)) return { live: null };
  const [write] = FORESEEN_WRITERS.flatMap((writer) => writer(stored, resource, evidence) ?? []);
  const foreseen = write ? writeAs(stored, write.object, { ...write, schema }) : stored;
  return { live: afterControllers(scenario, foreseen), admit, basis: write?.basis };
}
