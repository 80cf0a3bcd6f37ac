import { expect, test } from 'vitest';
import { recordedEvidence } from '../../support/recordings.ts';
import { foundInProject, object } from '../stage.ts';

const CHECK = 'open-project';

test('fires on the default project', () => {
  const { spec } = recordedEvidence('hpa').app.project;
  expect(foundInProject(CHECK, spec)).toMatchObject([
    { severity: 'medium', headline: 'The project allows any repository, any destination and any cluster resource.' },
  ]);
});

test('passes wildcards that are limited', () => {
  const spec = {
    sourceRepos: ['https://git.example.com/*'],
    destinations: [{ server: '*', namespace: 'shop-*' }],
    clusterResourceWhitelist: [{ group: '*', kind: 'Namespace' }],
  };
  expect(foundInProject(CHECK, spec)).toEqual([]);
});

test('counts what a global project adds, and says where to narrow it', () => {
  const global = object('argoproj.io/v1alpha1', 'AppProject', 'base', { spec: { sourceRepos: ['*'] } });
  expect(foundInProject(CHECK, { sourceRepos: ['https://git.example.com/shop'] }, [global])).toMatchObject([
    {
      headline: 'The project allows any repository.',
      change: { text: 'Narrow sourceRepos in the global project base, which adds to it.' },
    },
  ]);
});
