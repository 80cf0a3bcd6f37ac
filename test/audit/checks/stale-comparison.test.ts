import { expect, test } from 'vitest';
import { recordedEvidence } from '../../support/recordings.ts';
import { app, found, minutesAgo } from '../stage.ts';

const CHECK = 'stale-comparison';

const compared = (minutes, config = {}) => found(CHECK, app({ config, status: { reconciledAt: minutesAgo(minutes) } }));

test('fires on an old comparison, a missing one and one that is switched off', async () => {
  expect(await compared(40)).toMatchObject([{ headline: 'Argo CD last compared the app more than 15m ago.' }]);
  expect(await found(CHECK, recordedEvidence('render-error'))).toHaveLength(1);
  expect(
    await found(CHECK, app({ metadata: { annotations: { 'argocd.argoproj.io/skip-reconcile': 'true' } } })),
  ).toHaveLength(1);
});

test('passes a recent one, also by a slow interval', async () => {
  expect(await compared(4)).toEqual([]);
  expect(await compared(40, { 'timeout.reconciliation': '30m' })).toEqual([]);
  expect(await compared(400, { 'timeout.reconciliation': '0s' })).toEqual([]);
});
