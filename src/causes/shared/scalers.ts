import type { Evidence } from '../../evidence/evidence.ts';
import { workloadKey } from '../../object/autoscaler.ts';
import { groupBy } from '../../object/group-by.ts';
import { dig, listAt, textAt } from '../../object/json.ts';
import { type KubeObject, nameOf, type ResourceRef, resourceKey } from '../../object/resource.ts';

const indexes = new WeakMap<Evidence, Map<string, KubeObject[]>>();

function scalersByWorkload({ app: { autoscalers = [], resources } }: Evidence): Map<string, KubeObject[]> {
  const all = [...autoscalers, ...resources.flatMap(({ live }) => live ?? [])].filter(
    ({ kind }) => kind === 'HorizontalPodAutoscaler' || kind === 'ScaledObject',
  );
  return new Map(groupBy(all, workloadKey).map((scalers) => [workloadKey(scalers[0]), scalers]));
}

/** The HPAs and ScaledObjects that target the resource, from the cluster and from the app itself. */
export function scalersOf(evidence: Evidence, ref: ResourceRef): KubeObject[] {
  const index = indexes.get(evidence) ?? scalersByWorkload(evidence);
  indexes.set(evidence, index);
  return index.get(resourceKey(ref)) ?? [];
}

const isKedas = (scaler: KubeObject): boolean =>
  [scaler, ...listAt(scaler, 'metadata', 'ownerReferences')].some((each) => dig(each, 'kind') === 'ScaledObject');

/** An HPA never goes to 0. KEDA does, unless its minimum forbids it. */
export function mayScaleToZero(scalers: readonly KubeObject[]): boolean {
  const spec = scalers.find(({ kind }) => kind === 'ScaledObject')?.spec;
  return scalers.some(isKedas) && !(dig(spec, 'idleReplicaCount') ?? dig(spec, 'minReplicaCount'));
}

export function nameScaler(scalers: readonly KubeObject[]): string {
  const owners = scalers.flatMap((each) => listAt(each, 'metadata', 'ownerReferences'));
  const keda =
    scalers.filter(({ kind }) => kind === 'ScaledObject').map(nameOf)[0] ??
    textAt(
      owners.find((each) => dig(each, 'kind') === 'ScaledObject'),
      'name',
    );
  if (keda) return `KEDA's ScaledObject ${keda}`;
  return scalers[0] ? `HPA ${nameOf(scalers[0])}` : 'An autoscaler';
}
