import { expect, test } from 'vitest';
import { app, automated, deployment, found, object, resource } from '../stage.ts';

const CHECK = 'no-validation-hook';

const withHook = (phase) =>
  app({
    spec: automated(),
    resources: [resource(deployment())],
    hooks: [object('batch/v1', 'Job', 'hook', { metadata: { annotations: { 'argocd.argoproj.io/hook': phase } } })],
  });

test('advises where no hook can fail a sync', async () => {
  expect(await found(CHECK, withHook('SyncFail'))).toMatchObject([{ severity: 'advice' }]);
});

test('passes an app with a PostSync hook', async () => {
  expect(await found(CHECK, withHook('PostSync'))).toEqual([]);
});
