import { expect, test } from 'vitest';
import { changedFinding, firstFinding, recommended, recordedPlan } from '../support/diagnosing.ts';

test('does not take the resources of an app that fails to render for leftovers', async () => {
  const { findings } = await recordedPlan('render-error');
  expect(findings.map(({ resource, writer }) => [resource, writer.type])).toEqual([[null, 'renderer']]);
  expect(findings[0].headline).toContain('"deployment.yaml"');
});

test('mends the rule that does not compile, and checks that', async () => {
  const { change, check } = recommended(await firstFinding('rule-does-not-compile'));
  expect(change.removeRules).toHaveLength(1);
  expect(check).toMatchObject({ verdict: 'holds', beforeSync: 'Synced' });
});

test("gives the command for the controller's log where Argo CD gives no reason", async () => {
  const finding = await changedFinding('render-error', (_, { app }) => {
    app.application.status.conditions = undefined;
  });
  expect(finding.commands.who).toMatch(/^kubectl logs -n argocd .* newsletter$/);
});
