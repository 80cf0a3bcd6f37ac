import { expect, it } from 'vitest';
import { TRACKING_ID } from '../../src/evidence/application.ts';
import { redactorOf } from '../../src/evidence/redact.ts';
import { previewRevision } from '../../src/run/revision.ts';
import { recordedSource } from '../../src/sources/recorded.ts';
import { jq } from '../output/plans.ts';
import { recorded, recordedEvidence } from '../support/recordings.ts';

const sourceOf = (evidence) => recordedSource({ kind: 'snapshot', name: 'a snapshot' }, [evidence]);
const deployment = (manifests) => manifests.find(({ kind }) => kind === 'Deployment');

/** `change` turns the manifests that Argo CD rendered into those of the branch. */
async function onBranch(id, change, answer?) {
  const evidence = recordedEvidence(id);
  const run = async (each, experiments) => {
    const dryRuns = experiments.map(({ manifest }) => ({ request: manifest, ...answer(structuredClone(manifest)) }));
    return { ...each, app: { ...each.app, dryRuns } };
  };
  const manifests = recorded(`cases/${id}/argocd.json`)['/manifests'].body.manifests.map((text) => JSON.parse(text));
  change(manifests);
  const preview = previewRevision(
    { ...sourceOf(evidence), ...(answer && { run }), manifestsAt: async () => manifests },
    'branch',
    jq,
  );
  const { revision, findings } = await preview(evidence.app.application);
  return { ...revision, findings, causes: findings.map(({ cause }) => cause) };
}

it('finds that a branch which leaves the cause alone stays OutOfSync', async () => {
  expect(await onBranch('hpa', () => {})).toMatchObject({ afterSync: 'OutOfSync', causes: ['autoscaler'] });
});

it('finds that the fix would be Synced', async () => {
  expect(await onBranch('hpa', (manifests) => delete deployment(manifests).spec.replicas)).toMatchObject({
    afterSync: 'Synced',
  });
});

it('passes an ordinary release of a healthy app, which needs a sync', async () => {
  const verdict = await onBranch('hpa-without-replicas', (manifests) => {
    deployment(manifests).spec.template.spec.containers[0].image = 'example.com/app:2';
  });
  expect(verdict).toMatchObject({ beforeSync: 'OutOfSync', afterSync: 'Synced', causes: ['pending-change'] });
});

it('fails a release that a webhook will rewrite', async () => {
  const verdict = await onBranch('image-mirror', (manifests) => {
    deployment(manifests).spec.template.spec.containers[0].image += '-rc1';
  });
  expect(verdict.afterSync).toBe('OutOfSync');
});

it('catches drift that the branch brings in', async () => {
  const verdict = await onBranch('hpa-without-replicas', (manifests) =>
    Object.assign(deployment(manifests).spec, { replicas: 1 }),
  );
  expect(verdict).toMatchObject({ afterSync: 'OutOfSync', causes: ['autoscaler'] });
});

it('sees objects come and go, and leaves hooks out', async () => {
  const verdict = await onBranch('hpa-without-replicas', (manifests) => {
    manifests.splice(manifests.indexOf(deployment(manifests)), 1);
    const configMap = (name, annotations) => ({ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name, annotations } });
    manifests.push(
      configMap('new', { [TRACKING_ID]: 'x' }),
      configMap('hook', { 'argocd.argoproj.io/hook': 'PreSync' }),
    );
  });
  expect(verdict.causes.toSorted()).toEqual(['needs-pruning', 'pending-change']);
});

it('does not vouch for a Secret that already differs', async () => {
  expect(await onBranch('secret-resolved', () => {})).toMatchObject({
    afterSync: 'Unknown',
    notChecked: expect.arrayContaining([expect.stringContaining('masks')]),
  });
});

it('refuses a source that cannot render', () => {
  expect(() => previewRevision(sourceOf(recordedEvidence('hpa')), 'branch', jq)).toThrow('a snapshot cannot');
});

it.each([
  ['is stored as it is', 'Synced', /1 change\.$/, (stored) => ({ outcome: 'accepted', stored })],
  [
    'is rewritten',
    'OutOfSync',
    /rewrites data\.a/,
    (each) => ({ outcome: 'accepted', stored: { ...each, data: { a: 'c' } } }),
  ],
  [
    'is denied',
    'OutOfSync',
    /refuses ConfigMap/,
    () => ({ outcome: 'refused', message: 'webhook "w" denied the request' }),
  ],
  [
    'is invalid',
    'OutOfSync',
    /refuses ConfigMap/,
    () => ({ outcome: 'refused', message: 'ConfigMap "new" is invalid: data: Too long' }),
  ],
  ['cannot be tried', 'Synced', /With no dry run/, () => ({ outcome: 'not-run', message: 'No access.' })],
])('judges a new object that %s', async (_, afterSync, summary, answer) => {
  const added = { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'new' }, data: { a: 'b' } };
  const verdict = await onBranch('hpa-without-replicas', (manifests) => manifests.push(added), answer);
  expect(verdict).toMatchObject({ afterSync, summary: expect.stringMatching(summary) });
});

it('refuses an empty revision', () => {
  const source = { ...sourceOf(recordedEvidence('hpa')), manifestsAt: async () => [] };
  expect(() => previewRevision(source, '', jq)).toThrow('--revision is empty');
});

it("tells of the value that the branch's own would become, not of today's", async () => {
  const { findings } = await onBranch('image-mirror', (manifests) => {
    deployment(manifests).spec.template.spec.containers[0].image = 'ghcr.io/acme/api:3.0.0';
  });
  expect(findings).toMatchObject([{ git: 'ghcr.io/acme/api:3.0.0', live: 'mirror.example.com/acme/api:3.0.0' }]);
});

it("masks with the app's own redactor, so that a dry run can undo it", async () => {
  const evidence = recordedEvidence('hpa-without-replicas');
  const added = { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'new' }, data: { password: 'PLANTED-value' } };
  const sent = [];
  const source = sourceOf(evidence);
  const run = (each, experiments) => {
    sent.push(...experiments.map(({ manifest }) => redactorOf(each.app.application).restore(manifest).data));
    return source.run(each, experiments);
  };
  const manifestsAt = async (application) => redactorOf(application).redact([added]);
  const plan = await previewRevision({ ...source, run, manifestsAt }, 'branch', jq)(evidence.app.application);
  expect(sent).toEqual([added.data]);
  expect(JSON.stringify(plan)).not.toContain('PLANTED');
});
