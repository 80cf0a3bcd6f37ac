import { expect, test } from 'vitest';
import { app, deployment, found, hpa, object, resource } from '../stage.ts';

const CHECK = 'hpa-without-requests';

const sized = { name: 'api', resources: { requests: { cpu: '100m' } } };
const scaling = (containers, { metrics = undefined, quotas = [] } = {}) =>
  found(CHECK, app({ resources: [resource(deployment(containers))], autoscalers: [hpa({ metrics })], quotas }));

test('fires on a sidecar without the request', async () => {
  const [{ headline }] = await scaling([sized, { name: 'proxy' }]);
  expect(headline).toBe('HPA api scales Deployment shop/api on cpu, but container proxy requests none.');
});

test('passes a limit, a LimitRange, and a target that is an amount', async () => {
  const range = object('v1', 'LimitRange', 'usual', {
    spec: { limits: [{ type: 'Container', defaultRequest: { cpu: '50m' } }] },
  });
  const metrics = [
    { type: 'Resource', resource: { name: 'cpu', target: { type: 'AverageValue', averageValue: '1' } } },
  ];
  expect(await scaling([{ name: 'api', resources: { limits: { cpu: 1 } } }])).toEqual([]);
  expect(await scaling([{ name: 'api' }], { quotas: [range] })).toEqual([]);
  expect(await scaling([{ name: 'api' }], { metrics })).toEqual([]);
});
