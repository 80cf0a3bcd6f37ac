import { expect, test } from 'vitest';
import { recordedEvidence } from '../../support/recordings.ts';
import { foundInProject } from '../stage.ts';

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
