import { expect, test } from 'vitest';
import { changedFinding, firstFinding, recommended, recordedPlan } from '../support/diagnosing.ts';

test('has the Secret copied before the chart lets go of it', async () => {
  expect(recommended(await firstFinding('random-password')).first[0].text).toMatch(/^Copy the live Secret cache/);
});

test('is proven by two renders, also after an unrelated commit', async () => {
  const moveOn = (_, { app }) => {
    app.application.status.sync.revision = 'f'.repeat(40);
  };
  expect((await changedFinding('random-password', moveOn)).cause).toBe('pending-change');
  const finding = await changedFinding('random-password', (resource, evidence) => {
    moveOn(resource, evidence);
    evidence.app.unstableFields = { '/Secret/cache/cache': ['/data/password'] };
  });
  expect(finding).toMatchObject({ cause: 'unstable-render', writer: { type: 'renderer', confidence: 'proven' } });
});

test('does not suspect plain files', async () => {
  const finding = await changedFinding('random-password', (_, { app }) => {
    app.application.status.sourceType = 'Directory';
  });
  expect(finding.cause).toBe('pending-change');
});

test.each([
  ['cilium-hubble-certificates', 'Cilium', 'hubble.tls.auto.method'],
  ['load-balancer-controller-keys', 'AWS Load Balancer Controller', 'cert-manager'],
])("names the chart of %s, and gives that chart's own remedy", async (id, product, remedy) => {
  const { findings } = await recordedPlan(id);
  expect(new Set(findings.map(({ writer }) => writer.product))).toEqual(new Set([product]));
  for (const finding of findings) expect(recommended(finding).steps[0].text).toContain(remedy);
});
