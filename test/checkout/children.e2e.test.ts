import { expect, test } from 'vitest';
import { buildPatch } from '../../src/checkout/build-patch.ts';
import { knownApps } from '../../src/checkout/known-apps.ts';
import { contextFor } from '../../src/checkout/render.ts';
import { toYaml } from '../../src/util/yaml.ts';
import { describeWith } from '../support/programs.ts';
import {
  application,
  applied,
  COUNTED,
  chartIn,
  checkout,
  evidenceOf,
  fixed,
  REMOTE,
  REPLICAS,
  removing,
  renderedEvidence,
  setting,
} from './checkouts.ts';

const rule = { group: 'apps', kind: 'Deployment', name: 'api', jsonPointers: ['/spec/replicas'] };
const RESPECT = 'RespectIgnoreDifferences=true';
const ignoring = {
  kind: 'ignore',
  title: 'Ignore',
  reason: 'An HPA sets it.',
  change: { addRules: [rule], addSyncOptions: [RESPECT] },
};
const scaling = setting(REPLICAS, 5);
const child = chartIn('api', { replicas: 2 }, { api: COUNTED });
const root = application('root', { path: 'fleet' }, { destination: { namespace: 'argocd' } });

async function appsOf(repo) {
  const { apps } = await knownApps(contextFor(repo.workspace, {}));
  return Object.fromEntries(apps.map(({ application }) => [application.metadata.name, application]));
}

/** The evidence names no owner. It expects the apps of `names` to change, and no other. */
async function changing(files, fix, names = ['east']) {
  const repo = await checkout({ ...child, ...files });
  const before = await appsOf(repo);
  const requests = await Promise.all(
    names.map(async (name) => ({ evidence: await renderedEvidence(repo, before[name]), fixes: [fix] })),
  );
  const patch = await applied(repo, requests);
  const after = await appsOf(repo);
  expect(Object.keys(after).sort()).toEqual(Object.keys(before).sort());
  expect(
    Object.keys(after)
      .filter((name) => toYaml(after[name]) !== toYaml(before[name]))
      .sort(),
  ).toEqual(names);
  expect([patch.sideEffects, patch.otherApps]).toEqual([[], []]);
  return { ...patch, spec: after.east.spec, read: repo.read };
}

function expectRule({ spec }, options = [RESPECT]) {
  expect([spec.ignoreDifferences, spec.syncPolicy.syncOptions]).toEqual([[rule], options]);
}

