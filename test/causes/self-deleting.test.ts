import { expect, test } from 'vitest';
import { changedFinding, firstFinding, recommended } from '../support/diagnosing.ts';

test('removes the time to live, which takes one sync', async () => {
  expect(recommended(await firstFinding('job-with-ttl')).check).toMatchObject({
    verdict: 'holds',
    beforeSync: 'OutOfSync',
    afterSync: 'Synced',
  });
});

test('does not claim a Job that was never synced', async () => {
  const finding = await changedFinding('job-with-ttl', (_, { app: { application } }) => {
    Object.assign(application.status, { history: [], operationState: undefined });
  });
  expect(finding.cause).toBe('pending-change');
});
