import { expect, test } from 'vitest';
import { recordedEvidence } from '../../support/recordings.ts';
import { found, RESPECTING, recordedWith } from '../stage.ts';

const CHECK = 'frozen-list';

const ignoreDifferences = [{ group: '*', kind: 'VirtualService', jqPathExpressions: ['.spec.http[].route[].weight'] }];

test("fires on a respected rule inside a custom resource's list", async () => {
  expect(await found(CHECK, recordedWith('canary-weights', { ignoreDifferences, ...RESPECTING }))).toMatchObject([
    {
      severity: 'medium',
      headline: expect.stringMatching(/never applied\.$/),
      change: { text: 'Use ApplyOutOfSyncOnly=true instead.' },
    },
  ]);
});

test('passes the same rule without the option, and a respected rule outside any list', async () => {
  expect(await found(CHECK, recordedWith('canary-weights', { ignoreDifferences }))).toEqual([]);
  expect(await found(CHECK, recordedEvidence('rule-doing-its-job'))).toEqual([]);
});
