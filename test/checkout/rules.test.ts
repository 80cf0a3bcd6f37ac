import { expect, test } from 'vitest';
import { buildPatch } from '../../src/checkout/build-patch.ts';
import { toYaml } from '../../src/util/yaml.ts';
import { describeWith } from '../support/programs.ts';
import { application, applied, checkout, evidenceOf, REMOTE } from './checkouts.ts';

const rule = { group: 'apps', kind: 'Deployment', name: 'api', jsonPointers: ['/spec/replicas'] };
const ignoring = {
  kind: 'ignore',
  title: 'Ignore replicas',
  reason: 'HPA api sets it.',
  change: { addRules: [rule], addSyncOptions: ['RespectIgnoreDifferences=true'] },
};
const app = application('shop', { path: 'deploy' });
const parent = application('root', { path: 'apps' });
const managed = [{ kind: 'Application', name: 'root', namespace: 'argocd', object: parent }];
const place = (repo, fix, owners = []) => applied(repo, [{ evidence: evidenceOf(app, [], owners), fixes: [fix] }]);
const RULE_LINES = [
  'ignoreDifferences:',
  '  # HPA api sets it.',
  '  - group: apps',
  '    kind: Deployment',
  '    name: api',
  '    jsonPointers:',
  '      - /spec/replicas',
  'syncPolicy:',
  '  syncOptions:',
  '    - RespectIgnoreDifferences=true',
];

test("puts a rule with its comment into the Application's manifest", async () => {
  const repo = await checkout({ 'apps/shop.yaml': app, 'apps/other.yaml': application('other', { path: 'deploy' }) });
  const { lines, steps } = await place(repo, ignoring);
  expect(lines).toEqual(RULE_LINES.map((line) => `+  ${line}`));
  expect(steps[0].command).toBe('kubectl apply -n argocd -f apps/shop.yaml');
});

test('applies several manifests with one command', async () => {
  const other = application('other', { path: 'deploy' });
  const repo = await checkout({ 'shop.yaml': app, 'the other.yaml': other });
  const { steps } = await applied(
    repo,
    [app, other].map((each) => ({ evidence: evidenceOf(each), fixes: [ignoring] })),
  );
  expect(steps.map(({ command }) => command)).toEqual(["kubectl apply -n argocd -f shop.yaml -f 'the other.yaml'"]);
});

test('edits the manifest where its parent does not render, and says so', async () => {
  const repo = await checkout({ 'apps/shop.yaml': app, 'apps/broken.yaml': 'apiVersion: v1\nmetadata: {}\nkind: [' });
  const { edited, notes } = await place(repo, ignoring, managed);
  expect([edited, notes.join()]).toEqual([['apps/shop.yaml'], expect.stringContaining('may override the change')]);
});

test('replaces a rule and an option that are wrong', async () => {
  const wrong = { kind: 'Deployment', name: 'api', jsonPointers: ['/spec/replicas'] };
  const more = {
    ignoreDifferences: [{ group: '', ...wrong }],
    syncPolicy: { syncOptions: ['RespectIgnoreDifferences=false'] },
  };
  const repo = await checkout({ 'shop.yaml': application('shop', { path: 'deploy' }, more) });
  await place(repo, {
    ...ignoring,
    change: { ...ignoring.change, removeRules: [wrong], addCompareOptions: ['ServerSideDiff=true'] },
  });
  const text = repo.read('shop.yaml');
  expect(text).toContain(RULE_LINES.map((line) => `  ${line}\n`).join(''));
  expect(text).toContain('argocd.argoproj.io/compare-options: ServerSideDiff=true');
});

test("puts a generated app's rule into the ApplicationSet's template", async () => {
  const template = { metadata: { name: '{{name}}' }, spec: app.spec };
  const set = { ...app, kind: 'ApplicationSet', metadata: { name: 'shops' }, spec: { template } };
  const repo = await checkout({ 'sets/shops.yaml': set });
  const object = { ...set, status: { resources: [{ name: 'shop' }] } };
  const { lines, notes } = await place(repo, ignoring, [
    { kind: 'ApplicationSet', name: 'shops', namespace: 'argocd', object },
  ]);
  expect(lines).toEqual(RULE_LINES.map((line) => `+      ${line}`));
  expect(notes.join()).toContain('every app that it generates');
});

