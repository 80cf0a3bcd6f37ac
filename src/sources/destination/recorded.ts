// A snapshot as the destination: a cluster's part, the evidence of apps, or both.

import type { Application } from '../../evidence/application.ts';
import type { Evidence, Gap } from '../../evidence/evidence.ts';
import { type KubeObject, nameOf, refOf, resourceKey } from '../../kube/resource.ts';
import { groupsOf } from '../../util/group-by.ts';
import { oncePer } from '../../util/once-per.ts';
import { destinationOf, IN_CLUSTER, sameAddress } from '../select.ts';
import { type ClusterPart, clusterPartsOf, type Snapshot, unpackSnapshot } from '../snapshot/snapshot.ts';
import type { Origin } from '../source.ts';
import { type Destination, type Destinations, deployedAt, isSameApp, notRun, nowhere } from './destination.ts';

const NO_DRY_RUN = { run: notRun('A snapshot allows no dry run.') };

function isPartOf(application: Application, { cluster, server, isArgoCluster }: ClusterPart): boolean {
  const destination = destinationOf(application);
  if (destination === IN_CLUSTER.name) return isArgoCluster === true;
  return destination === cluster.name || (server !== undefined && sameAddress(server, destination));
}

const fromPart = (application: Application, part: ClusterPart): Destination => ({
  ...NO_DRY_RUN,
  argocd: part.argocd,
  cluster: part.cluster,
  isCurrent: false,
  read: async () => ({
    cluster: part.cluster,
    live: [],
    namespaces: part.namespaces,
    autoscalers: part.autoscalers,
    project: part.projects?.find((each) => nameOf(each) === (application.spec.project || 'default')),
    gaps: part.gaps,
  }),
});

const liveIn = oncePer(
  (fleet: readonly Evidence[]) =>
    new Map(fleet.flatMap(({ app }) => app.resources.map(({ ref, live }) => [resourceKey(ref), live]))),
);

/** For an app that the snapshot lacks, from those that go to the same cluster. */
function fromNeighbours(neighbours: readonly [Evidence, ...Evidence[]]): Destination {
  const { argocd, cluster } = neighbours.find((each) => each.cluster) ?? neighbours[0];
  const message = 'The snapshot does not have this app, so its namespaces were not examined.';
  return {
    ...NO_DRY_RUN,
    argocd,
    cluster,
    isCurrent: false,
    read: async (manifests) => ({
      cluster,
      live: manifests.flatMap((each): KubeObject | [] => liveIn(neighbours).get(resourceKey(refOf(each))) ?? []),
      namespaces: neighbours.flatMap(({ app }) => app.namespaces ?? []),
      autoscalers: neighbours.flatMap(({ app }) => app.autoscalers ?? []),
      gaps: [{ topic: 'namespaces', message }],
    }),
  };
}

/** What could not be read then must not read as a failure of this run. */
const dated = <Part extends { readonly gaps: readonly Gap[] }>(part: Part): Part => ({
  ...part,
  gaps: part.gaps.map((gap) => ({ ...gap, message: `When the snapshot was taken: ${gap.message}` })),
});

export function recordedDestinations(origin: Origin, snapshot: Snapshot): Destinations {
  const { installations, clusters, apps } = snapshot;
  const fleet = unpackSnapshot({
    ...snapshot,
    installations: installations.map(dated),
    clusters: clusters.map(dated),
    apps: apps.map(dated),
  });
  const byDestination = groupsOf(fleet, ({ app }) => destinationOf(app.application));
  const parts = clusterPartsOf(snapshot).map((part) =>
    dated({ ...part, argocd: dated(part.argocd), cluster: dated(part.cluster) }),
  );
  return {
    origin,
    applications: apps.map(({ application }) => application),
    async of(application, isMeant) {
      const neighbours = byDestination.get(destinationOf(application));
      const deployed = neighbours?.find(({ app }) => isSameApp(application, app.application));
      if (deployed) return { ...deployedAt(deployed, NO_DRY_RUN), isCurrent: false };
      const part =
        parts.find((each) => isPartOf(application, each)) ?? (isMeant && parts.length === 1 ? parts[0] : undefined);
      if (part) return fromPart(application, part);
      if (neighbours) return fromNeighbours(neighbours);
      return nowhere(
        `The snapshot is not known to be of the cluster ${destinationOf(application)}; say so with --cluster.`,
      );
    },
    close() {},
  };
}
