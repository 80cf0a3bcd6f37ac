import { expect, test } from 'vitest';
import { changedFinding, firstFinding, fixOfKind, recommended, recordedPlan } from '../support/diagnosing.ts';

test('has the data backed up before a claim is pruned', async () => {
  const fix = recommended(await firstFinding('needs-pruning'));
  expect(fix.first[0].text).toMatch(/^Back up the data/);
  expect(fix.steps[0].command).toBe('argocd app sync archive --resource :PersistentVolumeClaim:archive/data --prune');
});

test('puts the object back without the tracking mark', async () => {
  expect(fixOfKind(await firstFinding('needs-pruning'), 'git').edits[0].value.metadata).toEqual({
    name: 'data',
    namespace: 'archive',
  });
});

test('offers no prune for an object marked Prune=false', async () => {
  const finding = await changedFinding('needs-pruning', ({ live }) => {
    live.metadata.annotations['argocd.argoproj.io/sync-options'] = 'Prune=false';
  });
  expect(recommended(finding).title).toBe('Keep it, outside git');
});

test('has nothing to say of an app that is Synced', async () => {
  expect((await recordedPlan('ignore-extraneous')).findings).toEqual([]);
});

test('does not recommend pruning what a manifest in git still mounts', async () => {
  const { findings } = await recordedPlan('claim-left-git');
  expect(findings.map((finding) => recommended(finding).title)).toEqual([
    'Put ConfigMap settings back into git',
    'Prune PersistentVolumeClaim data',
  ]);
});
