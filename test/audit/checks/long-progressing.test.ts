import { expect, test } from 'vitest';
import { app, auditWith, claim, found, minutesAgo, resource } from '../stage.ts';

const CHECK = 'long-progressing';

const progressing = (lastTransitionTime) =>
  app({
    status: { health: { status: 'Progressing', lastTransitionTime } },
    resources: [resource(claim(), claim(), { health: { status: 'Progressing' } })],
  });

test('fires after half an hour, and names what it waits for', async () => {
  const [{ headline }] = await found(CHECK, progressing(minutesAgo(180)));
  expect(headline).toBe('The app has been Progressing for 3h, waiting for PersistentVolumeClaim data.');
});

test('passes a rollout that has just begun', async () => {
  expect(await found(CHECK, progressing(minutesAgo(5)))).toEqual([]);
});

test('is not run where Argo CD keeps no time', async () => {
  expect((await auditWith(CHECK, progressing(undefined))).notRun).toHaveLength(1);
});
