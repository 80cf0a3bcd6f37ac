import { expect, test } from 'vitest';
import { changedFinding, firstFinding, fixOfKind, recommended, replaceIn } from '../support/diagnosing.ts';

test.each(['Cg==', btoa('changeme'), btoa('PLACEHOLDER'), '', 'null', '[]', '{}'])(
  'takes %j for a placeholder',
  async (value) => {
    const finding = await changedFinding('ca-bundle-placeholder', (resource) => replaceIn(resource, 'Cg==', value));
    expect(finding.cause).toBe('placeholder');
    expect(recommended(finding).edits).toMatchObject([{ op: 'remove' }]);
  },
);

test('does not take a real value for one', async () => {
  const finding = await changedFinding('ca-bundle-placeholder', (resource) =>
    replaceIn(resource, 'Cg==', btoa('an older certificate')),
  );
  expect(finding.cause).toBe('controller-overwrite');
});

test('offers ignoreAggregatedRoles for an aggregated role', async () => {
  expect(fixOfKind(await firstFinding('aggregated-role'), 'argocd')).toMatchObject({
    change: { settings: { 'resource.compareoptions': 'ignoreAggregatedRoles: true\n' } },
    check: { verdict: 'holds' },
  });
});

test('clears an immutable placeholder from last-applied first', async () => {
  const fix = recommended(await firstFinding('empty-volume-name'));
  expect(fix).toMatchObject({ kind: 'git', clearsLastApplied: true, check: { verdict: 'holds' } });
});
