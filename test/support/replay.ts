// Serves recordings as an Argo CD API and a Kubernetes API on loopback.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { makeCertificate } from './certificate.ts';
import { argoConfigFor, kubeconfigFor, serve } from './loopback.ts';
import { recorded, recordedSettings, recordedText } from './recordings.ts';
import { answerAsArgo, ok } from './replay/argocd.ts';
import { answerAsKubernetes } from './replay/kubernetes.ts';

/** Copies of the recorded apps under new names. They share those apps' objects. */
function multiplied(recordings, { apps, outOfSync }) {
  const isSynced = (replies) => replies[''].body.status.sync.status === 'Synced';
  const [synced, drifted] = [recordings.filter(isSynced), recordings.filter((each) => !isSynced(each))];
  return Array.from({ length: apps }, (_, number) => {
    const models = number < outOfSync ? drifted : synced;
    const replies = models[number % models.length];
    const { metadata, ...rest } = replies[''].body;
    return { ...replies, '': ok({ ...rest, metadata: { ...metadata, name: `${metadata.name}-${number}` } }) };
  });
}

function worldOf(ids, { access, fleet }) {
  const recordings = ids.map((id) => recorded(`cases/${id}/argocd.json`));
  const clusters = ids.map((id) => recorded(`cases/${id}/kubernetes.json`));
  const settings = recordedSettings(ids[0]);
  const objects = [
    ...recorded('cluster/objects.json'),
    ...settings.objects,
    ...clusters.flatMap((each) => each.objects),
  ];
  return {
    access,
    settings,
    token: 'PLANTED-token',
    apps: new Map(
      (fleet ? multiplied(recordings, fleet) : recordings).map((each) => [each[''].body.metadata.name, each]),
    ),
    objects: [...new Map(objects.map((object) => [object.metadata.uid, object])).values()],
    dryRuns: clusters.flatMap((each) => each.dryRuns),
  };
}

const frame = (result) => `data: ${JSON.stringify({ result })}\n\n`;

/**
 * `access` is admin, view or argocd (no kubeconfig). `fleet: {apps, outOfSync}` multiplies the cases, which must then
 * include a Synced one. The first case's settings are served.
 */
export async function startReplay(ids, { access = 'admin', latencyMs = 0, fleet } = {}) {
  const home = mkdtempSync(`${tmpdir()}/whydrift-replay-`);
  const certificate = makeCertificate(home);
  const world = worldOf(ids, { access, fleet });
  const requests = [];
  const streams = new Set();
  let interceptor;

  const handler = (api, answer) => async (incoming, response) => {
    const { pathname: path, searchParams: query } = new URL(incoming.url, 'https://replay');
    const { method, headers, url } = incoming;
    const request = { api, method, url, path, query, headers, body: await text(incoming).catch(() => '') };
    requests.push(request);
    if (latencyMs) await sleep(latencyMs);
    const reply = (await interceptor?.(request, response)) ?? answer(world, request);
    if (reply === 'handled') return;
    response.writeHead(reply.status ?? 200, { 'content-type': 'application/json', ...reply.headers });
    if (!reply.stream)
      return void response.end(typeof reply.body === 'string' ? reply.body : JSON.stringify(reply.body));
    response.write(`\n${reply.stream.map(frame).join('')}`);
    if (api !== 'argocd') return;
    streams.add(response);
    const keepAlive = setInterval(() => response.write(':\n'), 15_000);
    response.on('close', () => streams.delete(response) && clearInterval(keepAlive));
  };
  const argocd = await serve(handler('argocd', answerAsArgo), certificate);
  const kubernetes = await serve(handler('kubernetes', answerAsKubernetes), certificate);

  const trust = { 'certificate-authority-data': certificate.cert.toString('base64') };
  const context = {
    name: 'recorded',
    server: kubernetes.url,
    ca: certificate.certFile,
    user: { token: 'PLANTED-kube-token' },
  };
  writeFileSync(`${home}/config`, argoConfigFor(argocd.address, trust, { 'auth-token': world.token }));
  writeFileSync(`${home}/kubeconfig`, kubeconfigFor(access === 'argocd' ? [] : [context]));
  writeFileSync(`${home}/audit.jsonl`, ids.map((id) => recordedText(`cases/${id}/audit.jsonl`)).join(''));

  /** Resolves once every open stream has taken the text. */
  const write = (raw) =>
    Promise.all([...streams].map((stream) => new Promise((resolve) => stream.write(raw, resolve))));

  return {
    /** What leads a client here, and keeps it from the real user's files. */
    env: { HOME: home, XDG_STATE_HOME: home, ARGOCD_CONFIG_DIR: home, KUBECONFIG: `${home}/kubeconfig` },
    auditLog: `${home}/audit.jsonl`,
    ...{ home, certificate, argocd, kubernetes, context, world, requests, streams, write },
    /** `answer(request, response)` gives `{status, body, headers}`, or 'handled', or nothing for the usual reply. */
    intercept(answer) {
      interceptor = answer;
    },
    /** Sends `{type, application}` down the open streams. Later requests see the app as it then is. */
    emit(event) {
      const { type, application } = event.result ?? event;
      const { name } = application.metadata;
      if (type === 'DELETED') world.apps.delete(name);
      else world.apps.set(name, { ...world.apps.get(name), '': ok(application) });
      return write(frame({ type, application }));
    },
    cut() {
      for (const stream of streams) stream.destroy();
    },
    stop() {
      argocd.stop();
      kubernetes.stop();
      rmSync(home, { recursive: true, force: true });
    },
  };
}
