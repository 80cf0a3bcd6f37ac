// The audit of a checkout's renders, and the patches that clean its rules up.
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { parseYaml } from '../../src/util/yaml.ts';
import { application, applicationSet, chart, configMap, LOOP, specFor } from '../checkout/apps/declaring.ts';
import { checkout } from '../checkout/checkouts.ts';
import { whydrift } from '../cli/running.ts';
import { describeWith } from '../support/programs.ts';
import { recordedEvidence } from '../support/recordings.ts';
import { replayed } from '../support/sources.ts';
import { claim, deployment, hpa, object } from './stage.ts';

async function audited(files, flags = '') {
  const { root } = await checkout(files);
  const { status, stdout, stderr } = await whydrift(`audit --repo . -o json${flags}`, { cwd: root });
  const report = JSON.parse(stdout || '{}');
  const said = report.apps?.flatMap(({ name, risks }) => risks.map(({ check }) => `${name} ${check}`));
  return { status, stderr, report, said };
}

const ruled = (...ignoreDifferences) => ({ ignoreDifferences });
const REPLICAS = { group: 'apps', kind: 'Deployment', jsonPointers: ['/spec/replicas'] };
const PRUNING = { syncPolicy: { automated: { prune: true } } };
const RESPECTING = { syncPolicy: { syncOptions: ['RespectIgnoreDifferences=true'] } };
const ROUTE = object('gateway.networking.k8s.io/v1', 'HTTPRoute', 'web', { spec: { rules: [{ name: 'a' }] } });
const IN_ROUTE = {
  group: 'gateway.networking.k8s.io',
  kind: 'HTTPRoute',
  jqPathExpressions: ['.spec.rules[]?.matches'],
};

test.each([
  ['nothing in an ordinary app', PRUNING, [configMap('a')], []],
  ['nothing in an app that follows a branch', { syncPolicy: { automated: {} } }, [configMap('a')], []],
  ['a claim that is pruned', PRUNING, [claim()], ['unprotected-data']],
  ['replicas beside an HPA', {}, [deployment(undefined, 2), hpa()], ['replicas-beside-hpa']],
  ['ignored replicas that a sync resets', ruled(REPLICAS), [deployment(undefined, 2), hpa()], ['unrespected-rule']],
  ['nothing where git does not declare them', ruled(REPLICAS), [deployment(), hpa()], []],
  [
    'nothing in a rule for a default',
    ruled({ ...IN_ROUTE, jqPathExpressions: ['.spec.rules[]?.name | select(. == "a")'] }),
    [ROUTE],
    [],
  ],
  ['a rule for an object that is gone', ruled(REPLICAS), [configMap('a')], ['dead-rule']],
  ['a frozen list', { ...ruled(IN_ROUTE), ...RESPECTING }, [ROUTE], ['frozen-list']],
  ['an object that is declared twice', {}, [configMap('a'), configMap('a')], ['repeated-resource']],
  ['nothing in Replace=true with no state', { syncPolicy: { syncOptions: ['Replace=true'] } }, [configMap('a')], []],
])('finds %s', async (_, spec, objects, checks) => {
  const manifests = Object.fromEntries(objects.map((each, at) => [`shop/${at}.yaml`, each]));
  const { said, status } = await audited({ 'app.yaml': application('shop', 'shop', {}, spec), ...manifests });
  expect(said).toEqual(checks.map((check) => `shop ${check}`));
  expect(status).toBe(checks.length);
});

const setOf = (more) =>
  applicationSet([{ list: { elements: [{ n: 'a' }, { n: 'b' }] } }], '{{n}}', { spec: specFor('{{n}}', {}, more) });

test("counts a template's fault once, and keeps a rule that one of its apps needs", async () => {
  const { report, said } = await audited({
    'set.yaml': setOf(ruled(IN_ROUTE, { kind: '*', group: '*', jsonPointers: ['/spec'] })),
    'a/route.yaml': ROUTE,
    'b/map.yaml': configMap('b'),
  });
  expect(said).toEqual(['set broad-rule', 'a broad-rule', 'b broad-rule']);
  expect(report.counts).toMatchObject({ high: 1, low: 0 });
});

test('does not pass on a project alone while the apps went unseen', async () => {
  const { status, stderr } = await audited({
    'project.yaml': object('argoproj.io/v1alpha1', 'AppProject', 'shop'),
    'fleet/Chart.yaml': chart('fleet'),
    'fleet/templates/apps.yaml': LOOP,
  });
  expect(status).toBe(2);
  expect(stderr).toContain('fleet/Chart.yaml');
});

async function cleaned(files, file, args = '--repo .', env?) {
  const { root } = await checkout(files);
  const { stderr } = await whydrift(`audit ${args} -o patch --write`, { cwd: root, env });
  return { stderr, written: parseYaml(readFileSync(`${root}/${file}`, 'utf8'), file) };
}

