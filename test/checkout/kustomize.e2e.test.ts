import { expect, test, vi } from 'vitest';
import { buildPatch } from '../../src/checkout/build-patch.ts';
import { renderApp } from '../../src/checkout/render.ts';
import { valueAt } from '../../src/kube/path.ts';
import { describeWith } from '../support/programs.ts';
import {
  application,
  applied,
  checkout,
  container,
  DEPLOYMENT,
  fixed,
  IMAGE,
  inserting,
  POD,
  patchFor,
  placeOf,
  REPLICAS,
  removing,
  renderedEvidence,
  setting,
  withOnlyGit,
  workload,
} from './checkouts.ts';

const prod = application('prod', { path: 'prod' });
const staging = application('staging', { path: 'staging' });
const base = { 'base/kustomization.yaml': 'resources:\n  - api.yaml\n', 'base/api.yaml': DEPLOYMENT };
const overlay = (more = '') => `resources:\n  - ../base\n${more}`;
const alone = (more, files = {}) => checkout({ ...base, 'prod/kustomization.yaml': overlay(more), ...files });
const twoOverlays = (more?, files = {}) => alone(more, { 'staging/kustomization.yaml': overlay(), ...files });
const MERGE = 'apiVersion: apps/v1\nkind: Deployment\nmetadata:\n  name: api\nspec:\n  replicas: 7\n  paused: true\n';

