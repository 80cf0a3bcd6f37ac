import { once } from 'node:events';
import { createServer as plainServer } from 'node:http';
import { createServer as secureServer } from 'node:https';

/** An HTTP server on a free loopback port; with `tls`, an HTTPS one. */
export async function serve(handler, tls) {
  const server = tls ? secureServer(tls, handler) : plainServer(handler);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const address = `127.0.0.1:${server.address().port}`;
  return {
    server,
    address,
    url: `${tls ? 'https' : 'http'}://${address}`,
    stop: () => server.close().closeAllConnections(),
  };
}

export const kubeconfigFor = (contexts) =>
  JSON.stringify({
    apiVersion: 'v1',
    kind: 'Config',
    'current-context': contexts[0]?.name,
    clusters: contexts.map(({ name, server, ca }) => ({ name, cluster: { server, 'certificate-authority': ca } })),
    users: contexts.map(({ name, user }) => ({ name, user })),
    contexts: contexts.map(({ name }) => ({ name, context: { cluster: name, user: name } })),
  });

export const argoConfigFor = (server, settings, user) =>
  JSON.stringify({
    'current-context': 'test',
    contexts: [{ name: 'test', server, user: 'test' }],
    servers: [{ server, ...settings }],
    users: [{ name: 'test', ...user }],
  });
