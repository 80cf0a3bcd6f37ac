import { expect, test } from 'vitest';
import { REMOTE } from '../checkouts.ts';
import { applicationSet, configMap, opened, specFor } from './declaring.ts';

const FILES = {
  'shops/North_1/a.yaml': configMap('a'),
  'shops/south/a.yaml': configMap('a'),
  'shops/.hidden/a.yaml': configMap('a'),
  'regions/eu/config.json': '{ "region": { "zones": 3 } }',
  'regions/us/east/config.json': '[{ "region": { "zones": 1 } }, { "region": { "zones": 2 } }]',
};

const list = (...elements) => ({ list: { elements } });
const git = (more) => ({ git: { repoURL: REMOTE, revision: 'HEAD', ...more } });
const expanded = (generators, name, more?) => opened({ ...FILES, 'set.yaml': applicationSet(generators, name, more) });

test.each([
  ['a list', [list({ a: 'x', values: { b: 'y' } })], '{{a}}-{{ values.b }}-{{c}}', ['x-y-{{c}}']],
  [
    'folders',
    [git({ directories: [{ path: 'shops/*' }] })],
    '{{path[0]}}-{{path.basenameNormalized}}',
    ['shops-north-1', 'shops-south'],
  ],
  [
    'folders with one left out',
    [git({ directories: [{ path: 'shops/s*', exclude: true }, { path: 'shops/*' }], pathParamPrefix: 'p' })],
    '{{p.path.basename}}',
    ['North_1'],
  ],
  [
    'files, where a star crosses slashes',
    [git({ files: [{ path: 'regions/*/config.json' }], values: { id: '{{path.basename}}{{region.zones}}' } })],
    '{{values.id}}',
    ['eu3', 'east1', 'east2'],
  ],
  [
    "a matrix whose second generator uses the first one's parameters",
    [
      {
        matrix: {
          generators: [list({ r: 'eu' }, { r: 'none' }), git({ files: [{ path: 'regions/{{r}}/config.json' }] })],
        },
      },
    ],
    '{{r}}-{{region.zones}}',
    ['eu-3'],
  ],
  [
    'a merge',
    [
      {
        merge: {
          mergeKeys: ['k'],
          generators: [list({ k: 'a', v: '1' }, { k: 'b', v: '1' }), list({ k: 'b', v: '2' }, { k: 'c' })],
        },
      },
    ],
    '{{k}}{{v}}',
    ['a1', 'b2'],
  ],
  ['a selector', [{ ...list({ k: 'a' }, { k: 'b' }), selector: { matchLabels: { k: 'b' } } }], '{{k}}', ['b']],
  [
    "a generator's own template",
    [{ list: { elements: [{ k: 'a' }], template: { metadata: { name: 'own-{{k}}' } } } }],
    '{{k}}',
    ['own-a'],
  ],
])('expands %s', async (_, generators, name, names) => {
  const { apps, gaps } = await expanded(generators, name);
  expect(gaps).toEqual([]);
  expect(apps.map(({ application }) => application.metadata.name)).toEqual(names);
});

test('applies a templatePatch, but not to the project, and adds the finalizer', async () => {
  const templatePatch = 'spec: { project: other, destination: null, source: { path: "{{ .k }}" } }';
  const { apps } = await expanded([list({ k: 'a' })], '{{ .k }}', { goTemplate: true, templatePatch });
  expect(apps[0].application.spec).toEqual({ ...specFor('a'), destination: undefined });
  expect(apps[0].application.metadata.finalizers).toEqual(['resources-finalizer.argocd.argoproj.io']);
});

test.each([
  [[{ matrix: { generators: [list({ k: 'a' })] } }], 'exactly two'],
  [[{ matrix: { generators: [list({ k: 'a' }), list({ k: 'b' })] } }], 'set k, to different values'],
  [[{ merge: { mergeKeys: ['k'], generators: [list({ k: 'a' }, { k: 'a' }), list()] } }], 'repeats a value of k'],
  [[list({ k: 1 })], 'only strings'],
  [[{ lists: {} }], 'no lists generator'],
])('names a generator that Argo CD would refuse', async (generators, message) => {
  expect((await expanded(generators, '{{k}}')).gaps).toMatchObject([
    { kind: 'broken', message: expect.stringContaining(message) },
  ]);
});

test('refuses a matrix past the limit', async () => {
  const many = (key) => list(...Array.from({ length: 200 }, (_, at) => ({ [key]: `${at}` })));
  const { gaps } = await expanded([{ matrix: { generators: [many('a'), many('b')] } }], '{{a}}-{{b}}');
  expect(gaps).toMatchObject([{ message: expect.stringContaining('more than 20000 apps') }]);
});

test.each(['clusters', 'oci'])('names the %s generator, which needs a server, and expands the others', async (kind) => {
  const { apps, gaps } = await expanded([list({ name: 'listed' }), { [kind]: {} }], '{{name}}');
  expect(apps).toMatchObject([{ id: 'argocd/listed' }]);
  expect(gaps).toMatchObject([
    { kind: 'unavailable', line: 11, message: expect.stringContaining(`${kind} generator`) },
  ]);
});
