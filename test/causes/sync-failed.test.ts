import { expect, test } from 'vitest';
import { changedFinding, firstFinding, fixOfKind, recommended, recordedPlan } from '../support/diagnosing.ts';

test('makes one finding of all that the refused change touches', async () => {
  const { findings } = await recordedPlan('immutable-selector');
  expect(findings.map(({ pointer, consequences }) => [pointer, consequences.length])).toEqual([['', 2]]);
});

test('leaves the way past an immutable field to a person, and keeps the revert for last', async () => {
  const finding = await firstFinding('immutable-selector');
  expect(recommended(finding)).toMatchObject({
    kind: 'action',
    needsDecision: true,
    check: { verdict: 'not-checked' },
  });
  expect(fixOfKind(finding, 'git').edits.map(({ value }) => value)).toEqual(['api', 'api']);
});

test('does not recommend deleting a volume claim', async () => {
  expect(recommended(await firstFinding('claim-class-changed')).kind).toBe('git');
});

test('names the policy that refused', async () => {
  expect((await firstFinding('denied-by-policy')).writer).toMatchObject({
    type: 'admission-policy',
    name: 'no-latest',
  });
});

test('names a failed hook first', async () => {
  expect((await firstFinding('failed-hook')).summary).toBe('the PreSync hook migrate failed');
});

test('forgets a failure once git has moved on', async () => {
  const finding = await changedFinding('denied-by-policy', (_, { app }) => {
    app.application.status.sync.revision = 'f'.repeat(40);
  });
  expect(finding.cause).toBe('pending-change');
});

test('takes back the immutable selector with its labels, and keeps the rest of the release', async () => {
  const { edits } = fixOfKind(await firstFinding('selector-changed'), 'git');
  expect(edits.map(({ path }) => path.join('.'))).toEqual([
    'spec.selector.matchLabels.app',
    'spec.template.metadata.labels.app',
  ]);
});

test('recreates a StatefulSet without stopping its Pods', async () => {
  expect(fixOfKind(await firstFinding('claim-template-changed'), 'action').steps[0].command).toMatch(
    /--cascade=orphan/,
  );
});

test('leaves the diff that the API server appends out of the headline', async () => {
  expect((await firstFinding('claim-class-changed')).headline).toMatch(/for bound claims\.$/);
});

test('only syncs again, once the app that was too large for last-applied has server-side apply', async () => {
  const finding = await changedFinding('last-applied-too-long', (_, { app }) => {
    app.application.spec.syncPolicy = { syncOptions: ['ServerSideApply=true'] };
  });
  expect(recommended(finding)).toMatchObject({ title: 'Sync again', check: { verdict: 'holds' } });
});
