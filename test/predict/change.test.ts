// With a base: which apps a change touches, and what it brings or cures.
import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { describeWith } from '../support/programs.ts';
import { scratchFolder } from '../support/sources.ts';
import {
  answer,
  answerOf,
  answers,
  application,
  claim,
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

const released = (spec = {}) => workload({ ...spec, container: { image: 'ghcr.io/acme/api:2' } });
const other = { 'argocd/other.yaml': application('other'), 'other/all.yaml': configMap('a') };

it('passes an ordinary release, and looks at no other app', async () => {
  expect(await answers({ ...shop(workload()), ...other }, shop(released()))).toMatchObject([
    { name: 'shop', change: 'changed', beforeSync: 'OutOfSync', afterSync: 'Synced', verdict: 'passes', findings: [] },
  ]);
});

it('has nothing to say of a change to no app', async () => {
  expect(await answers(shop(workload()), { 'README.md': 'Hello' })).toEqual([]);
});

it('fails the change that adds an HPA beside replicas, passes the next, and credits the one that cures it', async () => {
  const [before, drifting] = [shop(workload({ replicas: 2 })), { 'shop/hpa.yaml': hpa() }];
  const summary = ['HPA api sets spec.replicas'];
  expect(await answer(before, drifting)).toMatchObject({ verdict: 'fails', causes: ['autoscaler'] });
  expect(await answer({ ...before, ...drifting }, shop(released({ replicas: 2 })))).toMatchObject({
    verdict: 'passes',
    afterSync: 'OutOfSync',
    findings: [],
    unchanged: summary,
  });
  for (const cure of [shop(workload()), { 'shop/hpa.yaml': null }])
    expect(await answer({ ...before, ...drifting }, cure)).toMatchObject({ afterSync: 'Synced', cured: summary });
});

it("sees what a change to the Application's own settings brings", async () => {
  const objects = [gadgetDefinition(), gadget({ name: 'a' })];
  expect((await answer(shop(objects), shop(objects, withOptions('ServerSideApply=true')))).causes).toEqual([
    'server-default',
  ]);
});

it('leaves out the steps that protect a live object for a new app, which has none', async () => {
  const firstOf = ({ findings }) => findings[0].fixes.find(({ recommended }) => recommended).first;
  const drifting = shop([workload({ replicas: 2 }), hpa()]);
  const added = await answer(other, drifting);
  expect([added.change, firstOf(added)]).toEqual(['added', undefined]);
  expect(firstOf(await answer(shop(workload({ replicas: 2 })), drifting))).toHaveLength(1);
});

it('foresees that an immutable field will be refused', async () => {
  expect(await answer(shop(workload()), shop(workload({ label: 'new' })))).toMatchObject({
    causes: ['sync-failed'],
    summary: expect.stringContaining('immutable'),
  });
});

it('fails a prune that loses data, and no other', async () => {
  const pruning = (manifest) => answer(shop([workload(), manifest]), shop(workload()));
  expect(await pruning(claim())).toMatchObject({
    afterSync: 'Synced',
    verdict: 'fails',
    causes: ['needs-pruning'],
    losses: [expect.stringContaining('PersistentVolumeClaim shop/data')],
  });
  expect(await pruning(configMap('old'))).toMatchObject({
    verdict: 'passes',
    summary: expect.stringContaining('with pruning'),
  });
  const kept = { 'argocd.argoproj.io/sync-options': 'Prune=false' };
  expect(await pruning(claim(kept))).toMatchObject({ afterSync: 'OutOfSync', losses: [] });
  expect((await pruning(claim({ ...kept, 'argocd.argoproj.io/compare-options': 'IgnoreExtraneous' }))).verdict).toBe(
    'passes',
  );
});

it.each([
  [['resources-finalizer.argocd.argoproj.io'], claim(), 'fails'],
  [['resources-finalizer.argocd.argoproj.io'], workload(), 'passes'],
  [[], claim(), 'passes'],
])('names a deleted app, with the finalizers %j', async (finalizers, manifest, verdict) => {
  const files = { ...other, 'argocd/shop.yaml': application('shop', {}, { finalizers }), 'shop/all.yaml': manifest };
  expect(await answers(files, { 'argocd/shop.yaml': null, 'shop/all.yaml': null })).toMatchObject([
    { name: 'shop', change: 'deleted', verdict },
  ]);
});

it('sees that an app is gone from a file that stays', async () => {
  const files = { ...other, 'shop/all.yaml': workload(), 'argocd/more.yaml': [configMap('b'), application('shop')] };
  expect(await answers(files, { 'argocd/more.yaml': configMap('b') })).toMatchObject([
    { name: 'shop', change: 'deleted' },
  ]);
});

it('tells an object that an untouched app has from one that moves', async () => {
  const beside = { destination: { name: 'in-cluster', namespace: 'shop' } };
  const files = { ...shop(workload()), ...other, 'argocd/other.yaml': application('other', beside) };
  const taking = { 'shop/a.yaml': configMap('a') };
  expect(await answers(files, taking)).toMatchObject([{ name: 'shop', causes: ['shared-resource'] }]);
  const moved = await answers(files, { ...taking, 'other/all.yaml': configMap('b') });
  expect(moved.map(({ verdict }) => verdict)).toEqual(['passes', 'passes']);
});

const inShop = {
  ...other,
  'argocd/other.yaml': application('other', { destination: application('shop').spec.destination }),
};
it('says where a claim moves to, and what would still delete it', async () => {
  const moving = { ...shop(workload()), 'other/claim.yaml': claim() };
  const found = await answers({ ...shop([workload(), claim()]), ...inShop }, moving);
  expect(found.find(({ name }) => name === 'shop')).toMatchObject({
    verdict: 'fails',
    findings: [
      { headline: expect.stringMatching(/moves to the app other\. If this app is pruned before other syncs/) },
    ],
  });
});

const causesByApp = async (...asked) =>
  Object.fromEntries((await answers(...asked)).map(({ name, causes }) => [name, causes]));

it('finds an autoscaler in one app against replicas in another, whichever comes second', async () => {
  const [counting, scaling] = [shop(workload({ replicas: 2 })), { 'other/hpa.yaml': hpa() }];
  expect(await causesByApp({ ...counting, ...inShop }, scaling)).toEqual({ other: [], shop: ['autoscaler'] });
  expect(await causesByApp({ ...shop(workload()), ...inShop, ...scaling }, counting)).toEqual({ shop: ['autoscaler'] });
});

it('examines the users of a CRD that changes', async () => {
  const files = {
    ...shop(gadget({ name: 'a', colour: 'red' })),
    ...other,
    'other/crd.yaml': gadgetDefinition({ colour: { type: 'string' } }),
  };
  expect(await causesByApp(files, { 'other/crd.yaml': gadgetDefinition() })).toEqual({
    other: [],
    shop: ['invalid-field'],
  });
});

it('finds an object that another app puts into the namespace from outside', async () => {
  const visiting = { ...configMap('a'), metadata: { name: 'a', namespace: 'shop' } };
  const files = { ...shop(workload()), ...other, 'other/all.yaml': visiting };
  expect(await causesByApp(files, { 'shop/a.yaml': configMap('a') })).toEqual({ shop: ['shared-resource'] });
});

it('foresees that a claim cannot shrink, and that a Service cannot lose its address', async () => {
  const sized = (storage) => shop({ ...claim(), spec: { ...claim().spec, resources: { requests: { storage } } } });
  expect((await answer(sized('1Gi'), sized('500Mi'))).causes).toEqual(['sync-failed']);
  expect((await answer(sized('500Mi'), sized('1Gi'))).causes).toEqual([]);
  const service = (clusterIP?) => shop(object('v1', 'Service', 'api', { spec: { clusterIP, ports: [{ port: 80 }] } }));
  expect((await answer(service(), service('None'))).causes).toEqual(['sync-failed']);
});

it('does not vouch for another branch', async () => {
  const source = { ...application('shop').spec.source, targetRevision: 'release' };
  expect((await answer(shop(workload()), shop(workload(), { source }))).verdict).toBe('unknown');
});

it('does not pass every change of a fork', async () => {
  const { root, git, write } = repository(shop(workload()));
  git('remote', 'add', 'origin', 'https://git.example.com/someone/fork');
  write(shop(released()));
  expect((await predictions(root, { base: 'HEAD' })).problems).toMatchObject([
    { message: expect.stringContaining('git remote add') },
  ]);
  git('remote', 'add', 'upstream', 'https://git.example.com/deploy');
  expect(await predictions(root, { base: 'HEAD' })).toMatchObject({
    problems: [],
    apps: [{ revision: { verdict: 'passes' } }],
  });
});

it('needs no schema for a new value in an old field, but does for a new field', async () => {
  const verdictOn = async (part) => (await answer(shop(gadget({ name: 'a' })), shop(gadget(part)))).verdict;
  expect([await verdictOn({ name: 'b' }), await verdictOn({ name: 'a', size: 2 })]).toEqual(['passes', 'unknown']);
});

it('does not vouch for a tag that the checkout is not', async () => {
  const { root, git, commit, write } = repository(shop(workload()));
  git('tag', 'v1');
  commit(shop(released()));
  write({
    'argocd/shop.yaml': application('shop', { source: { ...application('shop').spec.source, targetRevision: 'v1' } }),
  });
  const { apps } = await predictions(root, { base: 'HEAD' });
  expect(answerOf(apps[0])).toMatchObject({
    verdict: 'unknown',
    notChecked: [expect.stringContaining('pinned to v1')],
  });
});

it('compares with where the branch began, and writes nothing to the repository', async () => {
  const { root, git, commit } = repository({ ...shop(workload()), ...other });
  git('branch', 'topic');
  commit({ 'other/all.yaml': configMap('b') });
  git('checkout', '-q', 'topic');
  commit(shop(released()));
  const state = () => execFileSync('sh', ['-c', 'find . -type f -exec cksum {} + | sort'], { cwd: root }).toString();
  const before = state();
  expect((await predictions(root, { base: 'main' })).apps.map((app) => answerOf(app).name)).toEqual(['shop']);
  expect(state()).toBe(before);
});

it('gives the same answer whether the base is an overlay or, beside a deleted file, a copy', () => {
  const objects = fc.subarray([workload({ replicas: 2 }), hpa(), claim(), configMap('a')]);
  const filesOf = (some) => Object.fromEntries(some.map((each) => [`shop/${each.kind}.yaml`, each]));
  const said = (all) => all.map(({ findings, risks, ...rest }) => rest);
  return fc.assert(
    fc.asyncProperty(objects, objects, async (before, after) => {
      const files = { ...shop(''), 'notes.txt': 'Old', ...filesOf(before) };
      const emptied = Object.fromEntries(Object.keys(filesOf(before)).map((file) => [file, '']));
      const change = { ...emptied, ...filesOf(after) };
      expect(said(await answers(files, change))).toEqual(said(await answers(files, { ...change, 'notes.txt': null })));
    }),
    { numRuns: 6 },
  );
});

it('names an unknown ref, and still answers', async () => {
  const { root } = repository(shop(workload()));
  for (const base of ['nowhere', '--output=x', '']) {
    const { apps, problems } = await predictions(root, { base });
    expect([apps.length, problems]).toEqual([
      1,
      [{ message: expect.stringMatching(base ? /is no branch/ : /is empty/) }],
    ]);
  }
});

it('names a shallow clone that lacks the base', async () => {
  const { root, git, commit } = repository(shop(workload()));
  commit(shop(released()));
  const clone = scratchFolder();
  git('clone', '-q', '--depth=1', `file://${root}`, clone);
  git('-C', clone, 'remote', 'remove', 'origin');
  const { apps, problems } = await predictions(clone, { base: 'HEAD~1' });
  expect([apps.length, problems[0].message]).toEqual([1, expect.stringMatching(/shallow.*--unshallow/)]);
});

it('does not pass a change that apps it cannot list may read', async () => {
  const template = { metadata: { name: '{{name}}' }, spec: application('fleet').spec };
  const set = {
    ...application('fleet'),
    kind: 'ApplicationSet',
    spec: { generators: [{ scmProvider: {} }], template },
  };
  const { root, write } = repository({ ...shop(workload()), 'argocd/set.yaml': set, 'fleet/all.yaml': workload() });
  write(shop(released()));
  expect((await predictions(root, { base: 'HEAD' })).problems).toEqual([]);
  write({ 'argocd/set.yaml': null });
  expect((await predictions(root, { base: 'HEAD' })).problems).toMatchObject([
    { message: expect.stringContaining('deletes it') },
  ]);
  write({ 'argocd/set.yaml': set, 'fleet/all.yaml': released() });
  expect((await predictions(root, { base: 'HEAD' })).problems).toMatchObject([
    { message: expect.stringContaining('fleet') },
  ]);
});

describeWith(['helm'], 'with a chart', () => {
  const chart = (template) => ({
    'argocd/shop.yaml': application('shop'),
    'shop/Chart.yaml': { apiVersion: 'v2', name: 'shop', version: '1.0.0' },
    'shop/templates/all.yaml': template,
  });
  const random = (more = '') =>
    `apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\ndata:\n  id: x{{ randAlpha 9 }}\n${more}`;

  it('names one that fails to render, and answers for the others', async () => {
    const { root, write } = repository({ ...chart(configMap('a')), ...other });
    write({ ...chart('{{ fail "no luck" }}'), 'other/all.yaml': configMap('b') });
    const { apps, failures } = await predictions(root, { base: 'HEAD' });
    expect([apps.map((app) => answerOf(app).name), failures]).toMatchObject([
      ['other'],
      [{ name: 'shop', error: expect.stringContaining('no luck') }],
    ]);
  });

  it("follows a parent's values to the child whose settings they change", async () => {
    const child = JSON.stringify(application('other', withOptions('ServerSideApply={{ .Values.serverSide }}')));
    const files = {
      ...chart(child),
      'shop/values.yaml': 'serverSide: false',
      'other/all.yaml': [gadgetDefinition(), gadget({ name: 'a' })],
    };
    expect(await answers(files, { 'shop/values.yaml': 'serverSide: true' })).toMatchObject([
      { name: 'shop', verdict: 'passes' },
      { name: 'other', causes: ['server-default'] },
    ]);
  });

  it('passes the change that mends it', async () => {
    expect(await answer(chart('{{ fail "no luck" }}'), chart(configMap('a')))).toMatchObject({
      verdict: 'passes',
      notChecked: [expect.stringContaining('The base does not render')],
    });
  });

  it('blames a random value on the change that brings it, and on no later one', async () => {
    expect((await answer(chart(configMap('a')), chart(random()))).causes).toEqual(['unstable-render']);
    expect((await answer(chart(random()), chart(random('  b: c\n')))).verdict).toBe('passes');
  });
});
