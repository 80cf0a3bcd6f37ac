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

test.each([
  ['helm-value-required', 'does not render: execution error at (api/templates/d.yaml:17:37): image.tag is needed.'],
  [
    'kustomize-file-missing',
    "does not render: accumulating resources: accumulation err='accumulating resources from 'x.yaml'",
  ],
  ['branch-deleted', "lacks the revision that it follows: unable to resolve 'main'"],
])('gives the reason of %s without what is wrapped around it', async (id, reason) => {
  expect((await firstFinding(id)).headline).toContain(reason);
});

test('finds the object whose field stops the comparison, and where the field belongs', async () => {
  const [, finding] = (await recordedPlan('misplaced-under-server-side-diff')).findings;
  expect(finding.headline).toBe(
    'A Deployment has no containers[name=api].securityContext.fsGroup, so Argo CD cannot compare the app.',
  );
  expect(recommended(finding)).toMatchObject({
    title: 'Move fsGroup to spec.template.spec.securityContext in git',
    check: { verdict: 'holds' },
  });
});
