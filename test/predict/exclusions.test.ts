// resource.selectors in argocd-cm, from a checkout and from Argo CD's own warning.
import { expect, it } from 'vitest';
import { excludedObjects } from '../../src/argocd/project.ts';
import { nowhere, offline } from '../../src/sources/destination/destination.ts';
import { toYaml } from '../../src/util/yaml.ts';
import { planOf } from '../support/diagnosing.ts';
import { recordedEvidence } from '../support/recordings.ts';
import { answer, configMap, shop, workload } from './support.ts';

const SELECTORS = [
  { apiGroups: [''], kinds: ['ConfigMap'], selector: 'team in (a,b)' },
  { kinds: ['Config*'], selector: '!draft' },
  { kinds: ['ConfigMap'], clusters: ['https://other.example.com'], selector: 'other' },
];

function predicted(labels, version) {
  const argocd = { version, config: { 'resource.selectors': toYaml(SELECTORS) }, gaps: [] };
  const destinations = { ...offline(''), of: async () => nowhere('', argocd) };
  return answer(shop([workload(), { ...configMap('a'), metadata: { name: 'a', labels } }]), undefined, {
    destinations,
  });
}

it.each([[{}], [{ team: 'c' }], [{ team: 'a', draft: 'yes' }]])('predict leaves out the labels %j', async (labels) => {
  expect((await predicted(labels, 'v3.6.4')).findings).toMatchObject([
    { cause: 'not-permitted', resource: { name: 'a' }, origin: { refusal: { selector: 'team in (a,b),!draft' } } },
  ]);
});

it('predict keeps what every selector for it takes, and everything before 3.6.4', async () => {
  expect((await predicted({ team: 'b' }, 'v3.6.4')).findings).toEqual([]);
  expect((await predicted({}, 'v3.6.3')).findings).toEqual([]);
});

it("diagnose reads the selector from Argo CD's warning", async () => {
  const evidence = recordedEvidence('quantity-in-deployment');
  const conditions = [
    'Resource apps/Deployment web does not match the resource selector "team in (a,b)" in the settings and is excluded',
    'Resource /Endpoints db is excluded in the settings',
  ].map((message) => ({ type: 'ExcludedResourceWarning', message }));
  const application = { ...evidence.app.application, status: { ...evidence.app.application.status, conditions } };
  expect(excludedObjects(application)).toMatchObject([
    { ref: { group: 'apps', kind: 'Deployment', name: 'web' }, selector: 'team in (a,b)' },
    { ref: { group: '', kind: 'Endpoints', name: 'db' }, selector: undefined },
  ]);
  const { findings } = await planOf({ ...evidence, app: { ...evidence.app, application } });
  expect(findings.map(({ fixes }) => fixes[0].title)).toEqual([
    'Label it so that it matches team in (a,b)',
    'Take Endpoints db out of this app',
  ]);
});
