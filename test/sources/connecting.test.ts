import { once } from 'node:events';
import { chmodSync, readFileSync, writeFileSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { gzipSync } from 'node:zlib';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { readLogin } from '../../src/sources/argocd/login.ts';
import { proxyFor } from '../../src/sources/http/proxy.ts';
import { makeCertificate } from '../support/certificate.ts';
import { argoConfigFor, serve } from '../support/loopback.ts';
import { gatherApp, refusalOf, replayed } from '../support/sources.ts';

const names = async (opening) => (await (await opening).listApps()).map(({ metadata }) => metadata.name);
const refusal = (opening) => refusalOf(names(opening));
const configure = (server, settings, user = { 'auth-token': server.world.token }, address = server.argocd.address) =>
  writeFileSync(`${server.home}/config`, argoConfigFor(address, settings, user));

/** A server that lists no apps, and keeps the requests that it got. */
async function emptyArgo(tls) {
  const seen = [];
  const server = await serve((request, response) => {
    seen.push(request);
    response.end('{"metadata":{},"items":null}');
  }, tls);
  onTestFinished(server.stop);
  return { ...server, seen };
}

const NO_PROXIES = Object.fromEntries(
  ['ALL_PROXY', 'HTTPS_PROXY', 'NO_PROXY'].flatMap((name) => [name, name.toLowerCase()]).map((name) => [name, '']),
);

function setEnv(variables) {
  for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value);
  onTestFinished(() => vi.unstubAllEnvs());
}

