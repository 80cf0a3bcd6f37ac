// What the manifests and schemas alone show.
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { sharedLimits } from '../../src/output/predict/report.ts';
import { recordedDestinations } from '../../src/sources/destination/recorded.ts';
import {
  answer,
  answers,
  application,
  configMap,
  gadget,
  gadgetDefinition,
  hpa,
  object,
  predictions,
  repository,
  shop,
  withOptions,
  workload,
} from './support.ts';

const SERVER_SIDE = withOptions('ServerSideApply=true');
const secret = (content) => object('v1', 'Secret', 'login', content);

it('finds an autoscaler against replicas, unless it can only choose that count', () =>
  fc.assert(
    fc.asyncProperty(fc.nat(3), fc.integer({ min: 1, max: 3 }), fc.nat(1), async (replicas, least, more) => {
      const { causes, findings } = await answer(shop([workload({ replicas }), hpa(least, least + more)]));
      const isLeftAlone = replicas === 0 || (more === 0 && replicas === least);
      expect(causes).toEqual(isLeftAlone ? [] : ['autoscaler']);
      for (const { live, writer } of findings) {
        expect(live >= least && live <= least + more).toBe(true);
        expect(writer.confidence).toBe('likely');
      }
    }),
    { numRuns: 12 },
  ));

it.each([
  ['a default in a list, applied server-side', SERVER_SIDE, { name: 'a' }, ['server-default']],
  ['the same, applied client-side', {}, { name: 'a' }, []],
  ['a field that the schema lacks', {}, { name: 'a', colour: 'red' }, ['invalid-field']],
  ['the same, applied server-side', SERVER_SIDE, { name: 'a', size: 1, colour: 'red' }, ['sync-failed']],
  ['a value of the wrong type', {}, { name: 'a', size: 'large' }, ['sync-failed']],
  ['a required field that is missing', {}, { size: 2 }, ['sync-failed']],
])('judges %s by a CRD that lies in the checkout', async (_, spec, part, causes) => {
  expect(await answer({ ...shop(gadget(part), spec), 'crds/gadget.yaml': gadgetDefinition() })).toMatchObject({
    causes,
    verdict: causes.length ? 'fails' : 'passes',
  });
});

it('raises no alarm on a CRD whose subresources are empty', async () => {
  const definition = gadgetDefinition();
  definition.spec.versions[0].subresources = {};
  expect((await answer(shop(definition, SERVER_SIDE))).causes).toEqual([]);
});

it('cannot tell without the schema, and says whose it lacks', async () => {
  expect(await answer(shop(gadget({ name: 'a' })))).toMatchObject({
    afterSync: 'Unknown',
    verdict: 'unknown',
    notChecked: [expect.stringContaining('Gadget in example.com/v1')],
  });
});

it.each([
  ['a number in stringData', secret({ stringData: { password: 'PLANTED-value', port: 5432 } })],
  ['data that is not base64', secret({ data: { password: 'PLANTED-value!' } })],
  ['a manifest too large for last-applied', configMap('large', { a: 'x'.repeat(300_000) })],
  [
    'a selector that misses its Pods',
    { ...workload(), spec: { ...workload().spec, selector: { matchLabels: { a: 'b' } } } },
  ],
])('foresees the refusal of %s', async (_, manifest) => {
  const { causes, findings } = await answer(shop(manifest));
  expect([causes, findings[0].headline]).toEqual([['sync-failed'], expect.stringMatching(/^A sync would not apply/)]);
  expect(JSON.stringify(findings)).not.toContain('PLANTED');
});

it("goes by the checkout's project", async () => {
  const project = (spec, labels?) => ({
    'argocd/project.yaml': object('argoproj.io/v1alpha1', 'AppProject', 'default', { metadata: { labels }, spec }),
    ...shop(configMap('a')),
  });
  const denying = { namespaceResourceBlacklist: [{ group: '', kind: 'ConfigMap' }] };
  expect(await answer(project({}))).toMatchObject({ verdict: 'passes' });
  expect(await answer(project(denying))).toMatchObject({ causes: ['not-permitted'] });
  const elsewhere = { destinations: [{ server: '*', namespace: 'other' }] };
  expect(await answer(project(elsewhere))).toMatchObject({ causes: ['not-permitted'] });
  expect(await answer(project(elsewhere, { team: 'a' }))).toMatchObject({ verdict: 'unknown' });
});

it("goes by the checkout's argocd-cm", async () => {
  const rule = { 'resource.customizations.ignoreDifferences.apps_Deployment': 'jsonPointers: [/spec/replicas]' };
  const files = { ...shop([workload({ replicas: 2 }), hpa()]), 'argocd/cm.yaml': configMap('argocd-cm', rule) };
  expect(await answer(files)).toMatchObject({ afterSync: 'Synced' });
});

it('fails an app that Argo CD will not be able to compare', async () => {
  const ignoreDifferences = [{ kind: 'ConfigMap', jqPathExpressions: ['.data.a-b/c['] }];
  expect(await answer(shop(configMap('a'), { ignoreDifferences }))).toMatchObject({
    afterSync: 'Unknown',
    verdict: 'fails',
    causes: ['comparison-error'],
  });
});

