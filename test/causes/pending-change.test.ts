import { expect, test } from 'vitest';
import { changedFinding, changedPlan, firstFinding, recommended, recordedPlan } from '../support/diagnosing.ts';

test('blames nobody, though webhooks match', async () => {
  expect(await firstFinding('git-ahead')).toMatchObject({ writer: { type: 'none' }, settledBySync: true });
});

test('is sure under server-side apply where a dry run or managedFields shows it', async () => {
  const confidences = async (access) =>
    (await recordedPlan('release-server-side', access)).findings.map(({ writer }) => writer.confidence);
  expect(await confidences('admin')).toEqual(['likely', 'likely', 'likely']);
  expect(await confidences('argocd')).toContain('possible');
});

test('does not recommend a sync that a dry run shows would be refused', async () => {
  const plan = await changedPlan('git-ahead', ({ target }, { app }) => {
    app.dryRuns = [
      { request: target, outcome: 'refused', message: 'admission webhook "scan.example.com" denied the request' },
    ];
  });
  expect(plan.state).toBe('stuck');
  expect(recommended(plan.findings[0]).edits).toMatchObject([{ value: 'ghcr.io/acme/api:2.4.1' }]);
});

test('explains an app that is OutOfSync only for its namespace metadata', async () => {
  const finding = await changedFinding('sidecar-in-deployment', (_, { app: { application } }) => {
    application.status.sync.status = 'OutOfSync';
    application.spec.syncPolicy = { managedNamespaceMetadata: { labels: { team: 'a' } } };
  });
  expect(finding).toMatchObject({ resource: null, cause: 'pending-change' });
});
