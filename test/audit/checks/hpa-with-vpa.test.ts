import { expect, test } from 'vitest';
import { app, deployment, found, hpa, object, resource } from '../stage.ts';

const CHECK = 'hpa-with-vpa';

function withVpa(spec) {
  const targetRef = { apiVersion: 'apps/v1', kind: 'Deployment', name: 'api' };
  const vpa = object('autoscaling.k8s.io/v1', 'VerticalPodAutoscaler', 'sizer', { spec: { targetRef, ...spec } });
  return found(CHECK, app({ resources: [resource(deployment())], autoscalers: [hpa(), vpa] }));
}

test('fires when both act on CPU', async () => {
  expect(await withVpa({})).toMatchObject([
    { headline: 'HPA api and VPA sizer both act on the cpu of Deployment shop/api.' },
  ]);
});

test('passes a VPA that only recommends, or only sizes memory', async () => {
  expect(await withVpa({ updatePolicy: { updateMode: 'Off' } })).toEqual([]);
  expect(
    await withVpa({ resourcePolicy: { containerPolicies: [{ containerName: '*', controlledResources: ['memory'] }] } }),
  ).toEqual([]);
});
