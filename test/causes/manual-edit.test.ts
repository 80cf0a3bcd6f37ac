import { expect, test } from 'vitest';
import { firstFinding, recommended, recordedPlan } from '../support/diagnosing.ts';

test('is only likely, as a script can run kubectl too', async () => {
  expect((await firstFinding('hotfix-image')).writer).toMatchObject({
    type: 'person',
    name: 'kubectl-set',
    confidence: 'likely',
  });
});

test("sees a removal in someone else's kubectl apply", async () => {
  const { findings } = await recordedPlan('applied-by-hand');
  expect(findings.map(({ live, writer }) => [live, writer.name])).toEqual([
    ['debug', 'kubectl-client-side-apply'],
    [undefined, 'kubectl-client-side-apply'],
  ]);
  expect(findings.map((finding) => recommended(finding).kind)).toEqual(['git', 'git']);
});

test('can only undo an edit of a Secret', async () => {
  expect(recommended(await firstFinding('secret-edited')).kind).toBe('action');
});

test('does not blame a person for a release that follows their hotfix', async () => {
  expect((await firstFinding('hotfix-then-release')).cause).toBe('pending-change');
});