test('removes a dead rule and names a position, where they are written', async () => {
  const byPosition = { ...REPLICAS, jsonPointers: ['/spec/template/spec/containers/0/name'] };
  const { written } = await cleaned(
    {
      'root.yaml': application('root', 'apps'),
      'apps/shop.yaml': application('shop', 'shop', {}, ruled(IN_ROUTE, byPosition)),
      'shop/api.yaml': deployment(),
    },
    'apps/shop.yaml',
  );
  expect(written.spec.ignoreDifferences).toEqual([
    { group: 'apps', kind: 'Deployment', jqPathExpressions: [expect.stringContaining('select(.name == "api")')] },
  ]);
});

test("takes a rule out of a set's template only when every app agrees", async () => {
  const files = { 'set.yaml': setOf(ruled(IN_ROUTE)), 'a/map.yaml': configMap('a'), 'b/map.yaml': configMap('b') };
  expect((await cleaned(files, 'set.yaml')).written.spec.template.spec.ignoreDifferences).toBeUndefined();
  expect((await cleaned(files, 'set.yaml', 'a --repo .')).written).toEqual(files['set.yaml']);
});

test.each([
  ['follows another branch', { targetRevision: 'production' }, IN_ROUTE],
  ['has an object of that kind under another name', {}, { ...REPLICAS, name: 'apis' }],
])('removes no rule from an app that %s', async (_, source, rule) => {
  const files = {
    'app.yaml': application('shop', 'shop', source, ruled(rule)),
    'shop/a.yaml': deployment(undefined, 2),
  };
  expect((await cleaned(files, 'app.yaml')).written).toEqual(files['app.yaml']);
});

test('corrects a pointer with no slash, and the group of a built-in kind', async () => {
  const slips = [
    { ...REPLICAS, jsonPointers: ['spec/replicas'] },
    { kind: 'CronJob', jsonPointers: ['/spec/suspend'] },
  ];
  const { written } = await cleaned(
    { 'app.yaml': application('a', 'a', {}, ruled(...slips)), 'a/a.yaml': deployment(undefined, 2) },
    'app.yaml',
  );
  expect(written.spec.ignoreDifferences).toEqual([REPLICAS, { group: 'batch', ...slips[1] }]);
});

test("keeps a position in a set's template where it means another item in each app", async () => {
  const set = setOf(ruled({ ...REPLICAS, jsonPointers: ['/spec/template/spec/containers/0/image'] }));
  const pods = (...names) => deployment(names.map((name) => ({ name, image: name })));
  const files = { 'set.yaml': set, 'a/a.yaml': pods('main', 'side'), 'b/b.yaml': pods('side') };
  expect((await cleaned(files, 'set.yaml')).written).toEqual(set);
});

test('fails on a path that its own repository lacks', async () => {
  expect(await audited({ 'app.yaml': application('shop', 'shpo') })).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('The folder shpo does not exist.'),
  });
});

test('without --pull, names the parents that it would have to fetch', async () => {
  const { report } = await audited({
    'top/kustomization.yaml': { resources: ['app.yaml', 'ssh://127.0.0.1:1/base'] },
    'top/app.yaml': application('root', undefined, {
      repoURL: 'plugin://charts',
      chart: 'fleet',
      helm: { values: 'repoURL: a' },
    }),
  });
  expect(report.apps).toMatchObject([{ name: 'root' }]);
  expect(report.unexpanded.map(({ message }) => message)).toEqual(Array(2).fill(expect.stringContaining('--pull')));
});

test('edits a rule in its place, and corrects a group', async () => {
  const stale = { jsonPointers: ['/spec/paused', '/spec/gone'], group: 'apps', kind: 'Deployment' };
  const rules = [stale, { ...IN_ROUTE, group: 'gateway.k8s.io' }];
  const files = {
    'app.yaml': application('shop', 'shop', {}, ruled(...rules)),
    'shop/a.yaml': deployment(),
    'shop/b.yaml': ROUTE,
  };
  const { written } = await cleaned(files, 'app.yaml');
  expect(JSON.stringify(written.spec.ignoreDifferences)).toBe(
    JSON.stringify([{ ...stale, jsonPointers: ['/spec/paused'] }, IN_ROUTE]),
  );
});

test.each([
  [
    'a set that needs a server',
    applicationSet([{ clusters: {} }], '{{name}}', { spec: specFor('a', {}, ruled({ kind: 'Secret' })) }),
  ],
  ['a template that fills its name in', setOf(ruled({ ...IN_ROUTE, name: '{{n}}-web' }))],
])('removes a dead rule from %s', async (_, set) => {
  const { written, stderr } = await cleaned(
    { 'set.yaml': set, 'a/a.yaml': configMap('a'), 'b/b.yaml': configMap('b') },
    'set.yaml',
  );
  expect(written.spec.template.spec.ignoreDifferences, stderr).toBeUndefined();
});

