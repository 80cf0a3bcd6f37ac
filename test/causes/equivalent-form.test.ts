import { expect, test } from 'vitest';
import { changedFinding, firstFinding, recommended, replaceIn } from '../support/diagnosing.ts';

test('writes the stored spelling, as a string', async () => {
  expect(recommended(await firstFinding('quantity-in-custom-resource')).edits.map(({ value }) => value)).toEqual([
    '1',
    '1Gi',
  ]);
});

test('offers knownTypeFields, checked', async () => {
  const fix = (await firstFinding('duration')).fixes.find(({ change }) => change?.settings);
  expect(fix.check.verdict).toBe('holds');
  expect(Object.values(fix.change.settings)).toEqual(['- field: spec.duration\n  type: meta/v1/Duration\n']);
});

test("puts git's items in the cluster's order", async () => {
  expect(recommended(await firstFinding('list-order')).edits[0].value).toEqual(['10.0.0.0/8', '192.0.2.0/24']);
});

test('does not claim another duration', async () => {
  const finding = await changedFinding('duration', (resource, { app }) => {
    replaceIn(resource, '2160h0m0s', '720h0m0s');
    app.dryRuns = [];
  });
  expect(finding.cause).toBe('admission-mutation');
});
