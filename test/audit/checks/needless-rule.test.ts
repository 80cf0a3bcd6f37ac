import { expect, test } from 'vitest';
import { recordedEvidence } from '../../support/recordings.ts';
import { found, onDeployments, recordedWith } from '../stage.ts';

const CHECK = 'needless-rule';

test('advises where git can drop the field, or does not have it', async () => {
  expect(await found(CHECK, recordedEvidence('rule-doing-its-job'))).toMatchObject([
    { severity: 'advice', change: { text: expect.stringContaining('remove spec.replicas') } },
  ]);
  expect(
    await found(CHECK, recordedWith('hpa-without-replicas', onDeployments({ jsonPointers: ['/spec/replicas'] }))),
  ).toMatchObject([{ headline: expect.stringContaining('does not declare') }]);
});

test('passes a rule on weights that a controller moves', async () => {
  const ignoreDifferences = [
    { group: '*', kind: 'VirtualService', jqPathExpressions: ['.spec.http[].route[].weight'] },
  ];
  expect(await found(CHECK, recordedWith('canary-weights', { ignoreDifferences }))).toEqual([]);
});
