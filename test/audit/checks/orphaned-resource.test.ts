import { expect, test } from 'vitest';
import { app, auditWith, found, object } from '../stage.ts';

const CHECK = 'orphaned-resource';

const project = (spec) => object('argoproj.io/v1alpha1', 'AppProject', 'default', { spec });

test('lists orphans in one finding', async () => {
  const orphans = ['a', 'b'].map((name) => ({ group: '', kind: 'Secret', namespace: 'shop', name }));
  expect(await found(CHECK, app({ orphans }))).toMatchObject([
    { headline: 'No app manages 2 objects in its namespace: Secret shop/a and Secret shop/b.' },
  ]);
});

test('passes only where Argo CD looked for them', async () => {
  expect(await auditWith(CHECK, app({ project: project({ orphanedResources: {} }) }))).toMatchObject({
    findings: [],
    notRun: [],
  });
  expect((await auditWith(CHECK, app({ project: project({}) }))).notRun).toHaveLength(1);
});
