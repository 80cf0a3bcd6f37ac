import { expect, test } from 'vitest';
import { foundInRbac } from '../stage.ts';

const CHECK = 'open-rbac';

test('fires on admin as the default role, and says when no login is needed', () => {
  const [finding] = foundInRbac(CHECK, { 'policy.default': 'role:admin' }, { 'users.anonymous.enabled': 'true' });
  expect(finding).toMatchObject({ severity: 'high', headline: expect.stringContaining('without logging in') });
});

test('follows inherited roles across keys, also round a circle', () => {
  const data = {
    'policy.default': 'role:all',
    'policy.csv': 'g, role:all, role:dev\r\ng, role:dev, role:all',
    'policy.teams.csv': 'p, role:dev, applications, sync, */*, allow',
  };
  expect(foundInRbac(CHECK, data)).toMatchObject([
    { severity: 'high', headline: expect.stringContaining('sync apps') },
  ]);
});

test.each([
  'g, platform, role:admin',
  '# p, role:readonly, applications, sync, */*, allow',
  'p, role:readonly, applications, sync, */*, allow\np, role:readonly, applications, *, */*, deny',
])('passes a read-only default with %s', (policy) => {
  expect(foundInRbac(CHECK, { 'policy.default': 'role:readonly', 'policy.csv': policy })).toEqual([]);
});
