import { expect, test } from 'vitest';
import { app, deployment, found, hpa, object, resource } from '../stage.ts';

const CHECK = 'quota-exceeded';

const sized = (replicas, cpu = '500m') => deployment([{ name: 'api', resources: { requests: { cpu } } }], replicas);
const quota = (cpu, more = {}) =>
  object('v1', 'ResourceQuota', 'compute', {
    spec: { hard: { 'requests.cpu': cpu }, ...more },
    status: { used: { 'requests.cpu': '1500m' } },
  });
const scaling = (...quotas) => found(CHECK, app({ resources: [resource(sized(2))], autoscalers: [hpa()], quotas }));
const syncing = (target) =>
  found(CHECK, app({ resources: [resource(target, sized(2), { status: 'OutOfSync' })], quotas: [quota('2')] }));

test("fires when the HPA's maximum does not fit", async () => {
  const [{ headline }] = await scaling(quota('5'));
  expect(headline).toBe(
    "At HPA api's maximum of 10, Deployment shop/api would take requests.cpu to 5500m; quota compute allows 5.",
  );
});

test('fires when the pending sync does not fit', async () => {
  expect(await syncing(sized(2, '1'))).toMatchObject([
    { severity: 'high', headline: expect.stringContaining('to 2500m') },
  ]);
});

test('passes what just fits, and a quota with scopes', async () => {
  expect(await scaling(quota('5500m'))).toEqual([]);
  expect(await syncing(sized(3))).toEqual([]);
  expect(await scaling(quota('5', { scopes: ['Terminating'] }))).toEqual([]);
});
