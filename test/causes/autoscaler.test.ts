import { expect, test } from 'vitest';
import { changedFinding, firstFinding, fixOfKind, recommended, recordedPlan } from '../support/diagnosing.ts';

test('names the HPA and both counts', async () => {
  const finding = await firstFinding('hpa');
  expect(finding.headline).toBe('HPA api sets spec.replicas to 4; git says 2.');
  expect(finding.writer).toMatchObject({ type: 'controller', name: 'kube-controller-manager', confidence: 'proven' });
});

test("names KEDA's ScaledObject rather than the HPA that it made", async () => {
  expect((await firstFinding('keda')).summary).toBe("KEDA's ScaledObject api sets spec.replicas");
});

test('clears last-applied first under client-side apply only', async () => {
  expect(recommended(await firstFinding('hpa')).first[0].command).toBe(
    'kubectl apply edit-last-applied deployment.apps/api -n checkout',
  );
  expect(recommended(await firstFinding('hpa-server-side-apply')).first).toBeUndefined();
});

test('recommends the rule where each sync replaces the object', async () => {
  expect(recommended(await firstFinding('hpa-replace')).kind).toBe('ignore');
});

test('replaces the rule that was meant for the field', async () => {
  const finding = await firstFinding('rule-without-group');
  expect(finding.notes.join()).toMatch(/seems meant for this field.*group/);
  expect(fixOfKind(finding, 'ignore').change.removeRules).toEqual([
    { kind: 'Deployment', jsonPointers: ['/spec/replicas'] },
  ]);
});

test.each(['scaled-by-hand', 'downscaler-beside-hpa'])('does not claim %s', async (id) => {
  expect((await firstFinding(id)).cause).not.toBe('autoscaler');
});

test('suspects KEDA of a count of 0, which has no owner, and blames no webhook for it', async () => {
  const withoutDryRun = await changedFinding('keda-at-zero', (_, { app }) => {
    app.dryRuns = [];
  });
  expect(withoutDryRun).toMatchObject({ cause: 'autoscaler', writer: { product: 'KEDA', confidence: 'possible' } });
});

test('does not put a count that was set by hand into git while an HPA decides it', async () => {
  const finding = await firstFinding('scaled-by-hand-beside-hpa');
  expect(finding.writer).toMatchObject({ type: 'person', name: 'kubectl' });
  expect(recommended(finding).title).toBe('Remove spec.replicas from git');
});

test('calls the app waiting once replicas have left git, and still warns of the fall to 1', async () => {
  const { state, findings } = await recordedPlan('hpa-replicas-just-removed');
  expect(state).toBe('waiting');
  expect(findings[0].notes.join()).toContain('scales to 1');
  expect(recommended(findings[0]).title).toBe('Take spec.replicas out of last-applied');
});
