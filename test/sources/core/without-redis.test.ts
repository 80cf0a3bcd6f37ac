// What core mode can tell from last-applied and managedFields alone.
import { expect, it, onTestFinished } from 'vitest';
import { syncSafety } from '../../../src/diagnose/status/safety.ts';
import { openSource } from '../../../src/run/open-source.ts';
import { planOf } from '../../support/diagnosing.ts';
import { recordedCase } from '../../support/recordings.ts';
import { gatherApp } from '../../support/sources.ts';
import { startArgoCluster } from './argo-cluster.ts';

async function planWithoutRedis(id) {
  const cluster = await startArgoCluster([id], { forbidden: /pods/ });
  onTestFinished(cluster.stop);
  const source = await openSource({ core: true }, { env: cluster.env, log: () => {} });
  onTestFinished(source.close);
  return planOf(await gatherApp(source, recordedCase(id).app));
}

it.each([
  ['hpa', 'autoscaler', 'sets spec.replicas'],
  ['shared-resource', 'shared-resource', 'settings'],
  ['rule-on-one-side', 'ignore-rule', ''],
  ['git-ahead', 'pending-change', 'git has moved on'],
  ['hpa-server-side-apply', 'unknown', 'kube-controller-manager has written spec.replicas. If git declares that'],
  ['denied-by-policy', 'sync-failed', 'could not apply Deployment api'],
  ['immutable-selector', 'sync-failed', 'field is immutable'],
  ['job-with-ttl', 'unknown', 'what differs is not known'],
  ['crd-defaults', 'unknown', 'default for parentRefs[0].group'],
  ['external-secret-defaults', 'unknown', 'remoteRef.conversionStrategy'],
  ['divisor', 'unknown', 'divisor. If git leaves it out'],
  ['volume-claim-templates', 'unknown', 'volumeClaimTemplates[0].apiVersion'],
])('%s is %s, and nothing is promised', async (id, cause, words) => {
  const { evidence, findings } = await planWithoutRedis(id);
  expect(findings).toMatchObject([{ cause, headline: expect.stringContaining(words) }]);
  expect(findings[0].fixes.map(({ check }) => check.verdict)).not.toContain('holds');
  expect(syncSafety(evidence, findings).verdict).not.toBe('safe');
});
