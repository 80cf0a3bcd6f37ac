// Starts etcd, kube-apiserver and kube-controller-manager on free loopback ports. There are no nodes.
import { spawn } from 'node:child_process';
import { generateKeyPairSync } from 'node:crypto';
import { once } from 'node:events';
import { mkdtempSync, openSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { makeCertificate } from '../certificate.ts';
import { kubeconfigFor, serve } from '../loopback.ts';
import { callAs, USERS } from './api.ts';

const STARTUP_MS = 150_000;

const AUDIT_POLICY = {
  apiVersion: 'audit.k8s.io/v1',
  kind: 'Policy',
  omitStages: ['RequestReceived'],
  rules: [
    { level: 'None', verbs: ['get', 'list', 'watch'] },
    { level: 'None', users: ['system:apiserver'] },
    { level: 'Request' },
  ],
};

async function freePorts(amount) {
  const servers = await Promise.all(Array.from({ length: amount }, () => serve(() => {})));
  const ports = servers.map(({ server }) => server.address().port);
  for (const { stop } of servers) stop();
  return ports;
}

function writeFiles(folder, url) {
  const { certFile } = makeCertificate(folder);
  const { privateKey } = generateKeyPairSync('rsa', { modulusLength: 2048 });
  const tokens = Object.entries(USERS).map(([token, { name, group }]) => `${token},${name},${token},${group}\n`);
  writeFileSync(`${folder}/accounts.key`, privateKey.export({ type: 'pkcs1', format: 'pem' }));
  writeFileSync(`${folder}/tokens.csv`, tokens.join(''));
  writeFileSync(`${folder}/audit-policy.json`, JSON.stringify(AUDIT_POLICY));
  for (const token of Object.keys(USERS)) {
    writeFileSync(
      `${folder}/${token}.kubeconfig`,
      kubeconfigFor([{ name: 'test', server: url, ca: certFile, user: { token } }]),
    );
  }
}

export async function startProcesses() {
  const folder = mkdtempSync(`${tmpdir()}/whydrift-cluster-`);
  const [etcdPort, peerPort, port] = await freePorts(3);
  const [etcd, url] = [`http://127.0.0.1:${etcdPort}`, `https://127.0.0.1:${port}`];
  writeFiles(folder, url);
  const children = [];
  const start = (program, flags) => {
    const log = openSync(`${folder}/${program}.log`, 'w');
    children.push(spawn(program, flags.trim().split(/\s+/), { cwd: folder, stdio: ['ignore', log, log] }));
  };
  const kill = () => children.map((child) => child.kill('SIGKILL') && once(child, 'exit'));
  const stop = async () => {
    await Promise.all(kill());
    rmSync(folder, { recursive: true, force: true });
  };
  process.once('exit', kill);

  start(
    'etcd',
    `--data-dir=etcd --unsafe-no-fsync --listen-client-urls=${etcd} --advertise-client-urls=${etcd}
    --listen-peer-urls=http://127.0.0.1:${peerPort}`,
  );
  start(
    'kube-apiserver',
    `--etcd-servers=${etcd} --bind-address=127.0.0.1 --advertise-address=127.0.0.1 --secure-port=${port}
    --endpoint-reconciler-type=none --service-cluster-ip-range=10.96.0.0/16 --tls-cert-file=tls.crt --tls-private-key-file=tls.key
    --token-auth-file=tokens.csv --authorization-mode=RBAC --service-account-issuer=${url}
    --service-account-key-file=accounts.key --service-account-signing-key-file=accounts.key
    --feature-gates=MutatingAdmissionPolicy=true --runtime-config=admissionregistration.k8s.io/v1beta1=true
    --audit-policy-file=audit-policy.json --audit-log-path=audit.jsonl`,
  );
  const isReady = () =>
    callAs({ folder, url }, 'admin', 'GET', '/readyz').then(
      () => true,
      () => false,
    );
  for (const deadline = Date.now() + STARTUP_MS; !(await isReady()); await sleep(250)) {
    if (Date.now() < deadline && children.every(({ exitCode }) => exitCode === null)) continue;
    const log = readFileSync(`${folder}/kube-apiserver.log`, 'utf8').slice(-2000);
    await stop();
    throw new Error(`The API server did not start:\n${log}`);
  }
  start(
    'kube-controller-manager',
    `--kubeconfig=controllers.kubeconfig --secure-port=0 --leader-elect=false
    --controllers=horizontal-pod-autoscaler-controller,clusterrole-aggregation-controller --horizontal-pod-autoscaler-sync-period=1s`,
  );
  return { folder, url, stop };
}
