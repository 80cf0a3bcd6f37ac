import { expect, test } from 'vitest';
import { changedFinding, firstFinding, fixOfKind, recommended, recordedPlan } from '../support/diagnosing.ts';

test('makes one finding of all that the refused change touches', async () => {
  const { findings } = await recordedPlan('immutable-selector');
  expect(findings.map(({ pointer, consequences }) => [pointer, consequences.length])).toEqual([['', 2]]);
});

test('recommends taking the change back rather than deleting the object', async () => {
  const fix = recommended(await firstFinding('immutable-selector'));
  expect(fix.edits.map(({ value }) => value)).toEqual(['api', 'api']);
  expect(fix.check.verdict).toBe('holds');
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
  const { edits } = recommended(await firstFinding('selector-changed'));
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
