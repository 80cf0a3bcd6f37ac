import { expect, test } from 'vitest';
import { firstFinding, recommended } from '../support/diagnosing.ts';

test('removes the parent that would be left empty', async () => {
  expect(recommended(await firstFinding('app-of-apps')).edits).toMatchObject([
    { op: 'remove', path: ['spec', 'source', 'directory'] },
  ]);
});

test.each([
  ['preserve-unknown-fields', 'api-server', null],
  ['empty-list', 'webhook', 'mcluster.cnpg.io'],
  ['empty-in-custom-resource-map', 'controller', null],
])('knows who drops it in %s', async (id, type, name) => {
  expect(await firstFinding(id)).toMatchObject({ cause: 'empty-value', writer: { type, name } });
});

test('does not claim a value that is not empty', async () => {
  expect((await firstFinding('webhook-removes')).cause).toBe('admission-mutation');
});