test('removes a dead rule from the values of the argocd-apps chart', async () => {
  const dependencies = [{ name: 'argocd-apps', version: '2.0.0', repository: 'plugin://charts' }];
  const values = (more) => ({
    'argocd-apps': { applications: { a: { namespace: 'argocd', ...specFor('a', {}, more) } } },
  });
  const files = {
    'top/Chart.yaml': chart('top', { dependencies }),
    'top/values.yaml': values(ruled(IN_ROUTE)),
    'a/a.yaml': configMap('a'),
  };
  const { written, stderr } = await cleaned(files, 'top/values.yaml');
  expect(written, stderr).toEqual(values({}));
});

test('reports open cluster resources only where a list of them would hold anything back', async () => {
  const project = object('argoproj.io/v1alpha1', 'AppProject', 'default', {
    spec: { clusterResourceWhitelist: [{ group: '*', kind: '*' }] },
  });
  const statusWith = async (manifest) =>
    (await audited({ 'p.yaml': project, 'app.yaml': application('a'), 'a/a.yaml': manifest })).status;
  expect(await statusWith(configMap('a'))).toBe(1);
  expect(await statusWith(object('rbac.authorization.k8s.io/v1', 'ClusterRoleBinding', 'a'))).toBe(0);
});

test('corrects a rule by what Argo CD holds, in the checkout', async () => {
  const { env } = await replayed(['rule-without-group']);
  const { metadata, spec } = recordedEvidence('rule-without-group').app.application;
  const { name, namespace } = metadata;
  const files = { 'app.yaml': { ...application(name), metadata: { name, namespace }, spec } };
  const { written } = await cleaned(files, 'app.yaml', name, env);
  expect(written.spec.ignoreDifferences).toMatchObject([{ group: 'apps', kind: 'Deployment' }]);
});

describeWith(['helm'], 'with charts', () => {
  test('calls no rule dead where a chart asks what the cluster has', async () => {
    const { said } = await audited({
      'app.yaml': application('shop', 'shop', {}, ruled(IN_ROUTE)),
      'shop/Chart.yaml': chart('shop'),
      'shop/templates/route.yaml': `{{ if .Capabilities.APIVersions.Has "a/v1" }}${JSON.stringify(ROUTE)}{{ end }}`,
    });
    expect(said).toEqual([]);
  });

  test('names an app that does not render, audits the rest, and passes once it is excluded', async () => {
    const files = {
      'old/app.yaml': application('old', 'chart', { helm: { valueFiles: ['no.yaml'] } }),
      'chart/Chart.yaml': chart('a'),
      'app.yaml': application('shop'),
      'shop/a.yaml': configMap('a'),
    };
    expect(await audited(files)).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('old/app.yaml:8 (old): The values file chart/no.yaml does not exist.'),
      report: { apps: [{ name: 'shop' }, { name: 'old' }] },
    });
    expect((await audited(files, ' --exclude old')).status).toBe(0);
  });

  test("takes one child's rule out of its parent's values", async () => {
    const { written } = await cleaned(
      {
        'root.yaml': application('root', 'fleet'),
        'fleet/Chart.yaml': chart('fleet'),
        'fleet/templates/apps.yaml': LOOP,
        'fleet/values.yaml': { apps: { a: { tier: 1, rules: [IN_ROUTE] }, b: { tier: 2 } } },
        'a/map.yaml': configMap('a'),
      },
      'fleet/values.yaml',
    );
    expect(written.apps.a.rules ?? []).toEqual([]);
    expect(written.apps.b).toEqual({ tier: 2 });
  });
});

test("adds a global project's lists to the projects that argocd-cm selects", async () => {
  const project = (name, spec, labels?) =>
    object('argoproj.io/v1alpha1', 'AppProject', name, { metadata: { labels }, spec });
  const globalProjects = '- projectName: base\n  labelSelector: {matchLabels: {team: a}}\n';
  const { report } = await audited({
    'cm.yaml': object('v1', 'ConfigMap', 'argocd-cm', { data: { globalProjects } }),
    'base.yaml': project('base', { sourceRepos: ['*'] }),
    'a.yaml': project('a', {}, { team: 'a' }),
    'b.yaml': project('b', {}, { team: 'b' }),
  });
  const open = report.shared.filter(({ risks }) => risks.some(({ check }) => check === 'open-project'));
  expect(open.map(({ name }) => name).sort()).toEqual(['a', 'base']);
});