test("takes the manifest in the parent's source, not its twin elsewhere", async () => {
  const repo = await checkout({ 'apps/shop.yaml': app, 'archive/shop.yaml': app });
  const undecided = await buildPatch(repo.workspace, [{ evidence: evidenceOf(app), fixes: [ignoring] }]);
  expect(undecided.outcomes[0].detail).toContain('apps/shop.yaml and archive/shop.yaml each declare Application shop');
  const { edited, steps } = await place(repo, ignoring, managed);
  expect([edited, steps[0].command]).toEqual([['apps/shop.yaml'], 'argocd app sync root']);
});

test('says so where no file declares the Application', async () => {
  const repo = await checkout({ 'README.md': 'kind: Application' });
  const { outcomes } = await buildPatch(repo.workspace, [{ evidence: evidenceOf(app), fixes: [ignoring] }]);
  expect(outcomes[0].status).toBe('no-source');
});

test('a removed rule takes its comment along, and a replaced one keeps its own', async () => {
  const [old, vague] = [
    { kind: 'Job', jsonPointers: ['/a'] },
    { kind: 'Deployment', jsonPointers: ['/spec/replicas'] },
  ];
  const commented = (comment, each) => `    # ${comment}\n${toYaml([each]).replace(/^(?=.)/gm, '    ')}`;
  const head = `${toYaml(app)}  ignoreDifferences:\n`;
  const repo = await checkout({ 'shop.yaml': head + commented('Old.', old) + commented('Scaled.', vague) });
  const changing = (change) => ({ kind: 'ignore', title: 'Clean up', reason: '', change });
  const fixes = [
    changing({ removeRules: [old] }),
    changing({ removeRules: [vague], addRules: [{ ...vague, name: 'api' }] }),
  ];
  await applied(repo, [{ evidence: evidenceOf(app), fixes }]);
  expect(repo.read('shop.yaml')).toBe(head + commented('Scaled.', { ...vague, name: 'api' }));
});

test('names the broken file that may declare the Application', async () => {
  const repo = await checkout({ 'apps/shop.yaml': toYaml(app).replace('  source:', '\tsource:') });
  const { outcomes } = await buildPatch(repo.workspace, [{ evidence: evidenceOf(app), fixes: [ignoring] }]);
  expect(outcomes[0].detail).toMatch(/^apps\/shop.yaml:\d+ may declare Application shop, but is broken. .*tab/);
});

test('finds an app whose parents deploy each other', async () => {
  const repo = await checkout({
    'apps/shop.yaml': app,
    'apps/other.yaml': application('other', { path: 'more' }),
    'more/root.yaml': parent,
  });
  expect((await place(repo, ignoring)).edited).toEqual(['apps/shop.yaml']);
});

describeWith(['helm'], 'a parent that is a chart', () => {
  const chart = { 'apps/Chart.yaml': { apiVersion: 'v2', name: 'apps', version: '1.0.0' } };
  const onlyRule = { ...ignoring, change: { addRules: [rule] } };

  test("gets the rule in the child's template", async () => {
    const text = toYaml(app).replace(REMOTE, '{{ .Values.repo }}');
    const repo = await checkout({ ...chart, 'apps/values.yaml': { repo: REMOTE }, 'apps/templates/shop.yaml': text });
    expect((await place(repo, ignoring, managed)).lines).toEqual(RULE_LINES.map((line) => `+  ${line}`));
  });

  test("gets the rule in the child's own entry, where it ranges over them", async () => {
    const passed = '  {{- with .ignoreDifferences }}\n  ignoreDifferences: {{ toJson . }}\n  {{- end }}\n';
    const text = `{{- range .Values.apps }}\n---\n${toYaml(app).replace('name: shop', 'name: {{ .name }}')}${passed}{{- end }}\n`;
    const values = 'apps:\n  - name: shop\n  - name: blog\n';
    const repo = await checkout({ ...chart, 'apps/values.yaml': values, 'apps/templates/apps.yaml': text });
    expect((await place(repo, onlyRule, managed)).sideEffects).toEqual([]);
    expect(repo.read('apps/values.yaml')).toContain(
      '  - name: shop\n    ignoreDifferences:\n      # HPA api sets it.\n',
    );
  });
});
