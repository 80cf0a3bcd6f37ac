import { expect, test } from 'vitest';
import { recordedEvidence } from '../../support/recordings.ts';
import { app, found } from '../stage.ts';

const CHECK = 'unpermitted-resource';

test('fires on a kind that the project forbids', async () => {
  expect(await found(CHECK, recordedEvidence('not-permitted'))).toMatchObject([
    { headline: 'Project tenants does not permit ResourceQuota tenant/compute.' },
  ]);
});

test('fires when the cluster refuses Argo CD', async () => {
  const conditions = [
    { type: 'ComparisonError', message: 'secrets is forbidden: User "argocd" cannot list resource "secrets"' },
  ];
  expect(await found(CHECK, app({ status: { conditions } }))).toHaveLength(1);
});

test.each(['rule-does-not-compile', 'denied-by-policy'])('passes %s', async (id) => {
  expect(await found(CHECK, recordedEvidence(id))).toEqual([]);
});
