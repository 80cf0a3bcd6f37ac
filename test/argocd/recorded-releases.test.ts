// The same stories on other releases of a real Argo CD.
import { expect, test } from 'vitest';
import { compare } from '../../src/argocd/compare/compare.ts';
import { reproduces } from '../../src/argocd/compare/reproduce.ts';
import { jq, recommended, recordedPlan } from '../support/diagnosing.ts';
import { recordedEvidence, recordedLines, recordedReleases } from '../support/recordings.ts';
import { inputOfLine, verdictOf } from './support.ts';

test('their comparisons get the same verdict', () => {
  const lines = recordedLines('release-comparisons.jsonl');
  const misses = lines.filter((line) => compare(inputOfLine(line)).verdict !== verdictOf(line));
  expect(lines.length).toBe(127);
  // 3.6 makes a dry run there, with a webhook in it, and none was recorded.
  expect(misses).toMatchObject([{ version: 'v3.6.7', case: 'sidecar-in-rollout', trial: 'server-side apply' }]);
});

test.each(recordedReleases().filter(({ sync }) => sync !== 'Unknown'))('the model reproduces $id', ({ id }) => {
  const evidence = recordedEvidence(id);
  const results = evidence.app.resources.map((resource) => reproduces(evidence, resource, { jq }));
  expect(results).toMatchObject(results.map(() => ({ ok: true })));
});

// Each of these fixes was followed on that release, and left the app Synced.
test.each([
  ['forced-server-side-on-3.5.1', 'sync-failed', 'Take Force=true off Deployment api in git'],
  ['hpa-server-side-apply-on-2.14.21', 'autoscaler', 'Remove spec.replicas from git'],
  ['hpa-server-side-apply-on-3.6.7', 'autoscaler', 'Remove spec.replicas from git'],
  ['image-mirror-on-2.14.21', 'admission-mutation', 'Set image to mirror.example.com/acme/api:2.4.1 in git'],
  ['rule-in-annotation-on-2.14.21', 'autoscaler', 'Remove spec.replicas from git'],
  ['sidecar-in-rollout-on-3.6.7', 'admission-mutation', 'Declare containers[name=agent] in git'],
  ['volume-claim-templates-on-2.14.21', 'server-default', 'Turn on server-side diff for this app'],
])('%s is %s, and gets "%s"', async (id, cause, title) => {
  const [finding] = (await recordedPlan(id)).findings;
  expect([finding.cause, recommended(finding)]).toMatchObject([cause, { title, check: { verdict: 'holds' } }]);
});

test('a sync that was tried while the dry run is refused does not hide that refusal', async () => {
  const { findings } = await recordedPlan('selector-changed-server-side-on-3.6.7');
  expect(findings).toMatchObject([
    { cause: 'comparison-error', headline: expect.stringContaining('dry run of Deployment api') },
  ]);
  expect(findings[0].fixes).toContainEqual(
    expect.objectContaining({ title: 'Delete Deployment api, then sync', needsDecision: true }),
  );
});
