import { expect, test } from 'vitest';
import { app, found } from '../stage.ts';

const CHECK = 'excluded-resource';

const warned = (type) =>
  found(
    CHECK,
    app({ status: { conditions: [{ type, message: 'Resource /Endpoints db is excluded in the settings' }] } }),
  );

test("passes on Argo CD's warning", async () => {
  expect(await warned('ExcludedResourceWarning')).toMatchObject([
    { headline: 'Resource /Endpoints db is excluded in the settings.' },
  ]);
});

test('passes other warnings', async () => {
  expect(await warned('RepeatedResourceWarning')).toEqual([]);
});

test('says to label a manifest that a selector leaves out', async () => {
  const message = 'Resource /ConfigMap a does not match the resource selector "team=a" in the settings and is excluded';
  const conditions = [{ type: 'ExcludedResourceWarning', message }];
  expect(await found(CHECK, app({ status: { conditions } }))).toMatchObject([
    { change: { text: expect.stringMatching(/^Label the manifest/) } },
  ]);
});
