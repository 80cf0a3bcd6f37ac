// Which kube context is an app's cluster, where no live object of the app can confirm it.

import { type Application, appKey } from '../../evidence/application.ts';
import { textAt } from '../../util/json.ts';
import { ARGO_API } from '../core/installation.ts';
import { versionOf } from '../kubernetes/cluster-evidence.ts';
import type { Clusters } from '../kubernetes/clusters.ts';
import { holdsApplication } from '../kubernetes/confirm.ts';
import { type Cluster, resourcesOf } from '../kubernetes/discovery.ts';
import type { SourceOptions } from '../options.ts';
import { destinationOf, IN_CLUSTER, sameAddress } from '../select.ts';
import { clusterRecordOf } from '../server/destination.ts';
import type { Argo } from './argo.ts';

/** By an Application's UID where a login gives one. Otherwise, as in core mode, any cluster that has Argo CD is taken. */
async function askForArgo(cluster: Cluster, argo: Argo | undefined): Promise<boolean> {
  const [witness] = argo?.applications ?? [];
  if (!argo || !witness) return (await resourcesOf(cluster, ARGO_API)).some(({ kind }) => kind === 'Application');
  if (await holdsApplication(cluster, witness)) return true;
  // An app that was deleted since it was listed is missing from every cluster.
  const isWitness = (app: Application | undefined): boolean => app?.metadata.uid === witness.metadata.uid;
  if (isWitness(await argo.source.getApp(appKey(witness)).catch(() => undefined))) return false;
  const applications = await argo.source.listApps();
  return !applications.some(isWitness) && askForArgo(cluster, { ...argo, applications });
}

export const runsArgo = (cluster: Cluster, argo: Argo | undefined): Promise<boolean> =>
  cluster.cache.get('runs argocd', () => askForArgo(cluster, argo));

interface Choice {
  readonly options: SourceOptions;
  readonly argo: Argo | undefined;
  readonly isMeant: boolean;
}

/** Undefined where none is known to be. It throws where the one to ask does not answer. */
export async function clusterFor(
  clusters: Clusters,
  application: Application,
  { options: { kubeContext, kubeconfig }, argo, isMeant }: Choice,
): Promise<Cluster | undefined> {
  const answering = async (name?: string): Promise<Cluster> => {
    const cluster = clusters.open(name);
    await versionOf(cluster);
    return cluster;
  };
  const destination = destinationOf(application);
  if (isMeant && kubeContext) return answering(kubeContext);
  if (destination === IN_CLUSTER.name) {
    const cluster = await answering(kubeContext);
    return (isMeant && kubeconfig) || (await runsArgo(cluster, argo)) ? cluster : undefined;
  }
  const address = textAt(argo && (await clusterRecordOf(argo.connection, application)), 'server') ?? destination;
  const context =
    clusters.contexts().find(({ server }) => sameAddress(server, address)) ??
    clusters.contexts().find(({ name }) => name === address);
  return context && answering(context.name);
}
