import { chmodSync, cpSync, readFileSync, writeFileSync } from 'node:fs';
import Ajv from 'ajv';
import { expect, it } from 'vitest';
import { EXHIBITS, unprinted } from '../learn/support.ts';
import { application, configMap, gadget, hpa, object, repository, shop, workload } from '../predict/support.ts';
import { kubeconfigFor, serve } from '../support/loopback.ts';
import { RECORDINGS } from '../support/recordings.ts';
import { replayed, scratchFolder } from '../support/sources.ts';
import { projectFile, run, whydrift } from './running.ts';

const schema = JSON.parse(readFileSync(projectFile('docs/schemas/report.schema.json'), 'utf8'));

/** A branch that adds an HPA beside `replicas`. */
function drifting(more = {}) {
  const repo = repository({ ...shop(workload({ replicas: 2 })), ...more });
  repo.write({ 'shop/hpa.yaml': hpa() });
  const line = readFileSync(`${repo.root}/shop/all.yaml`, 'utf8').split('\n').indexOf('  replicas: 2') + 1;
  return { ...repo, line, options: { cwd: repo.root } };
}

it('reports in JSON that fits the schema, and passes once the exported fix is in', async () => {
  const { options, line } = drifting();
  const { status, stdout } = await whydrift('predict --base HEAD -o json', options);
  const report = JSON.parse(stdout);
  expect([status, new Ajv().validate(schema, report)]).toEqual([1, true]);
  expect(report.apps).toMatchObject([
    {
      atRevision: { afterSync: 'OutOfSync' },
      findings: [{ source: { file: 'shop/all.yaml', line } }],
      gaps: [{ topic: 'cluster' }],
    },
  ]);
  const [command] = /whydrift export .*/.exec((await whydrift('predict --base HEAD', options)).stdout);
  expect(await run('sh', ['-c', `${command} | git apply`], options)).toMatchObject({ status: 0 });
  expect(await whydrift('predict --base HEAD', options)).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('will be Synced'),
  });
});