describe('finding Argo CD', () => {
  it('needs no config file, given the environment', async () => {
    const { open, argocd, world, certificate, home } = await replayed(['hpa']);
    const env = {
      ARGOCD_CONFIG_DIR: `${home}/none`,
      ARGOCD_SERVER: argocd.address,
      ARGOCD_AUTH_TOKEN: `${world.token}\n`,
    };
    const ARGOCD_OPTS = `--grpc-web --server-crt '${certificate.certFile}' --loglevel=debug`;
    expect(await names(open({}, { ...env, ARGOCD_OPTS }))).toEqual(['checkout']);
  });

  it('ranks a flag over ARGOCD_OPTS, and that over the environment', async () => {
    const { open, world } = await replayed(['hpa']);
    expect(await names(open({}, { ARGOCD_OPTS: `--auth-token ${world.token}`, ARGOCD_AUTH_TOKEN: 'no' }))).toHaveLength(
      1,
    );
    expect(await names(open({ authToken: world.token }, { ARGOCD_OPTS: '--auth-token no' }))).toHaveLength(1);
  });

  it('speaks plain HTTP under a root path, with extra headers', async () => {
    const [{ open }, plain] = [await replayed(['hpa']), await emptyArgo()];
    await names(
      open({ server: plain.address, plaintext: true, grpcWebRootPath: '/cd/', header: ['A: 1,B: two, three'] }),
    );
    expect(plain.seen[0]).toMatchObject({ url: '/cd/api/v1/applications', headers: { a: '1', b: 'two, three' } });
  });

  it("sends the token as gRPC metadata where a proxy's own token takes its place", async () => {
    const server = await replayed(['hpa']);
    expect(await names(server.open({ header: ['Authorization: Bearer a.b.c'] }))).toHaveLength(1);
    expect(server.requests[0].headers.authorization).toBe('Bearer a.b.c');
  });

  it('presents a client certificate', async () => {
    const { open, home, certificate } = await replayed(['hpa']);
    const client = makeCertificate(home, 'client');
    const guarded = await emptyArgo({ ...certificate, ca: client.cert, requestCert: true });
    await names(
      open({ server: guarded.address, insecure: true, clientCrt: client.certFile, clientCrtKey: client.keyFile }),
    );
    expect(guarded.seen[0].socket.authorized).toBe(true);
  });

  it("trusts the operating system's authorities", async () => {
    const server = await replayed(['hpa']);
    configure(server, {});
    setEnv({ SSL_CERT_FILE: server.certificate.certFile });
    expect(await names(server.open())).toEqual(['checkout']);
  });

  it('trusts an intermediate authority without its root, and no other', async () => {
    const { open, home } = await replayed(['hpa']);
    const root = makeCertificate(home, 'root');
    const [issuer, sibling] = ['issuer', 'sibling'].map((name) => makeCertificate(home, name, root));
    const { address } = await emptyArgo(makeCertificate(home, 'leaf', issuer));
    expect(await names(open({ server: address, serverCrt: issuer.certFile }))).toEqual([]);
    expect(await refusal(open({ server: address, serverCrt: sibling.certFile }))).toContain('--server-crt');
  });

  it.each(['ALL_PROXY', 'HTTPS_PROXY'])('has a socks5 proxy in %s look the name up', async (variable) => {
    const server = await replayed(['hpa']);
    const asked = [];
    const proxy = createServer(async (socket) => {
      await once(
        socket.on('error', () => {}),
        'data',
      );
      socket.write(Buffer.of(5, 0));
      const [request] = await once(socket, 'data');
      asked.push(request[3] === 3 ? request.subarray(5, -2).toString() : 'an address');
      socket.write(Buffer.of(5, 0, 0, 1, 127, 0, 0, 1, 0, 0));
      socket.pipe(connect(server.argocd.server.address().port, '127.0.0.1').on('error', () => {})).pipe(socket);
    });
    await once(proxy.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => proxy.close());
    setEnv({ ...NO_PROXIES, [variable]: `socks5://127.0.0.1:${proxy.address().port}` });
    configure(server, {}, undefined, 'argocd.test');
    expect(await names(server.open({ serverCrt: server.certificate.certFile }))).toEqual(['checkout']);
    expect(asked).toEqual(['argocd.test']);
  });

  it.each([
    [{ ALL_PROXY: 'socks5://all:1' }, 'socks5://all:1', undefined],
    [{ ALL_PROXY: 'http://all:1' }, undefined, undefined],
    [{ all_proxy: 'socks5h://all:1', HTTPS_PROXY: 'own:1' }, 'socks5h://all:1', 'http://own:1'],
    [{ ALL_PROXY: 'socks5://all:1', HTTPS_PROXY: 'own:1', NO_PROXY: 'corp.test' }, undefined, undefined],
    [{ HTTPS_PROXY: 'http://upper:1', https_proxy: 'http://lower:1' }, 'http://upper:1', 'http://upper:1'],
  ])('with %j, goes to Argo CD through %s and to a cluster through %s', (variables, argocd, cluster) => {
    setEnv({ ...NO_PROXIES, ...variables });
    const url = new URL('https://host.corp.test');
    expect([proxyFor(url, true), proxyFor(url)]).toEqual([argocd, cluster]);
  });

  it('tunnels through HTTPS_PROXY', async () => {
    const server = await replayed(['hpa']);
    const proxy = await emptyArgo();
    const tunnels = [];
    proxy.server.on('connect', (request, socket) => {
      tunnels.push(request);
      socket.on('error', () => {}).write('HTTP/1.1 200 OK\r\n\r\n');
      socket.pipe(connect(server.argocd.server.address().port, '127.0.0.1').on('error', () => {})).pipe(socket);
    });
    setEnv({ ...NO_PROXIES, https_proxy: proxy.address, no_proxy: 'example.com' });
    configure(server, {}, undefined, 'argocd.test');
    expect(await names(server.open({ serverCrt: server.certificate.certFile }))).toEqual(['checkout']);
    expect(tunnels.map(({ url, headers }) => [url, headers.authorization])).toEqual([['argocd.test:443', undefined]]);
  });

  it('finds an app in any namespace, and asks which where two share a name', async () => {
    const server = await replayed(['hpa', 'git-ahead']);
    const [first, second] = [...server.world.apps.values()].map((replies) => replies[''].body.metadata);
    first.namespace = 'shop';
    const source = await server.open();
    expect((await gatherApp(source, 'shop/checkout')).app.resources).not.toHaveLength(0);
    expect((await source.getApp('checkout')).metadata.namespace).toBe('shop');
    Object.assign(second, { name: 'checkout', namespace: 'web' });
    expect(await refusalOf(source.getApp('checkout'))).toContain('Write shop/checkout or web/checkout.');
  });

  it('reads gzipped replies over one connection', async () => {
    const server = await replayed(['hpa']);
    const sockets = new Set();
    server.intercept((_, response) => {
      sockets.add(response.socket);
      response.writeHead(200, { 'content-encoding': 'gzip' }).end(gzipSync('{"items":[]}'));
      return 'handled';
    });
    const source = await server.open();
    expect([await names(source), await names(source), sockets.size]).toEqual([[], [], 1]);
  });
});

