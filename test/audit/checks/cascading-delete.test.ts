import { expect, test } from 'vitest';
import { app, claim, deployment, found, resource, withOptions } from '../stage.ts';

const CHECK = 'cascading-delete';

const deleting = (data, finalizers = ['resources-finalizer.argocd.argoproj.io/background']) =>
  found(CHECK, app({ metadata: { finalizers }, resources: [resource(deployment()), resource(data)] }));

test('fires on a claim that only Prune=false guards', async () => {
  expect(await deleting(claim(withOptions('Prune=false')))).toMatchObject([
    {
      severity: 'medium',
      headline: 'Deleting the Application deletes 2 resources, with PersistentVolumeClaim shop/data.',
    },
  ]);
});

test('only advises once the claim has Delete=false, and passes an app with no such finalizer', async () => {
  expect(await deleting(claim(withOptions('Delete=false')))).toMatchObject([{ severity: 'advice' }]);
  expect(await deleting(claim(), ['post-delete-finalizer.argocd.argoproj.io'])).toEqual([]);
});
