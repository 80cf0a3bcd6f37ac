import { expect, test } from 'vitest';
import { changedFinding, firstFinding, recommended, replaceIn } from '../support/diagnosing.ts';

test('names the other app, also one in another namespace', async () => {
  expect((await firstFinding('shared-resource')).writer).toMatchObject({ type: 'application', name: 'portal-legacy' });
  const finding = await changedFinding('shared-resource', (resource) =>
    replaceIn(resource, 'portal-legacy:', 'team-a_portal:'),
  );
  expect(finding.writer.name).toBe('team-a/portal');
});

test('does not take a mark that was copied from another object for a claim', async () => {
  const finding = await changedFinding('shared-resource', (resource, { app }) => {
    replaceIn(resource, 'portal-legacy:/ConfigMap:portal/settings', 'portal-legacy:/Secret:portal/other');
    app.application.status.conditions = [];
  });
  expect(finding.cause).not.toBe('shared-resource');
});

test('does not let go of the object before it is clear that the other app still has it', async () => {
  const finding = await firstFinding('shared-resource');
  expect(recommended(finding).first[0].command).toBe('argocd app resources portal-legacy');
  expect(finding.fixes.find(({ sync }) => sync).title).toBe('Sync, if portal-legacy is gone or has let go of it');
});
