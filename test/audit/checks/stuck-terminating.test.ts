import { expect, test } from 'vitest';
import { app, claim, found, minutesAgo, resource } from '../stage.ts';

const CHECK = 'stuck-terminating';

const deleted = (minutes) => ({ deletionTimestamp: minutesAgo(minutes), finalizers: ['kubernetes.io/pvc-protection'] });
const terminating = (minutes) => app({ resources: [resource(null, claim({ metadata: deleted(minutes) }))] });

test('names the finalizer that holds an object', async () => {
  const [{ headline }] = await found(CHECK, terminating(30));
  expect(headline).toBe(
    'PersistentVolumeClaim shop/data has been terminating for 30m, held by kubernetes.io/pvc-protection.',
  );
});

test('fires on the Application itself', async () => {
  expect(await found(CHECK, app({ metadata: deleted(30) }))).toMatchObject([{ resource: { kind: 'Application' } }]);
});

test('passes a deletion that has just begun', async () => {
  expect(await found(CHECK, terminating(1))).toEqual([]);
});
