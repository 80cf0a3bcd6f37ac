import { expect, test } from 'vitest';
import { app, deployment, found, object, resource } from '../stage.ts';

const foundIn = (target, spec?) => found('miscased-field', app({ spec, resources: [resource(target)] }));
const secret = (content) => object('v1', 'Secret', 'db', content);

test.each([
  [secret({ stringdata: { a: 'b' } }), 'stringData'],
  [deployment([{ name: 'api', imagepullpolicy: 'Never' }]), 'imagePullPolicy'],
])('names the field that was meant', async (target, meant) => {
  expect(await foundIn(target)).toMatchObject([{ change: { text: `Spell it ${meant}.` } }]);
});

test('passes what is right, and what Argo CD shows by itself', async () => {
  expect(await foundIn(secret({ stringData: { Type: 'b' } }))).toEqual([]);
  expect(await foundIn(secret({ stringdata: {}, other: 1 }))).toEqual([]);
  expect(await foundIn(secret({ stringdata: {} }), { syncPolicy: { syncOptions: ['ServerSideApply=true'] } })).toEqual(
    [],
  );
});