it('warns of a rule that will match nothing, and of one that will freeze a list', async () => {
  const checksOf = async (objects, spec) => (await answer(shop(objects, spec))).risks.map(({ check }) => check);
  const rule = (group, kind, pointer) => ({ ignoreDifferences: [{ group, kind, jsonPointers: [pointer] }] });
  expect(await checksOf(workload({ replicas: 2 }), rule('apps', 'Deployment', '/spec/replica'))).toEqual(['dead-rule']);
  expect(await checksOf([workload({ replicas: 2 }), hpa()], rule('apps', 'Deployment', '/spec/replicas'))).toEqual([]);
  const freezing = {
    ...rule('example.com', 'Gadget', '/spec/parts/0/size'),
    ...withOptions('RespectIgnoreDifferences=true'),
  };
  expect(
    await checksOf(
      [gadgetDefinition({ colour: { type: 'string' } }), gadget({ name: 'a', size: 2, colour: 'red' })],
      freezing,
    ),
  ).toEqual(['frozen-list']);
});

const twoApps = (destination) => ({
  ...shop(configMap('settings')),
  'argocd/other.yaml': application('other', { destination }),
  'other/all.yaml': configMap('settings'),
});

it('finds an object that two apps have, also when asked about one', async () => {
  const files = twoApps({ name: 'in-cluster', namespace: 'shop' });
  expect((await answers(files)).map(({ name, findings }) => [name, findings[0].writer.name]).sort()).toEqual([
    ['other', 'shop'],
    ['shop', 'other'],
  ]);
  expect(await answers(files, undefined, { names: ['shop'] })).toMatchObject([{ causes: ['shared-resource'] }]);
});

it.each([
  { name: 'in-cluster', namespace: 'other' },
  { name: 'staging', namespace: 'shop' },
])('sees nothing shared in an object of the same name that goes to %o', async (destination) => {
  expect((await answers(twoApps(destination))).map(({ verdict }) => verdict)).toEqual(['passes', 'passes']);
});

it('finds a Secret that an ExternalSecret writes, but not one that it only adds a key to', async () => {
  const objects = (creationPolicy) => [
    secret({ stringData: { user: 'sample' } }),
    object('external-secrets.io/v1', 'ExternalSecret', 'login', {
      spec: { target: { creationPolicy }, data: [{ secretKey: 'token' }] },
    }),
  ];
  expect((await answer(shop(objects('Owner')))).causes).toEqual(['controller-overwrite']);
  expect((await answer(shop(objects('Merge')))).causes).toEqual([]);
});

function withPart(part) {
  const namespace = object('v1', 'Namespace', 'shop', { metadata: { labels: { mirror: 'on' } } });
  const whole = {
    argocd: { gaps: [] },
    isArgoCluster: true,
    namespaces: [namespace],
    autoscalers: [],
    gaps: [],
    ...part,
  };
  const clusterParts = [{ ...whole, cluster: { name: 'prod', webhooks: [], gaps: [], ...part.cluster } }];
  const snapshot = { installations: [], clusters: [], apps: [], clusterParts };
  return { destinations: recordedDestinations({ kind: 'snapshot', name: 'test' }, snapshot) };
}

it("takes autoscalers and namespaces from a cluster's part", async () => {
  const autoscalers = [{ ...hpa(), metadata: { name: 'api', namespace: 'shop' } }];
  expect((await answer(shop(workload({ replicas: 2 })), undefined, withPart({ autoscalers }))).causes).toEqual([
    'autoscaler',
  ]);
  const empty = withPart({ namespaces: [] });
  expect((await answer(shop(workload()), undefined, empty)).causes).toEqual(['sync-failed']);
  expect((await answer(shop(workload(), withOptions('CreateNamespace=true')), undefined, empty)).verdict).toBe(
    'passes',
  );
});

it('tells what a snapshot could not read as of then', async () => {
  const cluster = { gaps: [{ topic: 'webhooks', message: 'Could not list webhooks.' }] };
  const { root } = repository(shop(workload()));
  const { apps } = await predictions(root, withPart({ cluster }));
  const origin = { kind: 'snapshot', name: 'prod.json', capturedAt: '2026-03-01T12:00:00Z' };
  expect(sharedLimits({ apps, notes: [], origin })).toEqual([
    'The cluster is as it was at 2026-03-01T12:00:00Z, in prod.json.',
    'When the snapshot was taken: Could not list webhooks.',
  ]);
});

it('cannot tell what a webhook will do to an object that it has not seen, and only notes one that it has', async () => {
  const rules = [{ apiGroups: ['apps'], apiVersions: ['*'], operations: ['*'], resources: ['deployments'] }];
  const webhook = { name: 'mirror.example.com', rules, namespaceSelector: { matchLabels: { mirror: 'on' } } };
  const question = withPart({ cluster: { webhooks: [{ metadata: { name: 'mirror' }, webhooks: [webhook] }] } });
  const notChecked = [expect.stringContaining('mirror.example.com may change Deployment shop/api')];
  expect(await answer(shop(configMap('a')), undefined, question)).toMatchObject({ verdict: 'passes', notChecked: [] });
  expect(await answer(shop(workload()), undefined, question)).toMatchObject({ verdict: 'unknown', notChecked });
  const release = shop(workload({ container: { image: 'ghcr.io/acme/api:2' } }));
  expect(await answer(shop(workload()), release, question)).toMatchObject({ verdict: 'passes', notChecked });
});
