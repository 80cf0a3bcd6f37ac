import { expect, test } from 'vitest';
import { changedFinding, firstFinding, recommended, replaceIn } from '../support/diagnosing.ts';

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

test.each([
  ['workflow-ttl', ['spec', 'ttlStrategy']],
  ['janitor-ttl', ['metadata', 'labels']],
])('removes the time to live of %s', async (id, path) => {
  expect(recommended(await firstFinding(id))).toMatchObject({
    edits: [{ op: 'remove', path }],
    check: { verdict: 'holds' },
  });
});

test('does not claim an object that is kept forever', async () => {
  const finding = await changedFinding('janitor-ttl', (resource) => replaceIn(resource, '"2s"', '"forever"'));
  expect(finding.cause).toBe('unknown');
});

test('does not claim an object that a person deleted', async () => {
  const finding = await changedFinding('janitor-ttl', (resource) => {
    resource.writes = [
      { verb: 'delete', manager: 'kubectl', user: 'oncall@example.com', at: '2026-01-01T00:00:00Z', webhooks: [] },
    ];
  });
  expect(finding.cause).toBe('manual-edit');
});
