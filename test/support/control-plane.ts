// A real API server, etcd and the HPA controller. Test files share them, so each keeps to namespaces of its own.
import { readFileSync } from 'node:fs';
import { json } from 'node:stream/consumers';
import { inject, vi } from 'vitest';
import { callAs } from './control-plane/api.ts';
import { serve } from './loopback.ts';
import { describeWith } from './programs.ts';

export const describeWithCluster = (title, tests) =>
  describeWith(['etcd', 'kube-apiserver', 'kube-controller-manager', 'openssl'], title, tests);

export const eventually = (check) => vi.waitFor(check, { timeout: 60_000, interval: 200 });

const DEPLOYMENTS = {
  apiGroups: ['apps'],
  apiVersions: ['v1'],
  resources: ['deployments'],
  operations: ['CREATE', 'UPDATE'],
};

function reviewer(mutate, calls) {
  return async (incoming, response) => {
    const { request, ...review } = await json(incoming);
    calls.push({ request, headers: incoming.headers });
    const patch = mutate(request.object, request) ?? [];
    const change = patch.length > 0 && {
      patchType: 'JSONPatch',
      patch: Buffer.from(JSON.stringify(patch)).toString('base64'),
    };
    response.setHeader('content-type', 'application/json');
    response.end(JSON.stringify({ ...review, response: { uid: request.uid, allowed: true, ...change } }));
  };
}

export async function controlPlane() {
  const plane = await (await fetch(inject('controlPlaneStarter'))).json();
  if (plane.error) throw new Error(plane.error);
  const { folder, url } = plane;
  const call = (...asked) => callAs(plane, ...asked);
  const tls = { cert: readFileSync(`${folder}/tls.crt`), key: readFileSync(`${folder}/tls.key`) };

  async function pathOf({ apiVersion, kind, metadata: { name, namespace } }) {
    const base = `/${apiVersion.includes('/') ? 'apis' : 'api'}/${apiVersion}`;
    const type = (await call('admin', 'GET', base)).resources.find(
      (each) => each.kind === kind && !each.name.includes('/'),
    );
    return `${base}${type.namespaced ? `/namespaces/${namespace}` : ''}/${type.name}/${name}`;
  }

  /** A forced server-side apply. */
  const apply = async (object, { user = 'admin', manager = 'test', dryRun = false } = {}) =>
    call(
      user,
      'PATCH',
      `${await pathOf(object)}?force=true&fieldManager=${manager}${dryRun ? '&dryRun=All' : ''}`,
      object,
      'application/apply-patch+yaml',
    );

  return {
    url,
    auditLog: `${folder}/audit.jsonl`,
    /** For a user of USERS. */
    kubeconfig: (user = 'whydrift') => `${folder}/${user}.kubeconfig`,
    call,
    pathOf,
    apply,
    get: async (object) => call('admin', 'GET', await pathOf(object)),
    /** A strategic merge patch, as `kubectl edit` or `kubectl set` would send. */
    patch: async (object, patch, { user = 'admin', manager = 'kubectl-edit' } = {}) =>
      call(
        user,
        'PATCH',
        `${await pathOf(object)}?fieldManager=${manager}`,
        patch,
        'application/strategic-merge-patch+json',
      ),
    namespace: (name, labels) => apply({ apiVersion: 'v1', kind: 'Namespace', metadata: { name, labels } }),
    auditEvents: () =>
      readFileSync(`${folder}/audit.jsonl`, 'utf8')
        .split('\n')
        .slice(0, -1)
        .map((line) => JSON.parse(line)),
    /**
     * Registers an HTTPS webhook for the Deployments of one namespace. `mutate(object)` gives a JSON patch, or nothing.
     * The API server takes a moment to notice it: try a dry run with `eventually` first.
     */
    async webhook({ name, namespace, mutate = () => [], ...settings }) {
      const calls = [];
      const server = await serve(reviewer(mutate, calls), tls);
      const webhook = {
        name,
        admissionReviewVersions: ['v1'],
        sideEffects: 'None',
        rules: [DEPLOYMENTS],
        namespaceSelector: { matchLabels: { 'kubernetes.io/metadata.name': namespace } },
        clientConfig: { url: server.url, caBundle: tls.cert.toString('base64') },
        ...settings,
      };
      const metadata = { name: `${namespace}-${name}` };
      const configuration = {
        apiVersion: 'admissionregistration.k8s.io/v1',
        kind: 'MutatingWebhookConfiguration',
        metadata,
        webhooks: [webhook],
      };
      await apply(configuration);
      const stop = async () => {
        await call('admin', 'DELETE', await pathOf(configuration));
        server.stop();
      };
      return { calls, stop };
    },
  };
}