describe('tokens', () => {
  it('port-forwards given only a namespace, with the token of a login to localhost and of no other', async () => {
    const server = await replayed(['hpa']);
    const login = () => readLogin({ portForwardNamespace: 'argocd' }, server.env);
    expect(login()).toMatchObject({ server: 'port-forward', token: server.world.token, tls: { insecure: true } });
    configure(server, {}, undefined, 'argocd.test');
    expect(login()).toMatchObject({ server: 'port-forward', token: undefined });
  });

  it('takes localhost and 127.0.0.1 for one server', async () => {
    const { env, argocd, world } = await replayed(['hpa']);
    expect(readLogin({ server: argocd.address.replace('127.0.0.1', 'localhost') }, env).token).toBe(world.token);
  });

  it('names a current context that is not there, unless the flags say where to go', async () => {
    const server = await replayed(['hpa']);
    const config = argoConfigFor(server.argocd.address, {}, {}).replace(/(current-context"?: *"?)test/, '$1gone');
    writeFileSync(`${server.home}/config`, config);
    expect(await refusal(server.open())).toMatch(/no context named gone, which is its current-context.*Choose test/s);
    for (const flags of [{ core: true }, { argocdContext: 'test' }, { server: 'argocd.test' }])
      expect(() => readLogin(flags, server.env)).not.toThrow();
  });

  it('says how to use a login that was made at another address', async () => {
    const server = await replayed(['hpa']);
    configure(server, {}, undefined, 'grpc.argocd.test');
    const flags = { server: server.argocd.address, insecure: true };
    expect(await refusal(server.open(flags))).toContain('pass --argocd-context test.');
    expect(await names(server.open({ ...flags, argocdContext: 'test' }))).toEqual(['checkout']);
  });

  it("does not send the config's token to another --server", async () => {
    const [server, other] = [await replayed(['hpa']), await emptyArgo()];
    await names(server.open({ server: other.address, plaintext: true }));
    expect(other.seen[0].headers.authorization).toBeUndefined();
  });

  it('follows a redirect within the server, and none that leaves it', async () => {
    const [server, other] = [await replayed(['hpa']), await emptyArgo()];
    server.intercept(({ query }) =>
      query.has('moved') ? undefined : { status: 307, headers: { location: '?moved' } },
    );
    expect(await names(server.open())).toHaveLength(1);
    server.intercept(() => ({ status: 302, headers: { location: `${other.url}/login?state=PLANTED` } }));
    expect(await refusal(server.open())).toContain(`redirects to ${other.url}/login, which`);
    expect(other.seen).toEqual([]);
  });

  it('logs each request with --verbose, and no credential', async () => {
    const server = await replayed(['image-mirror']);
    await gatherApp(await server.open({ verbose: true, header: ['X-Key: PLANTED'] }), 'payments');
    expect(server.log).toHaveLength(server.requests.length);
    expect(server.log.join('\n')).not.toContain('PLANTED');
  });

  it("has the user's argocd renew an SSO token, once for many requests", async () => {
    const server = await replayed(['hpa']);
    const { home } = server;
    configure(server, { insecure: true });
    const renewed = readFileSync(`${home}/config`, 'utf8');
    writeFileSync(`${home}/argocd`, `#!/bin/sh\necho "$*" >> '${home}/calls'\necho '${renewed}' > "$4"\n`);
    chmodSync(`${home}/argocd`, 0o755);
    configure(server, { insecure: true }, { 'auth-token': 'old', 'refresh-token': 'refresh' });
    const source = await server.open({ insecure: true }, { PATH: home });
    expect(await Promise.all([names(source), names(source)])).toEqual([['checkout'], ['checkout']]);
    expect(readFileSync(`${home}/calls`, 'utf8')).toBe(`account get-user-info --config ${home}/config --insecure\n`);
  });

  it('picks up a login made in another terminal', async () => {
    const server = await replayed(['hpa']);
    const source = await server.open();
    server.world.token = 'new';
    expect(await refusal(source)).toContain('was not accepted');
    configure(server, {});
    await vi.waitFor(async () => expect(await names(source)).toHaveLength(1), { timeout: 30_000 });
  });
});

