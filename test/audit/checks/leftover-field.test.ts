import { expect, test } from 'vitest';
import { API, found, recordedWith, writtenBy } from '../stage.ts';

const CHECK = 'leftover-field';

const leftBy = (manager, path, value) =>
  found(CHECK, recordedWith('quantity-in-deployment', {}, writtenBy(manager, 'Deployment', path, value)));
const OLD = [[...API, 'env', { key: { name: 'OLD' } }], { name: 'OLD', value: '1' }];

test('fires on a variable that Helm set before', async () => {
  expect(await leftBy('helm', ...OLD)).toMatchObject([
    { severity: 'medium', headline: expect.stringContaining('env[name=OLD] from helm') },
  ]);
});

test("passes Helm's own marks, the defaults that it is credited with, and a controller's addition", async () => {
  expect(await leftBy('helm', ['metadata', 'annotations', 'meta.helm.sh/release-name'], 'api')).toEqual([]);
  expect(await leftBy('some-operator', ...OLD)).toEqual([]);
  const adopted = (each) => {
    const entries = each.live.metadata.managedFields.map((entry) =>
      entry.manager === 'argocd-controller' ? { ...entry, manager: 'helm' } : entry,
    );
    return { ...each, live: { ...each.live, metadata: { ...each.live.metadata, managedFields: entries } } };
  };
  for (const id of [
    'quantity-in-deployment',
    'volume-claim-templates',
    'ca-bundle-absent',
    'crd-defaults-client-side',
    'hpa-helm',
  ]) {
    expect((await found(CHECK, recordedWith(id, {}, adopted))).map(({ headline }) => headline)).toEqual([]);
  }
});
