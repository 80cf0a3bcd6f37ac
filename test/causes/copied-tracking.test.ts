import { expect, test } from 'vitest';
import { firstFinding } from '../support/diagnosing.ts';

test('names who copied the label, and never offers a prune', async () => {
  const finding = await firstFinding('copied-label');
  expect(finding.writer).toMatchObject({ name: 'strimzi-cluster-operator', product: 'Strimzi' });
  expect(finding.fixes.filter(({ sync }) => sync?.prune)).toEqual([]);
});

test('keeps the exclusions that argocd-cm has', async () => {
  const fix = (await firstFinding('cilium-identity')).fixes.find(
    ({ change }) => change?.settings?.['resource.exclusions'],
  );
  expect(fix.change.settings['resource.exclusions']).toMatch(/EndpointSlice[\s\S]*CiliumIdentity/);
});

test('does not claim an object that Argo CD applied', async () => {
  expect((await firstFinding('needs-pruning')).cause).toBe('needs-pruning');
});

test.each(['copied-label', 'all-metadata-copied'])(
  'does not offer to exclude a kind that apps declare: %s',
  async (id) => {
    const { fixes } = await firstFinding(id);
    expect(fixes.filter(({ title }) => title.startsWith('Exclude'))).toEqual([]);
  },
);