describeWith(['helm'], 'one child of a loop', () => {
  const loop = (range, name, more = '') =>
    `{{- range ${range} }}\n---\n${toYaml(application('NAME', { path: 'api' })).replace('NAME', name)}${more}{{- end }}\n`;
  const fleet = (values, template) => ({ 'root.yaml': root, ...chartIn('fleet', values, { apps: template }) });
  const listed = { apps: [{ name: 'east' }, { name: 'west' }] };

  test.each([
    ['a list', listed, loop('.Values.apps', '{{ .name }}'), [RESPECT]],
    [
      'a map',
      { apps: { east: {}, west: {} } },
      loop('$name, $app := .Values.apps', '{{ $name }}', '  syncPolicy:\n    syncOptions:\n      - Prune=false\n'),
      ['Prune=false', RESPECT],
    ],
    [
      'a list in flow style',
      listed,
      loop('.Values.apps', '{{ .name }}', '  syncPolicy:\n    syncOptions: [Prune=false]\n'),
      ['Prune=false', RESPECT],
    ],
  ])('of %s gets a rule in its entry, which the template learns to read', async (_, values, template, options) => {
    const patch = await changing(fleet(values, template), ignoring);
    expectRule(patch, options);
    expect(patch.read('fleet/values.yaml')).toContain('/spec/replicas');
  });

  test('of plain names gets a rule under a condition', async () => {
    const patch = await changing(fleet({ apps: ['east', 'west'] }, loop('.Values.apps', '{{ . }}')), ignoring);
    expectRule(patch);
    expect(patch.lines).toContain('+  {{- if eq . "east" }}');
  });

  test('keeps the policy that it had by default, where its own replaces that', async () => {
    const more =
      '  syncPolicy: {{ .syncPolicy | default $.Values.policy | toJson }}\n  ignoreDifferences: {{ .ignoreDifferences | default list | toJson }}\n';
    const patch = await changing(
      fleet({ ...listed, policy: { automated: { prune: true } } }, loop('.Values.apps', '{{ .name }}', more)),
      ignoring,
    );
    expectRule(patch);
    expect([patch.edited, patch.spec.syncPolicy.automated]).toEqual([['fleet/values.yaml'], { prune: true }]);
  });

  const passing = loop('.Values.apps', '{{ .name }}').replace(
    '    path: api\n',
    '$&    helm:\n      values: |\n        site: {{ .name }}\n        {{- toYaml .settings | nindent 8 }}\n',
  );
  test.each([
    [{ zone: 'a', replicas: 3 }, ['-      replicas: 3', '+      replicas: 5']],
    [{ zone: 'a' }, ['+      replicas: 5']],
  ])("gets its helm.values from the parent's values %j", async (settings, lines) => {
    const apps = listed.apps.map((entry) => ({ ...entry, settings: { ...settings } }));
    const files = { ...fleet({ apps }, passing), 'api/values-other.yaml': '' };
    expect((await changing(files, scaling)).lines).toEqual(lines);
  });

  test('that is alone in its template has its helm.values edited there', async () => {
    const template = toYaml(
      application('east', { path: 'api', helm: { values: 'site: SITE\nreplicas: 3\n' } }),
    ).replace('SITE', '{{ .Values.site }}');
    expect((await changing(fleet({ site: 'a' }, template), scaling)).lines).toEqual([
      '-        replicas: 3',
      '+        replicas: 5',
    ]);
  });

  test('with a template of its own, which other clusters share, gets values that bear its name', async () => {
    const templates = Object.fromEntries(
      ['east', 'west'].map((name) => [name, toYaml(application(name, { path: 'api' }))]),
    );
    const parent = application(
      'root',
      { path: 'fleet', helm: { valueFiles: ['values-prod.yaml'] } },
      { destination: { namespace: 'argocd' } },
    );
    const environments = { 'fleet/values-prod.yaml': 'tier: gold\n', 'fleet/values-dev.yaml': 'tier: tin\n' };
    const patch = await changing(
      { 'root.yaml': parent, ...chartIn('fleet', { tier: '' }, templates), ...environments },
      ignoring,
    );
    expectRule(patch);
    expect(patch.read('fleet/values-prod.yaml')).toContain('eastIgnoreDifferences:');
  });

  test('gets a count for which its chart adds an object, and that is said', async () => {
    const budget =
      '{{- if gt (int .Values.replicas) 2 }}\napiVersion: policy/v1\nkind: PodDisruptionBudget\nmetadata:\n  name: api\n{{- end }}\n';
    const repo = await checkout(chartIn('api', { replicas: 2 }, { api: COUNTED, budget }));
    const { lines, sideEffects } = await fixed(repo, application('api', { path: 'api' }), scaling);
    expect([lines, sideEffects]).toEqual([
      ['-replicas: 2', '+replicas: 5'],
      [expect.stringContaining('adds PodDisruptionBudget')],
    ]);
  });

  test('of a chart that is applied by hand is found too', async () => {
    expectRule(await changing(chartIn('fleet', listed, { apps: loop('.Values.apps', '{{ .name }}') }), ignoring));
  });

  test('of the argocd-apps chart is edited in its values, without the chart', async () => {
    const entry = { namespace: 'argocd', ...application('', { path: 'api' }).spec };
    const files = {
      'root.yaml': root,
      'fleet/Chart.yaml': {
        apiVersion: 'v2',
        name: 'fleet',
        version: '1.0.0',
        dependencies: [{ name: 'argocd-apps', repository: '@unknown' }],
      },
      'fleet/values.yaml': { 'argocd-apps': { applications: { east: entry, west: structuredClone(entry) } } },
    };
    expectRule(await changing(files, ignoring));
  });
});