it('writes the same comment for the same change, with the fix as a diff of the file', async () => {
  const { options } = drifting();
  const { stdout } = await whydrift('predict --base HEAD -o markdown', options);
  expect(stdout).toMatch(
    /^<!-- whydrift predict -->\n[\s\S]*```diff\n--- a\/shop\/all\.yaml\n[\s\S]*^- {2}replicas: 2$/m,
  );
  expect((await whydrift('predict --base HEAD -o markdown', options)).stdout).toBe(stdout);
});

it('keeps a comment about many apps short enough to post', async () => {
  const apps = Array.from({ length: 70 }, (_, at) =>
    application(`app-${at}`, { source: application('shop').spec.source }),
  );
  const { options } = drifting({ 'argocd/more.yaml': apps });
  const { stdout } = await whydrift('predict --base HEAD -o markdown', options);
  expect([stdout.length < 65_536, stdout]).toEqual([true, expect.stringContaining('71 apps need a fix')]);
});

it('puts a finding on its line in SARIF', async () => {
  const { options, line } = drifting();
  const [{ results, tool }] = JSON.parse((await whydrift('predict -o sarif', options)).stdout).runs;
  const physicalLocation = { artifactLocation: { uri: 'shop/all.yaml' }, region: { startLine: line } };
  expect([results, tool.driver.rules]).toMatchObject([
    [{ ruleId: 'autoscaler', level: 'error', locations: [{ physicalLocation }] }],
    [{ id: 'autoscaler' }],
  ]);
});

it('prints no secret, in any format', async () => {
  const { root, write } = repository(shop(configMap('a')));
  const container = { env: [{ name: 'DB_PASSWORD', value: 'PLANTED-one' }], colour: 'red' };
  write(
    shop([object('v1', 'Secret', 'a', { stringData: { a: 'PLANTED-two' }, colour: 'red' }), workload({ container })]),
  );
  for (const format of ['text', 'json', 'markdown', 'sarif']) {
    const { status, stdout, stderr } = await whydrift(`predict --base HEAD -o ${format}`, { cwd: root });
    expect([status, stdout + stderr]).toEqual([1, expect.not.stringMatching(/PLANTED|UExBTlRFRC/)]);
  }
});

it('lets findings outrank a doubt, and an app that was not examined outrank both', async () => {
  const { options, write } = drifting({
    'argocd/other.yaml': application('other'),
    'other/all.yaml': gadget({ name: 'a' }),
  });
  expect((await whydrift('predict other', options)).status).toBe(2);
  expect((await whydrift('predict', options)).status).toBe(1);
  write({ 'other/all.yaml': 'apiVersion: v1\nkind: ConfigMap\nmetadata: [' });
  const { status, stdout, stderr } = await whydrift('predict shop other shoq -o json', options);
  const report = JSON.parse(stdout);
  expect([status, report.apps.map(({ atRevision }) => atRevision.afterSync)]).toEqual([
    2,
    ['OutOfSync', 'Unknown', 'Unknown'],
  ]);
  expect([stderr, new Ajv().validate(schema, report)]).toEqual([
    expect.stringMatching(/no app named shoq[\s\S]*not valid YAML/),
    true,
  ]);
});

it('names a cluster that does not answer, and still finds what the manifests show', async () => {
  const { options } = drifting({ 'argocd/other.yaml': application('other'), 'other/all.yaml': configMap('a') });
  const { url, stop } = await serve((request) => request.socket.destroy());
  const KUBECONFIG = `${scratchFolder()}/config`;
  writeFileSync(KUBECONFIG, kubeconfigFor([{ name: 'prod', server: url, user: {} }]));
  const { stdout } = await whydrift('predict shop other -o json', { ...options, env: { KUBECONFIG } }).finally(stop);
  expect(JSON.parse(stdout).apps.map(({ atRevision }) => atRevision)).toMatchObject([
    { verdict: 'fails' },
    { verdict: 'unknown', notChecked: [expect.stringContaining('cluster prod')] },
  ]);
  expect((await whydrift('predict other --offline', { ...options, env: { KUBECONFIG } })).status).toBe(0);
});

const recordedRepository = (id, ...folders) => {
  const repo = scratchFolder();
  for (const folder of folders)
    cpSync(`${RECORDINGS}/cases/${id}/repo/${folder}`, `${repo}/${folder}`, { recursive: true });
  return repo;
};

it('learns from Argo CD of an app that the checkout does not declare, and sends only reads and dry runs', async () => {
  const { env, requests } = await replayed(['image-mirror']);
  const repo = recordedRepository('image-mirror', 'deploy');
  const { status, stdout } = await whydrift(`predict payments --repo ${repo} -o json`, { env });
  expect([status, JSON.parse(stdout).apps[0].findings]).toMatchObject([
    1,
    [{ writer: { name: 'mirror.example.com' } }],
  ]);
  expect(requests.filter(({ method, query }) => method !== 'GET' && query.get('dryRun') !== 'All')).toEqual([]);
});

it.each([
  ['declares', ['deploy', 'argocd'], ''],
  ['is asked about', ['deploy'], ' quota-hooks'],
])(
  'takes a checkout with no remote for the repository of the app that it %s, and no other',
  async (_, folders, name) => {
    const { env } = await replayed(['ca-bundle-absent', 'hpa']);
    const repo = recordedRepository('ca-bundle-absent', ...folders);
    const { status, stdout } = await whydrift(`predict${name} --repo ${repo} -o json`, { env });
    expect([status, JSON.parse(stdout).apps]).toMatchObject([0, [{ name: 'quota-hooks', findings: [] }]]);
  },
);

it.each(['predict', 'export --predict'])(
  '%s does not guess which repository a checkout with no remote is',
  async (command) => {
    const { env } = await replayed(['hpa']);
    const { status, stdout, stderr } = await whydrift(
      `${command} --repo ${recordedRepository('ca-bundle-absent', 'deploy')}`,
      { env },
    );
    expect([status, (stdout + stderr).replace(/\s+/g, ' ')]).toEqual([
      2,
      expect.stringContaining('no remote that says it is theirs'),
    ]);
  },
);

it('renders each app from the checkout that declares it, where several have its path', async () => {
  const repos = ['hpa', 'ca-bundle-absent'].map((id) => `--repo ${recordedRepository(id, 'deploy', 'argocd')}`);
  const { stdout } = await whydrift(`predict ${repos.join(' ')} --offline -o json`);
  expect(JSON.parse(stdout).apps).toMatchObject([
    { name: 'checkout', findings: [{ cause: 'autoscaler' }] },
    { name: 'quota-hooks', findings: [] },
  ]);
});

it("still knows Argo CD's cluster when the app that it asks for has just been deleted", async () => {
  const { env, world, intercept } = await replayed(['hpa', 'secret-resolved']);
  const repo = recordedRepository('secret-resolved', 'deploy', 'argocd');
  const manifest = `${repo}/argocd/billing.yaml`;
  writeFileSync(manifest, readFileSync(manifest, 'utf8').replace('name: billing', 'name: invoices'));
  intercept(({ api }) => {
    if (api !== 'kubernetes') return;
    world.apps.delete('billing');
    world.objects = world.objects.filter(({ kind, metadata }) => kind !== 'Application' || metadata.name !== 'billing');
  });
  const { stdout } = await whydrift(`predict invoices --repo ${repo} -o json`, { env });
  expect(JSON.parse(stdout).apps[0].atRevision.notChecked).toContainEqual(expect.stringContaining('may change Secret'));
});

it('stops the commit that brings drift, as a git hook', async () => {
  const { root, options, write } = drifting();
  cpSync(projectFile('contrib/ci/pre-commit'), `${root}/.git/hooks/pre-commit`);
  chmodSync(`${root}/.git/hooks/pre-commit`, 0o755);
  const commit = () =>
    run('sh', ['-c', 'git add -A && git -c user.name=a -c user.email=a@example.com commit -qam Scale'], options);
  expect(await commit()).toMatchObject({ status: 1, stderr: expect.stringContaining('HPA api sets spec.replicas') });
  write(shop(workload()));
  expect((await commit()).status).toBe(0);
});

it.each(EXHIBITS.filter(({ run }) => run.startsWith('whydrift ')))(
  'prints what the lesson shows: $run',
  async (exhibit) => {
    expect(unprinted(exhibit, (await run('sh', ['-c', exhibit.run])).stdout)).toBeUndefined();
  },
);

it.each([
  ['predict', 'has no Application'],
  ['predict --repo nowhere', 'nowhere'],
  ['predict --live x', 'capture --cluster-only'],
  ['predict --kube-context nowhere', 'no context named nowhere'],
])('refuses %s', async (line, message) => {
  expect(await whydrift(line)).toEqual({ status: 2, stdout: '', stderr: expect.stringContaining(message) });
});
