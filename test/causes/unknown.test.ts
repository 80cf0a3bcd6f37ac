import { expect, test } from 'vitest';
import { syncSafety } from '../../src/diagnose/status/safety.ts';
import { changedFinding, firstFinding, recordedPlan } from '../support/diagnosing.ts';

const SELF_HEAL = { initiatedBy: { automated: true }, sync: { autoHealAttemptsCount: 1, resources: [{ name: 'a' }] } };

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
  const { evidence, findings } = await recordedPlan('crd-not-seen-yet');
  expect(syncSafety(evidence, findings).headline).toContain('is not known');
  expect((await firstFinding('deleted-by-hand')).headline).toContain('it is gone');
});

test.each([
  ['is from before the last sync', true, {}, 'Its view is out of date'],
  ['lacks only a later status', false, {}, 'preserveUnknownFields'],
  ['is from before a self-heal', true, SELF_HEAL, 'preserveUnknownFields'],
])("where Argo CD's copy of a CRD %s", async (_, isOlder, operation, said) => {
  const { headline } = await changedFinding('preserve-unknown-fields', ({ live }, { app }) => {
    Object.assign(app.application.status.operationState.operation, operation);
    if (isOlder) for (const entry of live.metadata.managedFields) entry.time = '2020-01-01T00:00:00Z';
  });
  expect(headline).toContain(said);
});

test("blames no webhook for a default that Argo CD's applier took over", async () => {
  const finding = await changedFinding('preserve-unknown-fields', (resource, { app }) => {
    const { target, live } = resource;
    app.application.spec.syncPolicy = { syncOptions: ['ServerSideApply=true'] };
    delete target.spec.preserveUnknownFields;
    delete live.metadata.annotations['kubectl.kubernetes.io/last-applied-configuration'];
    live.metadata.managedFields.find(({ manager }) => manager === 'argocd-controller').operation = 'Apply';
    resource.compared = {
      normalizedLive: live,
      predictedLive: { ...live, spec: { ...live.spec, conversion: undefined } },
    };
    app.dryRuns = [{ request: target, outcome: 'accepted', stored: live }];
  });
  expect(finding).toMatchObject({ path: ['spec', 'conversion'], writer: { type: 'none' }, settledBySync: true });
});
