// The part of an app's evidence that needs a kube context.
import { setTimeout as sleep } from 'node:timers/promises';
import { hasFailed } from '../../argocd/activity.ts';
import type { Application } from '../../evidence/application.ts';
import { CERT_MANAGER } from '../../evidence/charts.ts';
import type {
  AppEvidence,
  ArgoEvidence,
  ClusterEvidence,
  Evidence,
  ResourceEvidence,
} from '../../evidence/evidence.ts';
import { BUILT_IN_SCHEMAS, schemaIn } from '../../kube/schema.ts';
import { describeError, UserError } from '../../util/errors.ts';
import { textAt } from '../../util/json.ts';
import { span } from '../../util/words.ts';
import { withArgoConfig } from '../kubernetes/argo-config.ts';
import { readClusterEvidence, versionOf, type Wanted } from '../kubernetes/cluster-evidence.ts';
import { confirmCluster, isArgoCluster } from '../kubernetes/confirm.ts';
import type { Cluster } from '../kubernetes/discovery.ts';
import { type Neighbours, readNeighbours } from '../kubernetes/neighbours.ts';
import { destinationOf, IN_CLUSTER } from '../select.ts';
import type { Depth } from '../source.ts';
import type { Connection } from './connection.ts';
import { clusterRecordOf } from './destination.ts';

export interface FromCluster {
  readonly argocd: ArgoEvidence;
  readonly cluster?: ClusterEvidence;
  readonly neighbours: Neighbours;
}

/** The deadline for all of it, in timeouts of one request. */
const TIMEOUTS_FOR_A_CLUSTER = 3;

export const differs = ({ status, compared }: ResourceEvidence): boolean =>
  (status ?? 'Synced') !== 'Synced' || compared?.modified !== false;

export async function contextFor(connection: Connection, application: Application): Promise<string> {
  const { backend, clusters } = connection;
  const { name = '', server } = application.spec.destination ?? {};
  const isNamed = !server && name !== IN_CLUSTER.name && clusters.contexts().length > 1;
  const record = isNamed ? await clusterRecordOf(connection, application) : undefined;
  return clusters.contextFor(
    application,
    { name: backend.origin.name, context: backend.kubeContext },
    textAt(record, 'server'),
  );
}

/** The schemas of a group are large. Where nothing differs, the bundled ones will do. */
function wantedBy({ resources, hooks = [] }: AppEvidence, depth: Depth): Wanted {
  const objectsOf = (some: readonly ResourceEvidence[]) => some.flatMap(({ target, live }) => target ?? live ?? []);
  const needsSchema = (resource: ResourceEvidence): boolean =>
    depth === 'audit' || differs(resource) || objectsOf([resource]).some((each) => !schemaIn(BUILT_IN_SCHEMAS, each));
  const used = [...objectsOf(resources), ...hooks].map(({ apiVersion }) => apiVersion);
  return {
    // The fix for a chart's random certificate may bring cert-manager's kinds.
    apiVersions: [...new Set(resources.some(differs) ? [...used, CERT_MANAGER] : used)],
    schemas: [...new Set(objectsOf(resources.filter(needsSchema)).map(({ apiVersion }) => apiVersion))],
  };
}

/** Once one app has confirmed a destination, the others need not. One that fails to says nothing about them. */
async function confirm({ backend, clusters }: Connection, cluster: Cluster, app: AppEvidence): Promise<void> {
  const destination = destinationOf(app.application);
  const confirmed = await cluster.cache.get('destinations', async () => new Set<string>());
  if (confirmed.has(destination)) return;
  await confirmCluster(cluster, app).catch((error) => (confirmed.has(destination) ? undefined : Promise.reject(error)));
  confirmed.add(destination);
  clusters.confirmed(app.application, backend.origin.name);
}

async function readSettings(
  connection: Connection,
  cluster: Cluster | undefined,
  { argocd, app }: Evidence,
  depth: Depth,
): Promise<ArgoEvidence> {
  const { application } = app;
  const { kubeContext } = connection.backend;
  const namespace = argocd.namespace ?? application.status?.controllerNamespace ?? application.metadata.namespace;
  const isOwn =
    !kubeContext &&
    cluster &&
    (destinationOf(application) === IN_CLUSTER.name || (await isArgoCluster(cluster, application)));
  const own = kubeContext ? connection.clusters.open(kubeContext) : isOwn ? cluster : undefined;
  return own ? withArgoConfig(argocd, own, namespace, depth === 'audit') : argocd;
}

async function read(connection: Connection, evidence: Evidence, depth: Depth): Promise<FromCluster> {
  const { application, resources } = evidence.app;
  const cluster = connection.clusters.open(await contextFor(connection, application));
  await versionOf(cluster);
  await confirm(connection, cluster, evidence.app);
  const names = [application.spec.destination?.namespace, ...resources.map(({ ref }) => ref.namespace)];
  const thorough = depth === 'audit' || hasFailed(application.status?.operationState);
  const [argocd, shared, neighbours] = await Promise.all([
    readSettings(connection, cluster, evidence, depth),
    readClusterEvidence(cluster, wantedBy(evidence.app, depth)),
    readNeighbours(cluster, [...new Set(names.flatMap((name) => name || []))], thorough),
  ]);
  return { argocd, cluster: shared, neighbours };
}

export async function readFromCluster(connection: Connection, evidence: Evidence, depth: Depth): Promise<FromCluster> {
  const deadlineMs = connection.clusters.timeoutMs * TIMEOUTS_FOR_A_CLUSTER;
  const done = new AbortController();
  const deadline = sleep(deadlineMs, undefined, { signal: done.signal, ref: false }).then(() => {
    throw new UserError(
      `The app's cluster was not read within ${span(deadlineMs)}.`,
      'Wait longer with --request-timeout.',
    );
  });
  try {
    return await Promise.race([read(connection, evidence, depth), deadline]);
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    const argocd = await readSettings(connection, undefined, evidence, depth);
    return { argocd, neighbours: { gaps: [{ topic: 'cluster', message: describeError(error) }] } };
  } finally {
    done.abort();
  }
}
