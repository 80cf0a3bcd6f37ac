import { expect, test } from 'vitest';
import { app, found, object, resource } from '../stage.ts';

const CHECK = 'unseen-failure';

function reporting(condition, more?) {
  const widget = object('example.com/v1', 'Widget', 'one', {
    metadata: { generation: 2 },
    status: { conditions: [condition] },
  });
  return found(CHECK, app({ resources: [resource(widget, widget, more)] }));
}

const NOT_READY = { type: 'Ready', status: 'False', message: 'no such bucket' };

test('fires on a failing condition of a kind with no health', async () => {
  expect(await reporting(NOT_READY)).toMatchObject([
    { headline: 'Widget shop/one reports Ready=False (no such bucket).' },
  ]);
});

test('passes a kind that has health, an old condition, and a bad thing that is false', async () => {
  expect(await reporting(NOT_READY, { health: { status: 'Degraded' } })).toEqual([]);
  expect(await reporting({ ...NOT_READY, observedGeneration: 1 })).toEqual([]);
  expect(await reporting({ type: 'Degraded', status: 'False' })).toEqual([]);
});
