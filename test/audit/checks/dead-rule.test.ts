import { expect, test } from 'vitest';
import { recordedEvidence } from '../../support/recordings.ts';
import { app, deployment, found, foundInSettings, recordedWith, resource } from '../stage.ts';

const CHECK = 'dead-rule';

const unseen = (rule) =>
  found(
    CHECK,
    app({ spec: { ignoreDifferences: [rule] }, gaps: [{ topic: 'comparison', message: 'No comparison.' }] }),
  );

test('corrects a rule without its group', async () => {
  expect(await found(CHECK, recordedEvidence('rule-without-group'))).toMatchObject([
    { severity: 'low', fix: { change: { addRules: [{ group: 'apps' }] }, check: { verdict: 'holds' } } },
  ]);
});

test('is high for an expression that does not compile', async () => {
  expect(await found(CHECK, recordedEvidence('rule-does-not-compile'))).toMatchObject([{ severity: 'high' }]);
});

test('fires on a rule for an object that is gone', async () => {
  const spec = { ignoreDifferences: [{ group: 'batch', kind: 'CronJob', jsonPointers: ['/spec/suspend'] }] };
  expect(await found(CHECK, recordedWith('quantity-in-deployment', spec))).toHaveLength(1);
});

test.each([
  { kind: 'Deployment', jsonPointers: ['/spec/replicas'] },
  { group: 'apps/v1', kind: 'Deployment', jsonPointers: ['/spec/replicas'] },
  { kind: 'Service', name: 'api-*', jsonPointers: ['/spec/type'] },
  { kind: 'Service', jsonPointers: ['/metadata/annotations/example.com/owner'] },
  { kind: 'Service', jsonPointers: ['spec.type'] },
  { kind: 'Service', jqPathExpressions: ['.metadata.labels | to_entries[] | select(.key == "a")'] },
  { kind: 'Service', jsonPointers: ['/spec/ports/*/nodePort'] },
])('needs no resources to fault %j', async (rule) => {
  expect(await unseen(rule)).toHaveLength(1);
});

test('reviews argocd-cm', () => {
  const managers = 'managedFieldsManagers: [metallb]';
  expect(foundInSettings(CHECK, { 'resource.customizations.ignoreDifferences.Service': managers })).toMatchObject([
    { severity: 'low' },
  ]);
  expect(foundInSettings(CHECK, { 'resource.customizations.ignoreDifferences._Service': managers })).toEqual([]);
  expect(foundInSettings(CHECK, { 'resource.customizations.ignoreDiferences.all': managers })).toMatchObject([
    { severity: 'high' },
  ]);
});

test('passes rules that work, or may', async () => {
  const byValue = '.metadata.labels | .[. | to_entries[] | select(.value == "a") | .key]';
  expect(await unseen({ kind: 'Service', jqPathExpressions: [byValue] })).toEqual([]);
  expect(await found(CHECK, recordedEvidence('rule-doing-its-job'))).toEqual([]);
  expect(
    await unseen({ group: 'serving.knative.dev', kind: 'Service', jsonPointers: ['/metadata/labels/a~1b'] }),
  ).toEqual([]);
});

test.each([
  [{ group: 'core', kind: 'Service' }, 'The group of Service is core, which is written ""'],
  [{ group: 'extensions', kind: 'Ingress' }, 'is networking.k8s.io, not extensions'],
  [{ group: 'apps', kind: 'deployments' }, 'spelled Deployment'],
  [{ group: 'networking.k8s.io', kind: 'ingresses' }, 'spelled Ingress'],
  [{ group: 'networking.k8s.io', kind: 'NetworkPolicies' }, 'spelled NetworkPolicy'],
  [{ kind: 'Rollout' }, 'the core group has no kind Rollout'],
  [{ kind: 'Service', jsonPointers: undefined }, 'It has no jsonPointers'],
  [{ group: 'apps', kind: 'Deployment', jsonPointers: ['/spec/replica'] }, 'no field replica in spec'],
  [{ kind: 'Service', jsonPointers: ['/spec/ports/nodePort'] }, 'ports is a list'],
])("knows Kubernetes' own kinds well enough to fault %j", async (rule, said) => {
  expect(await unseen({ jsonPointers: ['/metadata/name'], ...rule })).toMatchObject([
    { headline: expect.stringContaining(said) },
  ]);
});

test.each([
  { kind: 'Secret', jsonPointers: ['/data/0', '/stringData/a'] },
  { kind: 'Service', jqPathExpressions: ['.spec.ports[]?.nodePort', '.metadata.labels[]'] },
  { kind: 'Config*', jsonPointers: ['/data/a'] },
  { group: 'autoscaling', kind: 'HorizontalPodAutoscaler', jsonPointers: ['/spec/metrics'] },
  { group: 'argoproj.io', kind: 'Rollout', jsonPointers: ['/spec/anything'] },
  {
    group: 'apiextensions.k8s.io',
    kind: 'CustomResourceDefinition',
    jsonPointers: ['/spec/preserveUnknownFields', '/spec/versions/0/schema/openAPIV3Schema/properties/a/default'],
  },
])('does not fault %j', async (rule) => {
  expect(await unseen(rule)).toEqual([]);
});

test.each([[[]], [[{ topic: 'comparison', message: 'No comparison.' }]]])('reviews an annotation', async (gaps) => {
  const annotations = { 'argocd.argoproj.io/ignore-differences': 'jsonPointers: [/spec/replicas, spec.paused]' };
  const target = { ...deployment(undefined, 2), metadata: { name: 'api', namespace: 'shop', annotations } };
  const evidence = { ...app({ resources: [resource(target)], gaps }), argocd: { version: 'v3.6.7', gaps: [] } };
  expect(await found(CHECK, evidence)).toMatchObject([
    { headline: expect.stringMatching(/^The annotation rule for Deployment api does not work\./) },
  ]);
});
