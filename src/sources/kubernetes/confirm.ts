// A context is used for an app only once an object there has the UID that Argo CD knows it by.
import type { Application } from '../../evidence/application.ts';
import type { AppEvidence } from '../../evidence/evidence.ts';
import { isKubeObject, isSecret, type KubeObject, refOf } from '../../kube/resource.ts';
import { UserError } from '../../util/errors.ts';
import { type Json, textAt } from '../../util/json.ts';
import { hasStatus } from '../http/errors.ts';
import { destinationOf, IN_CLUSTER } from '../select.ts';
import { type Cluster, locate, resourcesOf } from './discovery.ts';

type Identity = 'same' | 'other' | 'forbidden';

const METADATA_ONLY = 'application/json;as=PartialObjectMetadata;g=meta.k8s.io;v=v1,application/json';
/** The groups that the built-in view role may read. */
const WIDELY_READABLE = ['', 'apps', 'batch', 'autoscaling'];
const MOST_WITNESSES = 3;

const uidOf = (object: Json | undefined): string | undefined => textAt(object, 'metadata', 'uid');

async function ask(cluster: Cluster, witness: KubeObject): Promise<Identity> {
  if (!(await resourcesOf(cluster, witness.apiVersion)).some(({ kind }) => kind === witness.kind)) return 'other';
  try {
    const { path } = await locate(cluster, witness);
    return uidOf(await cluster.kube.request({ path, headers: { accept: METADATA_ONLY } })) === uidOf(witness)
      ? 'same'
      : 'other';
  } catch (error) {
    if (hasStatus(error, 403, 404)) return error.status === 403 ? 'forbidden' : 'other';
    throw error;
  }
}

async function askUntilSame(cluster: Cluster, witnesses: readonly KubeObject[]): Promise<Identity[]> {
  const answers: Identity[] = [];
  for (const witness of witnesses.filter(uidOf)) {
    if (answers.at(-1) !== 'same') answers.push(await ask(cluster, witness));
  }
  return answers;
}

/** The Application, and an Event about it, which more roles may read. Both live in Argo CD's own cluster. */
async function askAboutArgo(cluster: Cluster, { metadata }: Application): Promise<Identity[]> {
  const { name, namespace, uid } = metadata;
  const answers = await askUntilSame(cluster, [
    { apiVersion: 'argoproj.io/v1alpha1', kind: 'Application', metadata: { name, namespace, uid } },
  ]);
  if (answers[0] !== 'forbidden') return answers;
  const query = { fieldSelector: `involvedObject.uid=${uid}` };
  const events = await cluster.kube.list({ path: `/api/v1/namespaces/${namespace}/events`, query }).catch(() => []);
  return events.some((event) => textAt(event, 'involvedObject', 'uid') === uid) ? ['same'] : answers;
}

export const holdsApplication = async (cluster: Cluster, application: Application): Promise<boolean> =>
  (await askAboutArgo(cluster, application).catch(() => [])).at(-1) === 'same';

/** Asked once for each cluster, since the answer is the same for every app. */
export const isArgoCluster = (cluster: Cluster, application: Application): Promise<boolean> =>
  cluster.cache.get('is argocd', () => holdsApplication(cluster, application));

/** A Secret is never asked for, not even its metadata. */
function witnessesOf({ resources }: AppEvidence): KubeObject[] {
  const objects = resources
    .map(({ live }) => live)
    .filter(isKubeObject)
    .filter((live) => !isSecret(refOf(live)));
  const rank = (object: KubeObject): number =>
    Number(!WIDELY_READABLE.includes(refOf(object).group)) + Number(!refOf(object).namespace);
  return objects.toSorted((a, b) => rank(a) - rank(b)).slice(0, MOST_WITNESSES);
}

/** Throws a UserError, saying why, unless this is the app's cluster. */
export async function confirmCluster(cluster: Cluster, app: AppEvidence): Promise<void> {
  const answers = await askUntilSame(cluster, witnessesOf(app));
  const isInCluster = destinationOf(app.application) === IN_CLUSTER.name;
  if (isInCluster && !answers.includes('same')) answers.push(...(await askAboutArgo(cluster, app.application)));
  if (answers.includes('same')) return;
  const { context } = cluster.kube;
  if (answers.includes('other')) {
    throw new UserError(
      `The kube context ${context} is another cluster than the app's.`,
      'Name the right one with --kube-context.',
    );
  }
  const reason = answers.length > 0 ? "you lack get on the app's objects" : 'the app has no live object to check it by';
  throw new UserError(`The kube context ${context} is not known to be the app's cluster: ${reason}.`);
}
