import { expect, test } from 'vitest';
import { firstFinding, recommended, recordedPlan } from '../support/diagnosing.ts';

test('declares a value that the controller sets once', async () => {
  expect(recommended(await firstFinding('failure-policy')).edits).toMatchObject([{ op: 'set', value: 'Fail' }]);
});

test('leaves a value that is new each time to the controller', async () => {
  expect(recommended(await firstFinding('controller-stamps')).edits).toMatchObject([{ op: 'remove' }]);
});

test("ignores weights in a custom resource's list without RespectIgnoreDifferences", async () => {
  const { change, check } = recommended(await firstFinding('canary-weights'));
  expect(change.addSyncOptions).toEqual(['ApplyOutOfSyncOnly=true']);
  expect(check).toMatchObject({ verdict: 'holds', freezes: [] });
});

test('never takes replicas out of git for a controller that is no autoscaler', async () => {
  const finding = await firstFinding('downscaler-beside-hpa');
  expect(finding.fixes.flatMap((fix) => fix.edits ?? []).filter(({ op }) => op === 'remove')).toEqual([]);
});

test("does not blame the list's owner for git's own change", async () => {
  const { findings } = await recordedPlan('weights-and-release');
  expect(findings.find(({ pointer }) => pointer.endsWith('/timeout')).cause).toBe('pending-change');
});
