import { expect, test } from 'vitest';
import { changedFinding, firstFinding, recommended, recordedPlan } from '../support/diagnosing.ts';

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

test.each([
  ['repository-no-longer-allowed', 'sourceRepos'],
  ['destination-no-longer-allowed', "namespace to the project's destinations"],
  ['other-namespace-not-allowed', "namespace to the project's destinations"],
  ['allow-list-narrowed', 'allowed and denied kinds'],
])('names the part of the project that is in the way of %s', async (id, part) => {
  expect(recommended(await firstFinding(id)).reason).toContain(part);
});

test.each(['cluster-kind-not-allowed', 'shared-namespace-refused'])(
  'puts what blocks every sync before a waiting release: %s',
  async (id) => {
    const { findings } = await recordedPlan(id);
    const [release, blocker] = [true, false].map((waits) =>
      findings.find(({ settledBySync }) => settledBySync === waits),
    );
    expect(recommended(release).first[0].text).toContain(blocker.summary);
  },
);
