import { expect, it, onTestFinished } from 'vitest';
import { forwardToServer } from '../../../src/sources/core/forward-server.ts';
import { serve } from '../../support/loopback.ts';
import { startArgoCluster } from './argo-cluster.ts';

async function clusterWith(options) {
  const cluster = await startArgoCluster([], options);
  onTestFinished(cluster.stop);
  return cluster;
}

it("carries large replies from Argo CD's Pod, several at once", async () => {
  const { server, stop } = await serve((request, response) => response.end(request.url.repeat(500_000)));
  onTestFinished(stop);
  const cluster = await clusterWith({ ports: { 8080: server.address().port } });
  const { address, close } = await forwardToServer(cluster.kube, {});
  onTestFinished(close);
  const isWhole = async (path) => (await (await fetch(`http://${address}${path}`)).text()) === path.repeat(500_000);
  expect(await Promise.all(['/a', '/bb', '/ccc'].map(isWhole))).toEqual([true, true, true]);
  expect(cluster.requests).toContain('UPGRADE /api/v1/namespaces/argocd/pods/argocd-server-0/portforward?ports=8080');
});

it.each([
  [{ forbidden: /portforward/ }, {}, 'You lack get and create on pods/portforward in the namespace argocd.'],
  [{ forbidden: /pods$/ }, {}, 'You lack list on pods'],
  [{}, { serverName: 'other' }, 'no running Pod of other'],
  [{}, { portForwardNamespace: 'elsewhere' }, 'The namespace elsewhere has no running Pod'],
])('says at once why it cannot forward (case %#)', async (world, options, message) => {
  await expect(forwardToServer((await clusterWith(world)).kube, options)).rejects.toThrow(message);
});
