import { expect, test } from 'vitest';
import { recordedEvidence } from '../../support/recordings.ts';
import { app, automated, deployment, found, hpa, onDeployments, RESPECTING, recordedWith, resource } from '../stage.ts';

const CHECK = 'replicas-beside-hpa';

const scaled = (replicas, spec = {}) =>
  app({ spec, resources: [resource(deployment(undefined, replicas))], autoscalers: [hpa()] });

test('fires while git and the HPA still agree, and is high with self-heal', async () => {
  expect(await found(CHECK, scaled(3))).toMatchObject([{ severity: 'medium' }]);
  expect(await found(CHECK, scaled(3, automated({ selfHeal: true })))).toMatchObject([{ severity: 'high' }]);
});

test('puts last-applied first under client-side apply only', async () => {
  const [{ change }] = await found(CHECK, recordedEvidence('hpa'));
  expect(change.command).toContain('edit-last-applied');
  expect(await found(CHECK, recordedEvidence('hpa-server-side-apply'))).toMatchObject([
    { change: { text: 'Remove spec.replicas from git.' } },
  ]);
});

test('passes a manifest with no replicas, and a rule that is respected', async () => {
  expect(await found(CHECK, recordedEvidence('hpa-without-replicas'))).toEqual([]);
  expect(await found(CHECK, recordedEvidence('rule-doing-its-job'))).toEqual([]);
  const waiting = { ...onDeployments({ managedFieldsManagers: ['kube-controller-manager'] }), ...RESPECTING };
  expect(await found(CHECK, scaled(3, waiting))).toEqual([]);
});

test('fires under a broad rule, and leaves a narrow one to unrespected-rule', async () => {
  const under = (pointer) => found(CHECK, recordedWith('hpa', onDeployments({ jsonPointers: [pointer] })));
  expect(await under('/spec')).toHaveLength(1);
  expect(await under('/spec/replicas')).toEqual([]);
});