describe('failures', () => {
  const page = '<!DOCTYPE html><title>Sign in</title>';
  const expired = `x.${Buffer.from('{"exp":1}').toString('base64url')}.x`;

  it.each([
    [
      'an expired token',
      (server) => configure(server, { insecure: true }, { 'auth-token': expired }),
      /has expired\. Run "argocd login 127/,
    ],
    ['no token', (server) => configure(server, { insecure: true }, {}), /not logged in/],
    [
      'no login',
      (server) => ['config', 'kubeconfig'].map((file) => writeFileSync(`${server.home}/${file}`, '')),
      /no Argo CD login.*--demo/,
    ],
    ['an unknown CA', (server) => configure(server, {}), /cannot be trusted.*--server-crt/],
    [
      'a damaged config',
      (server) => writeFileSync(`${server.home}/config`, 'users: ["PLANTED'),
      /config .* is not valid YAML/,
    ],
    [
      'a server that hangs',
      (server) => server.intercept(() => 'handled'),
      /did not answer within .*--request-timeout/,
      0.2,
    ],
    [
      'a reply that stops',
      (server) => server.intercept((_, response) => response.write('{') && 'handled'),
      /did not answer within/,
      0.2,
    ],
    ['a server that is down', (server) => server.argocd.stop(), /connection was refused/],
    ['a sign-in page', (server) => server.intercept(() => ({ body: page })), /a web page.*--header/],
    [
      "a proxy's refusal",
      (server) => server.intercept(() => ({ status: 401, body: page })),
      /401: a web page.*--header/,
    ],
    ['an address for gRPC', (server) => server.intercept(() => ({ status: 415, body: '' })), /415.*only gRPC/],
    ['another API', (server) => server.intercept(() => ({ body: { ok: true } })), /does not answer as Argo CD does/],
    [
      'a long Retry-After',
      (server) => server.intercept(() => ({ status: 429, body: '', headers: { 'retry-after': '90' } })),
      /429: Too Many Requests\. Try again in 90s/,
    ],
  ])('explains %s', async (_, arrange, message, requestTimeout = 20) => {
    const server = await replayed(['hpa']);
    arrange(server);
    const said = await refusal(server.open({ requestTimeout }));
    expect(said).toMatch(message);
    expect(said).not.toContain('PLANTED');
  });

  it('lets go of a proxy that never answers', async () => {
    const [{ open }, proxy] = [await replayed(['hpa']), await emptyArgo()];
    const released = new Promise((resolve) =>
      proxy.server.on('connect', (_, socket) => socket.on('end', resolve).resume()),
    );
    setEnv({ https_proxy: proxy.url, no_proxy: 'example.com', npm_config_https_proxy: '', npm_config_proxy: '' });
    const source = await open({ server: 'argocd.test', requestTimeout: 1 });
    expect(await refusal(source)).toContain(`through the proxy ${proxy.address}, did not answer`);
    source.close();
    await released;
  });

  it('suggests --plaintext for a server without TLS', async () => {
    const [{ open }, plain] = [await replayed(['hpa']), await emptyArgo()];
    expect(await refusal(open({ server: plain.address }))).toContain('pass --plaintext');
  });

  it('says to leave --plaintext out where the server redirects to TLS', async () => {
    const { open } = await replayed(['hpa']);
    const plain = await serve((_, response) =>
      response.writeHead(307, { location: `https://${plain.address}/` }).end(),
    );
    onTestFinished(plain.stop);
    expect(await refusal(open({ server: plain.address, plaintext: true }))).toContain('leave --plaintext out');
  });

  it('renders another revision past the cache, and not where Argo CD would render the wrong one', async () => {
    const server = await replayed(['image-mirror-multi-source']);
    const source = await server.open();
    const [app] = await source.listApps();
    await source.manifestsAt(app, 'next').catch(() => {});
    expect(Object.fromEntries(server.requests.at(-1).query)).toMatchObject({ revisions: 'next', noCache: 'true' });
    server.intercept(() => ({ body: { Version: 'v2.10.9+c071af8' } }));
    expect(await refusalOf((await server.open()).manifestsAt(app, 'next'))).toContain('2.11 or later');
  });

  it('takes a 403 for an unknown app, and suggests a name', async () => {
    const source = await (await replayed(['hpa'])).open();
    expect(await refusalOf(source.getApp('chekout'))).toMatch(/no app named chekout.*Did you mean checkout\?/);
    expect(await refusalOf(source.getApp('..'))).toContain('no app named ..');
  });

  it('tries again after a 503 and a 429, no sooner than it is asked to', async () => {
    const server = await replayed(['hpa']);
    const refusals = [{ status: 503 }, { status: 429, headers: { 'retry-after': '2' } }];
    const times = [];
    server.intercept(() => times.push(Date.now()) && refusals.shift());
    expect(await names(server.open())).toEqual(['checkout']);
    expect(times[2] - times[1]).toBeGreaterThan(1900);
  });
});
