import { dig, equal, own } from '../../object/json.ts';
import type { KubeObject } from '../../object/resource.ts';
import { hasGoType } from '../built-in.ts';

const SELECTOR = ['spec.selector'];
const CONTENT = ['data', 'binaryData', 'immutable'];

/** The commonly met fields that an update may not change. */
const IMMUTABLE: Readonly<Record<string, readonly string[]>> = {
  Deployment: SELECTOR,
  DaemonSet: SELECTOR,
  ReplicaSet: SELECTOR,
  StatefulSet: [...SELECTOR, 'spec.serviceName', 'spec.podManagementPolicy', 'spec.volumeClaimTemplates'],
  Job: [...SELECTOR, 'spec.template.spec.containers', 'spec.completionMode'],
  Service: ['spec.clusterIP'],
  PersistentVolumeClaim: ['spec.accessModes', 'spec.storageClassName', 'spec.volumeMode', 'spec.volumeName'],
  RoleBinding: ['roleRef'],
  ClusterRoleBinding: ['roleRef'],
  StorageClass: ['provisioner', 'parameters', 'reclaimPolicy', 'volumeBindingMode'],
  Secret: ['type'],
};

/** The first immutable field in which the update differs from live. */
export function changedImmutableField(live: KubeObject, updated: KubeObject): string | undefined {
  if (!hasGoType(live)) return undefined;
  return [...(own(IMMUTABLE, live.kind) ?? []), ...(live.immutable === true ? CONTENT : [])].find((field) => {
    const [before, after] = [live, updated].map((side) => dig(side, ...field.split('.')));
    return before !== undefined && !equal(before, after);
  });
}
