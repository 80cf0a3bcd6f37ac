import { expect, test } from 'vitest';
import { app, claim, found, object, resource, withOptions } from '../stage.ts';

const CHECK = 'replace-stateful';

const withSyncOptions = (syncOptions, ...objects) =>
  found(CHECK, app({ spec: { syncPolicy: { syncOptions } }, resources: objects.map((each) => resource(each)) }));

test('fires on a claim that is replaced, and is high once that is forced', async () => {
  expect(await withSyncOptions(['Replace=true'], claim())).toMatchObject([{ severity: 'medium' }]);
  expect(await withSyncOptions(['Replace=true'], claim(withOptions('Force=true')))).toMatchObject([
    { severity: 'high', headline: 'PersistentVolumeClaim shop/data is synced with Replace=true and Force=true.' },
  ]);
});

test('passes a Job, a Namespace, and Force=true where Argo CD does not read it', async () => {
  const job = object('batch/v1', 'Job', 'migrate', withOptions('Force=true,Replace=true'));
  expect(await withSyncOptions(['Replace=true'], job, object('v1', 'Namespace', 'shop'))).toEqual([]);
  expect(await withSyncOptions(['Force=true'], claim())).toEqual([]);
});

test('without the objects, says only that the whole app is replaced', async () => {
  const gaps = [{ topic: 'comparison', message: 'No comparison.' }];
  expect(await found(CHECK, app({ spec: { syncPolicy: { syncOptions: ['Replace=true'] } }, gaps }))).toMatchObject([
    { severity: 'low' },
  ]);
});
