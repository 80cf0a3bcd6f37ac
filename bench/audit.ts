// An audit of a fleet over loopback: its cost must grow no faster than the fleet, in bounded memory.
import { type Bench, commandMemory, commandTime } from './harness.ts';

const SMALL = 200;
const LARGE = 2000;
const DRIFTING_SHARE = 10;

/** Half of the Synced ones have ignore rules or hidden drift, which cost an audit the most. */
const CASES = [
  'hpa',
  'image-mirror',
  'added-by-hand',
  'hidden-by-broad-rule',
  'rule-doing-its-job',
  'hpa-without-replicas',
  'sidecar-in-deployment',
  'crd-defaults-client-side',
];

const ARGS = ['audit', '-o', 'json'];

async function onFleet<Result>(apps: number, measure: (env: NodeJS.ProcessEnv) => Promise<Result>): Promise<Result> {
  // The test support has no types, so it is loaded past the compiler.
  const { startReplay } = await import(new URL('../test/support/replay.ts', import.meta.url).href);
  const server = await startReplay(CASES, { fleet: { apps, outOfSync: apps / DRIFTING_SHARE } });
  try {
    return await measure(server.env);
  } finally {
    server.stop();
  }
}

export default async function audit({ report }: Bench): Promise<void> {
  const small = await onFleet(SMALL, (env) => commandTime(3, ARGS, env));
  const large = await onFleet(LARGE, async (env) => ({
    time: await commandTime(1, ARGS, env),
    memory: await commandMemory(ARGS, env),
  }));
  report({ name: 'audit 2,000 apps', value: large.time / small, unit: 'x 200 apps', goal: { atMost: 12 } });
  report({ name: 'audit 2,000 apps, peak memory', value: large.memory, unit: 'MB', goal: { atMost: 400 } });
}
