import { expect, test } from 'vitest';
import { changedFinding, firstFinding } from '../support/diagnosing.ts';

test('names nobody for a removal, and says what would', async () => {
  const finding = await firstFinding('removed-by-hand');
  expect(finding.writer).toMatchObject({ type: 'none', name: null });
  expect(finding.notes.join()).toContain('--audit-log');
});

test('asks for managedFields rather than guess', async () => {
  const finding = await changedFinding('hotfix-image', ({ live }) => {
    live.metadata.managedFields = undefined;
  });
  expect(finding.cause).toBe('unknown');
  expect(finding.notes.join()).toContain('--show-managed-fields');
});

test('still reports a resource that is OutOfSync with an empty diff', async () => {
  const finding = await changedFinding('sidecar-in-deployment', (_, { app }) => {
    app.application.status.sync.status = 'OutOfSync';
    app.resources[0].status = 'OutOfSync';
  });
  expect(finding.cause).toBe('unknown');
  expect(finding.commands.who).toMatch(/^kubectl logs/);
});

test('does not call an object deleted that only Argo CD fails to see', async () => {
  expect(await firstFinding('crd-not-seen-yet')).toMatchObject({
    headline: expect.stringContaining('but the cluster has it'),
    settledBySync: false,
  });
  expect((await firstFinding('deleted-by-hand')).headline).toContain('it is gone');
});
