// What validation refuses, foreseen without a dry run. test/cluster/validation.test.ts asks the API server the same.
import { expect, it } from 'vitest';
import { offline } from '../../src/sources/destination/destination.ts';
import { recordedSchemas } from '../support/recordings.ts';
import { DEFINITION, GROUP, LIMITS, MANIFESTS, part } from './invalid.ts';
import { answer, gadgetDefinition, object, shop, withOptions } from './support.ts';

const cluster = { name: 'prod', schemas: recordedSchemas, gaps: [] };
const unread = offline('No cluster was read.');
const destinations = {
  ...unread,
  of: async (...asked) => ({ ...(await unread.of(...asked)), read: async () => ({ cluster, live: [], gaps: [] }) }),
};

it.each(MANIFESTS)('judges %s as the API server does', async (_, manifest, isTaken) => {
  const { findings } = await answer(shop([DEFINITION, manifest]), undefined, { destinations });
  const refusals = findings.filter(({ cause }) => cause === 'sync-failed').map(({ headline }) => headline);
  expect(refusals).toEqual(isTaken ? [] : [expect.stringMatching(/(Invalid|Required) value/)]);
});

it('names each field and what it must be, and quotes no value', async () => {
  const { findings } = await answer(shop([DEFINITION, part({ colour: 'PLANTED', weight: 11 })]));
  expect(findings[0].headline).toMatch(/colour: .* must be "red" or "green", .*weight: .* must be at most 10\.$/);
  expect(findings[0].headline).not.toContain('PLANTED');
});

it('lets an update keep a value that a stricter CRD rules out, but not take a new one', async () => {
  const before = shop([gadgetDefinition({ ...LIMITS, colour: { type: 'string' } }, GROUP), part({ colour: 'blue' })]);
  const verdictOn = async (fields) => (await answer(before, shop([DEFINITION, part(fields)]))).verdict;
  expect([await verdictOn({ colour: 'blue' }), await verdictOn({ colour: 'pink' })]).toEqual(['passes', 'fails']);
});

it('warns of a field in the wrong case, which Argo CD calls Synced, and shows no secret', async () => {
  const secret = (key) => object('v1', 'Secret', 'db', { [key]: { url: 'PLANTED-value' } });
  const [miscased, serverSide, misspelt] = await Promise.all([
    answer(shop(secret('stringdata'))),
    answer(shop(secret('stringdata'), withOptions('ServerSideApply=true'))),
    answer(shop(secret('strngData'))),
  ]);
  expect(miscased).toMatchObject({ afterSync: 'Synced', risks: [{ change: { text: 'Spell it stringData.' } }] });
  expect([serverSide.verdict, misspelt.verdict]).toEqual(['fails', 'fails']);
  expect(JSON.stringify([miscased, serverSide, misspelt])).not.toContain('PLANTED');
});
