import { expect, test } from 'vitest';
import { firstFinding } from '../support/diagnosing.ts';

test('names who copied the label, and never offers a prune', async () => {
  const finding = await firstFinding('copied-label');
  expect(finding.writer).toMatchObject({ name: 'strimzi-cluster-operator', product: 'Strimzi' });
  expect(finding.fixes.filter(({ sync }) => sync?.prune)).toEqual([]);
});

test('keeps the exclusions that argocd-cm has', async () => {
  const fix = (await firstFinding('copied-label')).fixes.find(
    ({ change }) => change?.settings?.['resource.exclusions'],
  );
  expect(fix.change.settings['resource.exclusions']).toMatch(/EndpointSlice[\s\S]*PersistentVolumeClaim/);
});

test('does not claim an object that Argo CD applied', async () => {
  expect((await firstFinding('needs-pruning')).cause).toBe('needs-pruning');
});
