import { expect, test } from 'vitest';
import { changedFinding, firstFinding, recommended, replaceIn } from '../support/diagnosing.ts';

test('names the finalizer and who set it, and does not recommend forcing it', async () => {
  const finding = await firstFinding('stuck-finalizer');
  expect(finding.headline).toContain('backup.example.com/cleanup');
  expect(recommended(finding).title).toBe('Get backup-operator running, and read its log');
});

test("never offers to force one of Kubernetes' own finalizers", async () => {
  const finding = await changedFinding('stuck-finalizer', (resource) =>
    replaceIn(resource, 'backup.example.com/cleanup', 'kubernetes.io/pvc-protection'),
  );
  expect(finding.fixes.map(({ title }) => title)).toEqual(['Remove the Pods that use the claim']);
});
