import { chmodSync, readdirSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { buildPatch } from '../../src/checkout/build-patch.ts';
import { unifiedDiff } from '../../src/checkout/diff.ts';
import { repositoryName } from '../../src/checkout/git.ts';
import { renderApp } from '../../src/checkout/render.ts';
import { checkoutWarnings, hasCheckout, openWorkspace } from '../../src/checkout/workspace.ts';
import { writePatch } from '../../src/checkout/write.ts';
import { parseYaml } from '../../src/util/yaml.ts';
import {
  application,
  applied,
  checkout,
  container,
  DEPLOYMENT,
  evidenceOf,
  fixed,
  gitFix,
  IMAGE,
  inserting,
  POD,
  patchFor,
  placeOf,
  REPLICAS,
  removing,
  renderedEvidence,
  scratch,
  setting,
  workload,
  writeFiles,
} from './checkouts.ts';

const app = application('shop', { path: 'deploy' });
const OBJECT = parseYaml(DEPLOYMENT, 'the test');
const SERVICE = 'apiVersion: v1\nkind: Service\nmetadata:\n  name: api\n';
const service = { ...workload(), group: '', kind: 'Service' };
const secret = { ...workload(), group: '', kind: 'Secret' };

test('finds and edits a field in a later document', async () => {
  const repo = await checkout({ 'deploy/all.yaml': `${SERVICE}---\n${DEPLOYMENT}` });
  expect(await placeOf(repo, app, IMAGE)).toBe('deploy/all.yaml:16');
  expect(await placeOf(repo, app, [...container(), 'tty'])).toBe('deploy/all.yaml:15 (would go below this line)');
  const { lines, checks } = await fixed(repo, app, setting(IMAGE, 'mirror/api:1.0'), removing(REPLICAS));
  expect(lines).toEqual([
    '-  replicas: 2',
    '-          image: ghcr.io/acme/api:1.0 # pinned',
    '+          image: mirror/api:1.0 # pinned',
  ]);
  expect(checks).toEqual(['Read again: shop changes as intended, and in nothing else.']);
});

test('edits an item of a List in JSON', async () => {
  const list = (object) => `${JSON.stringify({ apiVersion: 'v1', kind: 'List', items: [object] }, null, 4)}\n`;
  const repo = await checkout({ 'deploy/all.json': list(OBJECT) });
  await fixed(repo, app, setting(REPLICAS, 5));
  expect(repo.read('deploy/all.json')).toBe(list({ ...OBJECT, spec: { ...OBJECT.spec, replicas: 5 } }));
});

const windows = (text) => text.replaceAll('\n', '\r\n');
test.each([
  ['CRLF', (text) => Buffer.from(windows(text))],
  ['a byte order mark', (text) => Buffer.from(`\ufeff${text}`)],
  ['no final newline', (text) => Buffer.from(text.trimEnd())],
  ['UTF-16', (text) => Buffer.from(`\ufeff${windows(text)}`, 'utf16le')],
  ['big-endian UTF-16', (text) => Buffer.from(`\ufeff${text}`, 'utf16le').swap16()],
])('a file with %s keeps it through git apply', async (_, saved) => {
  const repo = await checkout({ 'deploy/größe 1.yaml': saved(DEPLOYMENT) });
  await fixed(
    repo,
    app,
    removing(REPLICAS),
    setting([...container(), 'tty'], true),
    setting(['metadata', 'labels', 'a'], 'b'),
  );
  const expected = `${DEPLOYMENT.replace('  replicas: 2\n', '').replace('api\nspec', 'api\n  labels:\n    a: b\nspec')}          tty: true\n`;
  expect(readFileSync(join(repo.root, 'deploy/größe 1.yaml'))).toEqual(saved(expected));
});

test('reads only the files that recurse, include and exclude select', async () => {
  const repo = await checkout({
    'deploy/a/b/api.yaml': DEPLOYMENT,
    'deploy/old/api.yaml': `${DEPLOYMENT} broken`,
    'deploy/notes.json': '{ broken',
    'deploy/values.yaml': `# +argocd:skip-file-rendering\n${DEPLOYMENT}`,
    'deploy/z.yaml': '{{ no manifest',
  });
  const directory = { recurse: true, include: '{*.yaml,*.yml}', exclude: 'old/*' };
  expect(await placeOf(repo, application('shop', { path: 'deploy', directory }), REPLICAS)).toBe(
    'deploy/a/b/api.yaml:6',
  );
});

test.each([
  [false, []],
  [true, ['api']],
])('with disableExtensionFilter %s, a file with another ending gives %j', async (disableExtensionFilter, names) => {
  const { workspace } = await checkout({ 'deploy/api.yaml.sealed': DEPLOYMENT });
  const directory = { disableExtensionFilter };
  const objects = await renderApp(workspace, application('shop', { path: 'deploy', directory }));
  expect(objects.map(({ metadata }) => metadata.name)).toEqual(names);
});

test('an inserted or removed item is not inserted or removed twice', async () => {
  const repo = await checkout({ 'deploy/api.yaml': `${DEPLOYMENT}          args: [a, b, c]\n` });
  await fixed(
    repo,
    app,
    removing([...container(), 'args', { index: 0 }]),
    inserting([...POD, 'tolerations'], 0, { key: 'gpu' }),
  );
  expect(repo.read('deploy/api.yaml')).toContain('args: [b, c]\n      tolerations:\n        - key: gpu\n');
});

test('an object leaves with its document, or with its file', async () => {
  const repo = await checkout({
    'deploy/api.yaml': DEPLOYMENT,
    'deploy/more.yaml': `${SERVICE}---\n${SERVICE.replace('api', 'web')}`,
  });
  await fixed(repo, app, removing([]), removing([], service));
  expect(readdirSync(join(repo.root, 'deploy'))).toEqual(['more.yaml']);
  expect(repo.read('deploy/more.yaml')).toBe(SERVICE.replace('api', 'web'));
});

test('lists another app that shares the file, and spares it harm', async () => {
  const repo = await checkout({ 'deploy/api.yaml': DEPLOYMENT, 'apps/eu.yaml': application('eu', { path: 'deploy' }) });
  expect((await patchFor(repo, app, setting(REPLICAS, 3))).otherApps).toEqual([
    {
      name: 'eu',
      files: ['deploy/api.yaml'],
      effect: 'The patch changes spec.replicas of Deployment api from 2 to 3.',
    },
  ]);
  const { files, outcomes } = await patchFor(repo, app, removing(REPLICAS));
  expect(files).toEqual([]);
  expect(outcomes[0].detail).toContain('eu has no autoscaler, and would be left with one Pod');
});

test('two apps that want the same edit of one file get it once', async () => {
  const eu = application('eu', { path: 'deploy' });
  const repo = await checkout({ 'deploy/api.yaml': DEPLOYMENT });
  const requests = [app, eu].map((each) => ({ evidence: evidenceOf(each, [OBJECT]), fixes: [removing(REPLICAS)] }));
  expect((await applied(repo, requests)).lines).toEqual(['-  replicas: 2']);
});

test('steps that must come first head the patch', async () => {
  const repo = await checkout({ 'deploy/api.yaml': DEPLOYMENT });
  const { diff } = await fixed(repo, app, {
    ...removing(REPLICAS),
    first: [{ text: 'Wait.\n--- a/x', command: 'sleep 1' }],
  });
  expect(diff).toMatch(/^# Do this first, before you merge:\n# {3}1\. Wait\.\\n--- a\/x\n# +sleep 1\n/);
});

test.each([
  ['Jsonnet', { 'deploy/main.jsonnet': '{}' }, {}],
  ['plugin', { 'deploy/api.yaml': DEPLOYMENT }, { plugin: { name: 'render' } }],
])('a %s source gives the change for a person', async (word, files, options) => {
  const repo = await checkout(files);
  const evidence = evidenceOf(application('shop', { path: 'deploy', ...options }), [OBJECT]);
  const patch = await buildPatch(repo.workspace, [{ evidence, fixes: [removing(REPLICAS)] }]);
  expect(patch.files).toEqual([]);
  expect(patch.outcomes[0]).toMatchObject({ status: 'needs-a-person', detail: expect.stringContaining(word) });
  expect(patch.outcomes[0].manual).toContain('\n-  replicas: 2\n');
});

test('writes neither a Secret value nor a mask, and quotes none', async () => {
  const text = 'apiVersion: v1\nkind: Secret\nmetadata:\n  name: api\nstringData:\n  a: hunter2\n  b: swordfish\n';
  const repo = await checkout({ 'deploy/api.yaml': DEPLOYMENT, 'deploy/secret.yaml': text });
  const refused = await patchFor(repo, app, setting(['stringData', 'a'], 'new', secret), setting(IMAGE, '++++++++'));
  expect(refused.outcomes.map(({ status }) => status)).toEqual(['needs-a-person', 'needs-a-person']);
  expect(JSON.stringify(refused.outcomes.map(({ manual }) => manual))).not.toMatch(/hunter2|swordfish|: new/);
  for (const fix of [
    setting(['metadata', 'labels', 'a'], 'b', secret),
    removing(['stringData', 'a'], secret),
    removing([], secret),
  ]) {
    expect((await fixed(repo, app, fix)).diff).not.toMatch(/hunter2|swordfish/);
  }
});

test('refuses a path or a link that leads outside the checkout', async () => {
  const outside = writeFiles(scratch(), { 'api.yaml': DEPLOYMENT });
  const repo = await checkout({ 'deploy/service.yaml': SERVICE });
  symlinkSync(join(outside, 'api.yaml'), join(repo.root, 'deploy/api.yaml'));
  symlinkSync(outside, join(repo.root, 'linked'));
  for (const path of ['deploy', 'linked', '../elsewhere', outside, '.git']) {
    await expect(renderApp(repo.workspace, application('shop', { path }))).rejects.toThrow(
      /leads outside the checkout/,
    );
  }
});

test('edits the file that a link within the checkout leads to', async () => {
  const repo = await checkout({ 'common/api.yaml': DEPLOYMENT, 'deploy/service.yaml': SERVICE });
  symlinkSync('../common/api.yaml', join(repo.root, 'deploy/api.yaml'));
  expect((await fixed(repo, app, setting(REPLICAS, 3))).edited).toEqual(['common/api.yaml']);
});

test('a file that does not parse is named, with its line', async () => {
  const repo = await checkout({ 'deploy/api.yaml': `${DEPLOYMENT} oops: 1\n` });
  const request = { evidence: evidenceOf(app, [OBJECT]), fixes: [removing(REPLICAS)] };
  await expect(buildPatch(repo.workspace, [request])).rejects.toThrow(/deploy\/api\.yaml is not valid YAML.*line 12/);
});

test('a fix is placed whole or not at all', async () => {
  const repo = await checkout({ 'deploy/api.yaml': DEPLOYMENT });
  const patch = await patchFor(
    repo,
    app,
    gitFix(...removing(REPLICAS).edits, ...setting(['spec', 'type'], 'NodePort', service).edits),
  );
  expect([patch.outcomes[0].status, unifiedDiff(patch)]).toEqual(['no-source', '']);
});

test('writes all files or none, and keeps their modes', async () => {
  const repo = await checkout({ 'deploy/api.yaml': DEPLOYMENT, 'deploy/service.yaml': SERVICE });
  chmodSync(join(repo.root, 'deploy/api.yaml'), 0o664);
  const patch = await patchFor(repo, app, removing(REPLICAS), setting(['spec', 'type'], 'NodePort', service));
  writeFiles(repo.root, { 'deploy/service.yaml': `${SERVICE}# mine\n` });
  expect(() => writePatch(patch)).toThrow('deploy/service.yaml has changed since it was read');
  expect(repo.read('deploy/api.yaml')).toBe(DEPLOYMENT);
  writeFiles(repo.root, { 'deploy/service.yaml': SERVICE });
  expect(writePatch(patch)).toHaveLength(2);
  expect(repo.read('deploy/api.yaml')).not.toContain('replicas');
  expect(statSync(join(repo.root, 'deploy/api.yaml')).mode & 0o777).toBe(0o664);
});

test('warns of another revision and of uncommitted changes in the source', async () => {
  const repo = await checkout({ 'deploy/api.yaml': DEPLOYMENT });
  const at = (revision) => checkoutWarnings(repo.workspace, { ...app, status: { sync: { revision } } });
  writeFiles(repo.root, { 'elsewhere.txt': 'x' });
  expect(await at(repo.git(['rev-parse', 'HEAD']).trim())).toEqual([]);
  writeFiles(repo.root, { 'deploy/new.yaml': SERVICE });
  expect(await at('a'.repeat(40))).toEqual([
    expect.stringContaining('but Argo CD compared shop with aaaaaaa'),
    'Argo CD has not seen the uncommitted changes to deploy/new.yaml.',
  ]);
});

test('the working directory counts only for the repository that it is a clone of', async () => {
  const repo = await checkout({ 'deploy/api.yaml': DEPLOYMENT }, { remote: 'git@git.example.com:Acme/deploy' });
  const workspace = await openWorkspace({ cwd: join(repo.root, 'deploy') });
  const other = application('shop', { path: 'deploy', repoURL: 'https://git.example.com/acme/other' });
  expect([await hasCheckout(workspace, app), await hasCheckout(workspace, other)]).toEqual([true, false]);
  await expect(renderedEvidence(repo, other)).rejects.toThrow('There is no checkout of git.example.com/acme/other');
  expect(repositoryName('ssh://user:token@git.example.com:22/acme/deploy.git/')).toBe('git.example.com/acme/deploy');
});

test('does not undo a release that the checkout has and Argo CD has not seen', async () => {
  const repo = await checkout({ 'deploy/api.yaml': DEPLOYMENT.replace(':1.0', ':2.0') });
  const patch = await buildPatch(repo.workspace, [
    { evidence: evidenceOf(app, [OBJECT]), fixes: [setting(IMAGE, 'mirror/api:1.0')] },
  ]);
  expect([patch.files, patch.outcomes[0].status]).toEqual([[], 'needs-a-person']);
});

test('a copy within another repository takes the patch in its own directory', async () => {
  const outer = await checkout({ 'copy/deploy/api.yaml': DEPLOYMENT }, { remote: 'https://example.com/other.git' });
  const workspace = await openWorkspace({ repo: [join(outer.root, 'copy')] });
  outer.git(['-C', 'copy', 'apply'], unifiedDiff(await patchFor({ workspace }, app, setting(REPLICAS, 5))));
  expect(outer.read('copy/deploy/api.yaml')).toContain('replicas: 5');
});

test.each([
  [{}, ['deploy/.gitkeep', 'deploy/api.yaml']],
  [{ 'deploy/README.md': 'Notes\n' }, ['deploy/api.yaml']],
])("keeps the app's folder when its last manifest goes, beside %j", async (others, edited) => {
  const repo = await checkout({ 'deploy/api.yaml': DEPLOYMENT, ...others });
  const patch = await fixed(repo, application('api', { path: 'deploy' }), removing([]));
  expect(patch.edited.toSorted()).toEqual(edited);
});
