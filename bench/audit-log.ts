// A large audit log is read in little memory, and in time that grows no faster than the log.
import { closeSync, openSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { type Bench, commandMemory, medianOf, timed } from './harness.ts';

const MEGABYTES = Number(process.env.BENCH_AUDIT_LOG_MB ?? 1024);

const DEPLOYMENT = { apiVersion: 'apps/v1', kind: 'Deployment', metadata: { name: 'api', namespace: 'shop' } };

/** Seven reads, two writes to other objects and one to the app's, by many users, as on a busy cluster. */
function eventAt(index: number): string {
  const isWrite = index % 10 >= 7;
  const event = {
    kind: 'Event',
    apiVersion: 'audit.k8s.io/v1',
    auditID: `event-${index}`,
    stage: 'ResponseComplete',
    requestURI: '/apis/apps/v1/namespaces/shop/deployments/api?fieldManager=kubectl-edit',
    verb: isWrite ? 'patch' : 'get',
    user: { username: `user-${index % 997}` },
    objectRef: {
      resource: 'deployments',
      namespace: 'shop',
      name: index % 10 === 9 ? 'api' : `other-${index}`,
      apiGroup: 'apps',
    },
    responseStatus: { code: 200 },
    requestObject: isWrite
      ? { metadata: { annotations: { note: 'x'.repeat(2000) } }, spec: { replicas: 5 } }
      : undefined,
    stageTimestamp: new Date(Date.UTC(2030, 0, 1) + index).toISOString(),
  };
  return `${JSON.stringify(event)}\n`;
}

function write(file: string, bytes: number, textAt: (index: number) => string): string {
  const descriptor = openSync(file, 'w');
  for (let [index, written] = [0, 0]; written < bytes; index++) written += writeSync(descriptor, textAt(index));
  closeSync(descriptor);
  return file;
}

export default async function auditLog({ scratch, report }: Bench): Promise<void> {
  const manifest = (replicas: number): string =>
    write(join(scratch, `${replicas}.json`), 1, () => JSON.stringify({ ...DEPLOYMENT, spec: { replicas } }));
  const diagnose = ['diagnose', '--live', manifest(5), '--desired', manifest(3), '--audit-log'];
  async function measure(megabytes: number): Promise<{ time: number; memory: number }> {
    const log = write(join(scratch, 'audit.log'), megabytes * 1024 * 1024, eventAt);
    let memory = 0;
    const time = await medianOf(3, () =>
      timed(async () => {
        memory = await commandMemory([...diagnose, log]);
      }),
    );
    return { time, memory };
  }
  const [quarter, whole] = [await measure(MEGABYTES / 4), await measure(MEGABYTES)];
  report({
    name: `memory to read an audit log of ${MEGABYTES} MB`,
    value: whole.memory,
    unit: 'MB',
    goal: { atMost: 200 },
  });
  report({
    name: 'time to read that audit log',
    value: whole.time / quarter.time,
    unit: 'x a quarter of it',
    goal: { atMost: 4.5 },
  });
}
