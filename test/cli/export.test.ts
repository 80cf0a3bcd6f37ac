import { execFileSync } from 'node:child_process';
import { cpSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { describeWith } from '../support/programs.ts';
import { RECORDINGS } from '../support/recordings.ts';
import { replayed, scratchFolder } from '../support/sources.ts';
import { whydrift } from './running.ts';

/** The recorded repository, as a git checkout whose remote is the app's. */
async function checkedOut(id) {
  const { env, world } = await replayed([id]);
  const [{ spec }] = [...world.apps.values()].map((replies) => replies[''].body);
  const repo = scratchFolder();
  const git = (args, input) => execFileSync('git', args, { cwd: repo, input, encoding: 'utf8', stdio: 'pipe' });
  cpSync(`${RECORDINGS}/cases/${id}/repo`, repo, { recursive: true });
  for (const args of [['init'], ['add', '.'], ['remote', 'add', 'origin', spec.source.repoURL]]) git(args);
  const changedLines = () => git(['diff', '-U0']).match(/^[-+](?![-+]{2} ).*/gm) ?? [];
  return { env, repo, git, changedLines };
}

describeWith(['git'], 'a patch', () => {
  it('is taken by git apply, starts with what must come first, and is not made twice', async () => {
    const { env, repo, git, changedLines } = await checkedOut('hpa');
    const { status, stdout, stderr } = await whydrift(`export checkout --fix git --repo ${repo}`, { env });
    expect([status, changedLines()]).toEqual([0, []]);
    expect(stdout.split('diff --git')[0]).toContain('last-applied');
    expect(stderr).toMatch(/^first: .*last-applied/m);
    git(['apply'], stdout);
    expect(changedLines()).toEqual(['-  replicas: 2']);
    expect(await whydrift(`export checkout --fix git --repo ${repo}`, { env })).toMatchObject({
      status: 1,
      stdout: '',
      stderr: expect.not.stringContaining('next:'),
    });
  });

  it('that finds no place names an export that does', async () => {
    const { env, repo, git } = await checkedOut('hpa');
    git(['rm', '-rf', 'deploy']);
    mkdirSync(`${repo}/deploy`);
    const { status, stderr } = await whydrift(`export checkout --fix git --repo ${repo}`, { env, cwd: repo });
    const [, next] = /^next: \$ whydrift (.*)/m.exec(stderr) ?? [];
    expect([status, next]).toEqual([1, 'export checkout --fix ignore -o patch --repo .']);
    expect((await whydrift(next, { env, cwd: repo })).stdout).toContain('+  ignoreDifferences:');
  });

  it("puts a rule into the object's annotation, where Argo CD reads one", async () => {
    const { env, repo, git, changedLines } = await checkedOut('hpa');
    const file = `${scratchFolder()}/snapshot.json`;
    await whydrift(`capture checkout --file ${file}`, { env });
    const line = `export checkout --fix ignore --annotation --repo ${repo} --snapshot ${file}`;
    expect(await whydrift(line)).toMatchObject({ status: 1, stderr: expect.stringContaining('needs Argo CD 3.6') });
    const snapshot = JSON.parse(readFileSync(file, 'utf8'));
    snapshot.installations[0].version = 'v3.6.7';
    writeFileSync(file, JSON.stringify(snapshot));
    git(['apply'], (await whydrift(line)).stdout);
    expect(changedLines().join('\n')).toMatch(/argocd.argoproj.io\/ignore-differences: \|[\s\S]*- \/spec\/replicas/);
    expect(changedLines().join('\n')).not.toContain('ignoreDifferences:');
  });

  it('is written to the working directory with --write', async () => {
    const { env, repo, changedLines } = await checkedOut('image-mirror');
    expect(await whydrift('export payments --write', { env, cwd: repo })).toMatchObject({
      status: 0,
      stdout: '',
      stderr: expect.stringContaining('Edited '),
    });
    expect(changedLines()).toEqual([
      expect.stringContaining('ghcr.io/'),
      expect.stringContaining('mirror.example.com/'),
    ]);
  });

  it("puts a rule and its comment into the Application's manifest", async () => {
    const { env, repo, git, changedLines } = await checkedOut('hpa');
    git(['apply'], (await whydrift(`export checkout --fix ignore -o patch --repo ${repo}`, { env })).stdout);
    expect(git(['diff', '--name-only'])).toMatch(/^argocd\/[\w.-]+\n$/);
    expect(changedLines().join('\n')).toMatch(/# .*replicas[\s\S]*\/spec\/replicas/);
  });

  it('has a description that names its files', async () => {
    const { env, repo } = await checkedOut('hpa');
    const { stdout } = await whydrift(`export checkout -o pull-request --repo ${repo}`, { env });
    expect(stdout).toMatch(
      /^# checkout: [\s\S]*## Before merging[\s\S]*<summary>Evidence[\s\S]*works:[\s\S]*## Files\n\n- `deploy\//,
    );
  });
});

it('shows the change to the manifest where there is no checkout', async () => {
  expect(await whydrift('export orders --demo')).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('-   replicas: 2'),
    stderr: expect.stringContaining('--repo DIR'),
  });
});

it('exports only the finding that is named', async () => {
  const { findings } = JSON.parse((await whydrift('diagnose shipping --demo -o json')).stdout).apps[0];
  const { id } = findings.find(({ cause }) => cause === 'autoscaler');
  const { stdout } = await whydrift(`export shipping --demo --fix ignore -o merge-patch --finding ${id}`);
  expect(findings.length).toBeGreaterThan(1);
  expect(JSON.parse(stdout).spec.ignoreDifferences).toMatchObject([{ jsonPointers: ['/spec/replicas'] }]);
});

it('replaces a file only with --force', async () => {
  const file = `${scratchFolder()}/rule.yaml`;
  writeFileSync(file, 'mine');
  expect(await whydrift(`export orders --demo --fix ignore --file ${file}`)).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('--force'),
  });
  expect(readFileSync(file, 'utf8')).toBe('mine');
  expect(await whydrift(`export orders --demo --fix ignore --file ${file} --force`)).toMatchObject({
    status: 0,
    stdout: '',
  });
  expect(readFileSync(file, 'utf8')).toContain('/spec/replicas');
});

it('says what to do instead where there is no fix of the kind', async () => {
  expect(await whydrift('export homepage --demo --fix ignore')).toEqual({
    status: 1,
    stdout: '',
    stderr: expect.stringContaining('Recommended instead (action)'),
  });
});

it.each([
  ['export --demo', 'Which apps?'],
  ['export orders missing --demo', 'no app named missing'],
  ['export orders --demo -o patch', '--repo DIR'],
  ['export orders --demo --write', '--repo DIR'],
  ['export orders --demo --write -o yaml', '--write applies a patch'],
  ['export orders --demo --finding nope', 'no finding with the id nope'],
])('refuses %s', async (line, message) => {
  expect(await whydrift(line)).toEqual({ status: 2, stdout: '', stderr: expect.stringContaining(message) });
});
