import { expect, test } from 'vitest';
import { recordedEvidence } from '../../support/recordings.ts';
import { app, auditWith, deployment, found, object, resource } from '../stage.ts';

const CHECK = 'unserved-api';

const { cluster } = recordedEvidence('hpa');
const inGit = (...objects) => app({ cluster, resources: objects.map((each) => resource(each, null)) });

test('fires on a removed version, and names the one that is served', async () => {
  expect(await found(CHECK, inGit(object('apps/v1beta2', 'Deployment', 'api')))).toMatchObject([
    { severity: 'high', change: { text: 'Move the manifest to apps/v1.' } },
  ]);
});

test('passes a served version, and a kind whose CRD is in the same app', async () => {
  const crd = object('apiextensions.k8s.io/v1', 'CustomResourceDefinition', 'gadgets.new.example', {
    spec: { group: 'new.example', names: { kind: 'Gadget' } },
  });
  expect(await found(CHECK, inGit(deployment(), crd, object('new.example/v1', 'Gadget', 'one')))).toEqual([]);
});

test('is not run without a cluster', async () => {
  expect((await auditWith(CHECK, recordedEvidence('hpa', 'argocd'))).notRun).toEqual([
    { check: CHECK, reason: 'There is no kube context.' },
  ]);
});
