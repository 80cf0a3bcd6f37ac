import { expect, test } from 'vitest';
import { changedFinding, firstFinding, recommended } from '../support/diagnosing.ts';

test('names the project, also before any sync was tried', async () => {
  const finding = await changedFinding('not-permitted', (_, { app }) => {
    app.application.status.operationState = undefined;
  });
  expect(finding.summary).toBe('project tenants does not allow ResourceQuota compute');
});

test("tells the cluster's RBAC from the project", async () => {
  const finding = await changedFinding('not-permitted', (_, { app }) => {
    app.application.status.operationState.syncResult.resources[0].message =
      'resourcequotas is forbidden: User "argocd" cannot create resource';
  });
  expect(recommended(finding).title).toBe("Grant Argo CD's account the permission");
});

test('does not claim an object that is merely new', async () => {
  expect((await firstFinding('new-in-git')).cause).toBe('pending-change');
});
