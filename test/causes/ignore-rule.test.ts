import { expect, test } from 'vitest';
import { changedFinding, firstFinding, recommended } from '../support/diagnosing.ts';

test('removes only the entry that makes the difference', async () => {
  const finding = await changedFinding('rule-on-one-side', (_, { app }) => {
    app.application.spec.ignoreDifferences[0].jsonPointers = ['/spec/replicas'];
  });
  expect(recommended(finding).change.addRules).toMatchObject([
    { jsonPointers: ['/spec/replicas'], jqPathExpressions: [] },
  ]);
});

test('sees a list that RespectIgnoreDifferences has frozen', async () => {
  const finding = await firstFinding('frozen-list');
  expect(finding.summary).toBe('an ignore rule freezes spec.http');
  expect(recommended(finding).check).toMatchObject({ verdict: 'holds', afterSync: 'Synced' });
});

test('does not blame a rule that merely does nothing', async () => {
  expect((await firstFinding('rule-without-group')).cause).toBe('autoscaler');
});