describeWith(['helm'], 'one child of an ApplicationSet', () => {
  const setOf = (name, generator, source = {}, more = {}) => ({
    ...root,
    kind: 'ApplicationSet',
    metadata: { name: 'sites', namespace: 'argocd' },
    spec: {
      generators: [generator],
      template: { metadata: { name }, spec: application('', { path: 'api', ...source }).spec },
      ...more,
    },
  });
  const list = { list: { elements: ['east', 'north', 'west'].map((site) => ({ site, count: '3' })) } };
  const folders = { git: { repoURL: REMOTE, revision: 'HEAD', directories: [{ path: 'sites/*' }] } };
  const sites = {
    'sites/east/site.yaml': { site: 'east', count: 3 },
    'sites/west/site.yaml': { site: 'west', count: 3 },
  };
  const go = { goTemplate: true };
  const automating = { ...go, templatePatch: 'spec:\n  revisionHistoryLimit: {{ .count }}\n' };

  test.each([
    ['a templatePatch', setOf('{{ .site }}', list, {}, go), '{{- if eq .site "east" }}'],
    ['the templatePatch that it has', setOf('{{ .site }}', list, {}, automating), '{{- end }}'],
  ])('gets a rule through %s', async (_, set, sign) => {
    const patch = await changing({ ...sites, 'set.yaml': set }, ignoring);
    expectRule(patch);
    expect(patch.diff).toContain(sign);
    expect(patch.checks[0]).toMatch(/^Expanded ApplicationSet sites: east changes, and not its (2 )?other app/);
  });

  test('and a second one each get their rule', async () => {
    expectRule(await changing({ 'set.yaml': setOf('{{ .site }}', list, {}, go) }, ignoring, ['east', 'west']));
  });

  const serverSide = { ...ignoring, change: { addSyncOptions: ['ServerSideApply=true'] } };
  test.each([
    ['a list generator of its own', setOf('{{site}}', list), 'destination: {}'],
    ['a selector', setOf('{{path.basename}}', folders), 'operator: NotIn'],
  ])('gets an option through %s', async (_, set, sign) => {
    const { spec, diff } = await changing({ ...sites, 'set.yaml': set }, serverSide);
    expect([spec.syncPolicy.syncOptions, diff]).toEqual([['ServerSideApply=true'], expect.stringContaining(sign)]);
  });

  /** East's rule, in a set without Go templates. */
  async function ruleAmong(destination, argocd = {}) {
    const set = setOf('{{site}}', list);
    set.spec.template.spec.destination = destination;
    const repo = await checkout({ ...child, 'set.yaml': set });
    const evidence = await renderedEvidence(repo, (await appsOf(repo)).east);
    const own = { ...rule, namespace: 'east' };
    const fixes = [{ ...ignoring, change: { ...ignoring.change, addRules: [own] } }];
    const patch = await applied(repo, [{ evidence: { ...evidence, argocd: { gaps: [], ...argocd } }, fixes }]);
    return { ...patch, own, apps: await appsOf(repo) };
  }

  test("gets a rule in the shared template, where the object that it names is no other app's", async () => {
    const { own, apps, diff } = await ruleAmong({ name: 'one', namespace: '{{site}}' });
    expect(apps.east.spec.syncPolicy.syncOptions).toEqual([RESPECT]);
    expect([apps.east.spec.ignoreDifferences, diff.includes('elements')]).toEqual([[own], false]);
  });

  test('takes an option that would freeze its list from the template, where no other app has a use for it', async () => {
    const set = setOf('{{site}}', list);
    set.spec.template.spec.syncPolicy = { syncOptions: [RESPECT] };
    const repo = await checkout({ ...child, 'set.yaml': set });
    const change = { addRules: [{ ...rule, namespace: 'shop' }], removeSyncOptions: [RESPECT] };
    const { diff, notes } = await fixed(repo, (await appsOf(repo)).east, { ...ignoring, change });
    expect([diff.includes('elements'), repo.read('set.yaml').includes(RESPECT)]).toEqual([false, false]);
    expect(notes.join()).toContain('other apps lose');
  });

  test('gets a rule under its name, where other clusters have the same object', async () => {
    const { apps, lines } = await ruleAmong({ name: '{{site}}', namespace: 'east' });
    const [east, west] = [apps.east, apps.west].map(({ spec }) => spec.ignoreDifferences[0].jqPathExpressions);
    expect([east, west]).toEqual([
      ['select("east" == "east") | .spec.replicas'],
      ['select("west" == "east") | .spec.replicas'],
    ]);
    expect(lines.join('\n')).toContain('# An HPA sets it. Only in east.');
  });

  test("keeps the option from the others, where it would change how argocd-cm's rules act on them", async () => {
    const config = { 'resource.customizations.ignoreDifferences.all': 'jsonPointers: [/spec/paused]' };
    const { apps } = await ruleAmong({ name: 'one', namespace: '{{site}}' }, { config });
    expect([apps.east.spec.syncPolicy.syncOptions, apps.west.spec.syncPolicy]).toEqual([[RESPECT], undefined]);
  });

  test('gets its rule in the template when all of them want it', async () => {
    const { diff } = await changing({ 'set.yaml': setOf('{{ .site }}', list, {}, go) }, ignoring, [
      'east',
      'north',
      'west',
    ]);
    expect(diff).not.toContain('templatePatch');
  });

  test('gets a templatePatch that can be read, above a line of spaces', async () => {
    const { lines } = await changing(
      { 'set.yaml': `${toYaml(setOf('{{ .site }}', list, {}, go))}        \n` },
      ignoring,
    );
    expect(lines).toContain('+  templatePatch: |');
  });

  test("gets its rule beside the template's own, where it can match in no other app", async () => {
    const set = setOf('{{site}}', list);
    Object.assign(set.spec.template.spec, {
      destination: { namespace: '{{site}}' },
      ignoreDifferences: [{ kind: 'Job', jsonPointers: ['/a'] }],
    });
    const repo = await checkout({ ...child, 'set.yaml': set });
    const evidence = await renderedEvidence(repo, (await appsOf(repo)).east);
    const { lines } = await applied(repo, [
      { evidence, fixes: [{ ...ignoring, change: { addRules: [{ ...rule, namespace: 'east' }] } }] },
    ]);
    expect([lines.length, (await appsOf(repo)).east.spec.ignoreDifferences.length]).toEqual([7, 2]);
  });

  test('of a set that needs a server is told from the others by the cluster in its name', async () => {
    const set = setOf('{{values.addon}}-{{name}}', { clusters: {} });
    set.spec.template.spec.destination = { name: '{{name}}' };
    const [east, west] = ['east', 'west'].map((name) => ({
      ...application(`api-${name}`, { path: 'api' }, { destination: { name } }),
      metadata: { name: `api-${name}`, namespace: 'argocd', ownerReferences: [{ kind: set.kind, name: 'sites' }] },
    }));
    const repo = await checkout({ ...child, 'set.yaml': set });
    const evidence = evidenceOf(east, [], [{ kind: set.kind, name: 'sites', namespace: 'argocd' }]);
    const { notes } = await applied(repo, [{ evidence, fixes: [serverSide] }], { applications: [east, west] });
    expect(repo.read('set.yaml').replace(/\s+/g, ' ')).toMatch(
      /key: name operator: NotIn values: - east .*ServerSideApply.* key: name operator: In values: - east/,
    );
    expect(notes.join()).toContain('could not be expanded here');
    const fresh = await checkout({ ...child, 'set.yaml': set });
    const { diff } = await applied(fresh, [{ evidence, fixes: [ignoring] }], { applications: [east, west] });
    expect(diff).toContain('select("{{values.addon}}-{{name}}" == "api-east") | .spec.replicas');
  });

  test("of a set that needs a server is taken for the only one when the set's status says so", async () => {
    const set = setOf('api-{{ .name }}', { clusters: {} }, {}, go);
    const diffWith = async (status) => {
      const owners = [{ kind: set.kind, name: 'sites', namespace: 'argocd', object: { ...set, status } }];
      const evidence = evidenceOf(application('api-east', { path: 'api' }), [], owners);
      return (await applied(await checkout({ ...child, 'set.yaml': set }), [{ evidence, fixes: [ignoring] }])).diff;
    };
    expect(await diffWith(undefined)).toContain('{{- if eq .name "east" }}');
    expect(await diffWith({ resources: [{ name: 'api-east' }] })).not.toContain('templatePatch');
  });

  test('gets a templatePatch that passes through the chart that makes the set', async () => {
    const template = toYaml(setOf('NAME', list, {}, go)).replace('NAME', "'{{ `{{ .site }}` }}'");
    expectRule(await changing({ 'root.yaml': root, ...chartIn('fleet', '', { set: template }) }, ignoring));
  });

  const counted = { helm: { parameters: [{ name: 'replicas', value: '{{count}}' }] } };
  const files = { git: { repoURL: REMOTE, revision: 'HEAD', files: [{ path: 'sites/*/site.yaml' }] } };
  test.each([
    ['its element', setOf('{{site}}', list, counted), 'set.yaml', /count: .5./],
    ['its file', setOf('{{site}}', files, counted), 'sites/east/site.yaml', /count: 5/],
    [
      'a templatePatch',
      setOf('{{ .site }}', list, { helm: { valuesObject: { replicas: 3 } } }, go),
      'set.yaml',
      /replicas: 5/,
    ],
  ])('gets a value in %s', async (_, set, file, line) => {
    const { edited, diff } = await changing({ ...sites, 'set.yaml': set }, scaling);
    expect([edited, diff]).toEqual([[file], expect.stringMatching(line)]);
  });

  test("loses a subchart's value under Helm 4 through a file of its own", async () => {
    const optional = COUNTED.replace(/ {2}replicas: .*\n/, '  {{- if .Values.replicas }}\n$&  {{- end }}\n');
    const dependencies = [{ name: 'api', version: '1.0.0', repository: 'https://charts.example.com' }];
    const umbrella = (site) => ({
      ...chartIn(`sites/${site}/charts/api`, { replicas: 2 }, { api: optional }),
      [`sites/${site}/Chart.yaml`]: { apiVersion: 'v2', name: site, version: '1.0.0', dependencies },
      [`sites/${site}/values.yaml`]: { api: { tier: 'gold' } },
    });
    const set = setOf('{{path.basename}}', folders, { path: '{{path}}' });
    const patchUnder = async (version) => {
      const repo = await checkout({ ...umbrella('east'), ...umbrella('west'), 'set.yaml': set });
      const evidence = await renderedEvidence(repo, (await appsOf(repo)).east);
      return applied(repo, [{ evidence: { ...evidence, argocd: { version, gaps: [] } }, fixes: [removing(REPLICAS)] }]);
    };
    const { edited, lines, notes, checks } = await patchUnder('v3.5.1');
    expect([edited, lines.at(-2)]).toEqual([['sites/east/.argocd-source-east.yaml'], '+    - name: api.replicas']);
    expect([...notes, ...checks].join()).toMatch(/Helm 4 ignores a null.*east changes as intended/);
  });

  test('is left to a person where the value would reach the others', async () => {
    const repo = await checkout({
      ...child,
      'set.yaml': setOf('{{site}}', list, { helm: { valuesObject: { replicas: 3 } } }),
    });
    const evidence = await renderedEvidence(repo, (await appsOf(repo)).east);
    const { outcomes } = await buildPatch(repo.workspace, [{ evidence, fixes: [scaling] }]);
    expect(outcomes[0]?.detail).toContain('also serves north and west');
  });
});