describeWith(['kustomize'], 'Kustomize', () => {
  test.each([
    ['removing replicas', removing(REPLICAS, workload('p-api'))],
    ['setting replicas', setting(REPLICAS, 9, workload('p-api'))],
    ['mirroring the image', setting(IMAGE, 'mirror/api:1.0', workload('p-api'))],
    ['adding a nested field', setting([...container(), 'resources', 'requests', 'cpu'], '1', workload('p-api'))],
    ['adding a list', inserting([...POD, 'tolerations'], 0, { key: 'gpu' }, workload('p-api'))],
    ['adding an annotation', setting(['metadata', 'annotations', 'a/b'], 'c', workload('p-api'))],
    ['removing the object', removing([], workload('p-api'))],
  ])('%s changes one of two overlays, and not their base', async (_, fix) => {
    const repo = await twoOverlays(
      'namePrefix: p-\ncommonAnnotations:\n  team: shop\nreplicas:\n  - name: api\n    count: 3\n',
    );
    const before = await renderApp(repo.workspace, staging);
    const { edited, sideEffects, checked } = await fixed(repo, prod, fix);
    expect([edited, sideEffects, checked]).toEqual([['prod/kustomization.yaml'], [], true]);
    expect(await renderApp(repo.workspace, staging)).toEqual(before);
    const [edit] = fix.edits;
    const [object] = await renderApp(repo.workspace, prod);
    expect(valueAt(object, edit.path)).toEqual(edit.op === 'insert' ? [edit.value] : edit.value);
  });

  test('a base that nothing else uses is edited itself', async () => {
    const repo = await alone('nameSuffix: -p\n');
    expect(await placeOf(repo, prod, REPLICAS, workload('api-p'))).toBe('base/api.yaml:6');
    expect((await fixed(repo, prod, removing(REPLICAS, workload('api-p')))).lines).toEqual(['-  replicas: 2']);
  });

  test("a mirrored image leaves the tag to the base, or to the overlay's entry", async () => {
    const fresh = await fixed(await twoOverlays(), prod, setting(IMAGE, 'mirror/api:1.0'));
    expect(fresh.lines).toEqual(['+images:', '+  - name: ghcr.io/acme/api', '+    newName: mirror/api']);
    const repo = await twoOverlays('images:\n  - name: ghcr.io/acme/api\n    newTag: "2.0"\n');
    expect(await placeOf(repo, prod, IMAGE)).toBe('prod/kustomization.yaml:4 (Kustomize images)');
    expect((await fixed(repo, prod, setting(IMAGE, 'mirror/api:2.0'))).lines).toEqual(['+    newName: mirror/api']);
  });

  test.each([
    ['a patch file', 'patches:\n  - path: more.yaml\n', { 'prod/more.yaml': MERGE }, 'prod/more.yaml:6'],
    [
      'an inline patch',
      `patches:\n  - patch: |\n${MERGE.replace(/^(?=.)/gm, '      ')}`,
      {},
      'prod/kustomization.yaml:10',
    ],
    [
      'a JSON patch',
      'patches:\n  - target: {kind: Deployment}\n    path: ops.json\n',
      { 'prod/ops.json': '[{"op": "replace", "path": "/spec/replicas", "value": 7}]' },
      'prod/ops.json:1',
    ],
    [
      'a component',
      'components:\n  - ../big\n',
      { 'big/kustomization.yaml': 'kind: Component\npatchesStrategicMerge: [more.yaml]\n', 'big/more.yaml': MERGE },
      'big/more.yaml:6',
    ],
  ])('finds and edits the value in %s', async (_, more, files, place) => {
    const repo = await twoOverlays(more, files);
    expect(await placeOf(repo, prod, REPLICAS)).toBe(`${place} (Kustomize patch)`);
    const { lines, edited } = await fixed(repo, prod, setting(REPLICAS, 8));
    expect(edited).toEqual([place.split(':')[0]]);
    expect(lines[1].slice(1)).toBe(lines[0].slice(1).replace('7', '8'));
    await fixed(repo, prod, removing(REPLICAS));
    expect(repo.read('base/api.yaml')).toBe(DEPLOYMENT);
  });

  test('several edits share one patch, which tests the name of an item', async () => {
    const repo = await twoOverlays();
    await fixed(repo, prod, removing(REPLICAS), setting([...container(), 'tty'], true));
    expect(repo.read('prod/kustomization.yaml')).toBe(
      overlay(`patches:
  - target:
      kind: Deployment
      name: api
    patch: |-
      - op: remove
        path: /spec/replicas
      - op: test
        path: /spec/template/spec/containers/0/name
        value: api
      - op: add
        path: /spec/template/spec/containers/0/tty
        value: true
`),
    );
  });

  test.each([
    ['literals: [LEVEL=info]', 'prod/kustomization.yaml'],
    ['envs: [app.env]', 'prod/app.env'],
    ['files: [LEVEL=level.txt]', 'prod/level.txt'],
  ])("edits a generator's %s, and tells of the new name", async (entry, file) => {
    const repo = await alone(`configMapGenerator:\n  - name: settings\n    ${entry}\n`, {
      'prod/app.env': 'A=1\nLEVEL=info\n',
      'prod/level.txt': 'info',
    });
    const { ref } = (await renderedEvidence(repo, prod)).app.resources.find((each) => each.ref.kind === 'ConfigMap');
    const { edited, sideEffects } = await fixed(repo, prod, setting(['data', 'LEVEL'], 'debug', ref));
    expect([edited, sideEffects]).toEqual([[file], [expect.stringContaining('metadata.name')]]);
  });

  test("edits the Application's own images, which win", async () => {
    const app = application('prod', {
      path: 'prod',
      kustomize: { namePrefix: 'x-', images: ['ghcr.io/acme/api:3.0'] },
    });
    const repo = await alone('', { 'apps/prod.yaml': app });
    const { lines } = await fixed(repo, app, setting(IMAGE, 'mirror/api:3.0', workload('x-api')));
    expect(lines.at(-1)).toContain('ghcr.io/acme/api=mirror/api:3.0');
  });

  test("lists the overlays' apps when the app is their base", async () => {
    const repo = await alone('', { 'apps/prod.yaml': prod });
    const { otherApps } = await patchFor(repo, application('base', { path: 'base' }), setting(REPLICAS, 4));
    expect(otherApps.map(({ name }) => name)).toEqual(['prod']);
  });

  test('a patch that is left with no operation goes', async () => {
    const patch = '- {op: replace, path: /spec/replicas, value: 4}';
    const repo = await alone(`patches:\n  - target: {kind: Deployment, name: api}\n    patch: '${patch}'\n`);
    await fixed(repo, prod, removing(REPLICAS));
    expect(repo.read('prod/kustomization.yaml')).toBe(overlay());
  });

  test("follows a replacement to its source's value", async () => {
    const repo = await twoOverlays(`configMapGenerator:
  - name: release
    literals:
      - image=ghcr.io/acme/api:2.0
replacements:
  - source: {kind: ConfigMap, name: release, fieldPath: data.image}
    targets:
      - select: {kind: Deployment}
        fieldPaths: ["spec.template.spec.containers.[name=api].image"]
`);
    expect(await placeOf(repo, prod, IMAGE)).toMatch(/^prod\/kustomization.yaml:6 /);
    expect((await fixed(repo, prod, setting(IMAGE, 'mirror/api:2.0'))).lines[1]).toBe('+      - image=mirror/api:2.0');
  });

  test("a failed build does not quote a Secret's literals", async () => {
    const repo = await alone('secretGenerator:\n  - name: db\n    literals: [DSN=hunter2, swordfish]\n');
    const { message } = await renderApp(repo.workspace, prod).catch((error) => error);
    expect(message).toMatch(/literal sources …\.$/);
  });

  test('a failed build and a path outside the checkout are errors', async () => {
    await expect(renderApp((await alone('  - missing.yaml\n')).workspace, prod)).rejects.toThrow(
      /^Cannot render prod: kustomize failed/,
    );
    await expect(renderApp((await alone('  - ../../x.yaml\n')).workspace, prod)).rejects.toThrow(
      /leads outside the checkout/,
    );
    await expect(renderApp((await alone('  - ../prod\n')).workspace, prod)).rejects.toThrow(/form a circle/);
  });

  test('from 3.6, ignoreMissingComponents also skips a folder with no kustomization', async () => {
    const { workspace } = await alone('', { 'extras/README.md': 'Nothing yet\n' });
    const kustomize = { components: ['../extras', '../absent'], ignoreMissingComponents: true };
    const renderOn = (version) =>
      renderApp(workspace, application('prod', { path: 'prod', kustomize }), { argocd: { version, gaps: [] } });
    expect(await renderOn('v3.6.0')).toMatchObject([{ kind: 'Deployment' }]);
    await expect(renderOn('v3.5.1')).rejects.toThrow(/extras/);
  });

  test('without kustomize the patch says that it is unchecked', async () => {
    const repo = await twoOverlays();
    const requests = [{ evidence: await renderedEvidence(repo, prod), fixes: [removing(REPLICAS)] }];
    withOnlyGit();
    const { checked, checks, edited } = await applied(repo, requests);
    expect([checked, checks, edited]).toEqual([
      false,
      ['The patch for prod is unchecked: kustomize is not installed.'],
      ['prod/kustomization.yaml'],
    ]);
    vi.unstubAllEnvs();
    expect((await buildPatch(repo.workspace, requests)).outcomes[0].status).toBe('already-applied');
  });
});
