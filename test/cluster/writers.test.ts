import { afterAll, beforeAll, expect, it } from 'vitest';
import { whydrift } from '../cli/running.ts';
import { controlPlane, describeWithCluster, eventually } from '../support/control-plane.ts';
import { argoCdFor, deployment, sync, syncBehindWebhooks } from './staged.ts';

const namespace = 'writers';
const [mutated, scaled, edited] = ['mutated', 'scaled', 'edited'].map((name) => deployment(namespace, name));

describeWithCluster('naming the writer, on a real API server', () => {
  let plane, argo, stopWebhooks, report;
  async function findingsOf(name) {
    report ??= JSON.parse((await whydrift('diagnose -o json --request-timeout 60', argo.as('whydrift'))).stdout);
    return report.apps.find((app) => app.name === name).findings;
  }

  beforeAll(async () => {
    plane = await controlPlane();
    await plane.namespace(namespace);
    stopWebhooks = await syncBehindWebhooks(plane, mutated);
    await sync(plane, scaled);
    await sync(plane, edited);
    await plane.patch(edited, {
      spec: { template: { spec: { containers: [{ name: 'web', image: 'example.com/web:fix' }] } } },
    });
    await plane.apply({
      apiVersion: 'autoscaling/v2',
      kind: 'HorizontalPodAutoscaler',
      metadata: { name: 'busy', namespace },
      spec: {
        minReplicas: 5,
        maxReplicas: 9,
        scaleTargetRef: { apiVersion: 'apps/v1', kind: 'Deployment', name: 'scaled' },
      },
    });
    await eventually(async () => expect((await plane.get(scaled)).spec.replicas).toBe(5));
    argo = await argoCdFor(plane, [mutated, scaled, edited]);
  });

  afterAll(async () => {
    argo?.stop();
    await stopWebhooks?.();
  });

  it('names the webhook among innocent ones', async () => {
    const writer = { type: 'webhook', name: 'guilty.example.com', confidence: 'likely' };
    expect(await findingsOf('mutated')).toMatchObject([{ cause: 'admission-mutation', writer }]);
  });

  it('names the HPA, which the app does not declare', async () => {
    expect(await findingsOf('scaled')).toMatchObject([{ cause: 'autoscaler', path: 'spec.replicas' }]);
    expect(JSON.stringify(await findingsOf('scaled'))).toContain('HPA busy');
  });

  it('names a manual edit', async () => {
    expect(await findingsOf('edited')).toMatchObject([
      { cause: 'manual-edit', writer: { type: 'person', name: 'kubectl-edit' } },
    ]);
  });

  it('leaves no write in the audit log that is not a dry run, though it may write anything', async () => {
    for (const command of ['capture --all --file -', 'audit', 'doctor', 'export mutated --fix ignore']) {
      expect((await whydrift(`${command} --request-timeout 60`, argo.as('whydrift'))).status, command).toBeLessThan(2);
    }
    const events = plane.auditEvents().filter(({ userAgent }) => userAgent === 'whydrift');
    const changes = events.filter(({ objectRef }) => !objectRef.resource.startsWith('selfsubject'));
    expect(changes).not.toEqual([]);
    expect(changes.filter(({ requestURI }) => !requestURI.includes('dryRun=All'))).toEqual([]);
  });
});
