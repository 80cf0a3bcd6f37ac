import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import {
  behaviourOf,
  CHANGES,
  differencesFromNewest,
  fieldsNewerThan,
  helmMajorOf,
  versionCaveat,
} from '../../src/argocd/releases.ts';
import { BUILT_IN_SCHEMAS } from '../../src/kube/schema.ts';

it.each([
  ['v3.2.20', false],
  ['v3.3.12', false],
  ['v3.3.13+abc', true],
  ['v3.4.4', false],
  ['v3.4.5', true],
  ['v3.5.0', true],
  [undefined, true],
])('a change that went into two branches is in %s: %s', (version, expected) => {
  expect(behaviourOf(version).restoresUnignored).toBe(expected);
});

it('a change that was taken back is only in the releases between', () => {
  const versions = ['v2.14.9', 'v2.14.10', 'v3.0.0', 'v3.2.12', 'v3.3.0', 'v4.0.0'];
  expect(versions.filter((each) => behaviourOf(each).healCountRestarts)).toEqual(['v2.14.10', 'v3.0.0', 'v3.2.12']);
});

it('assumes nothing of 3.6 where the version is not known', () => {
  expect(behaviourOf('latest')).toEqual(behaviourOf('v3.5.1'));
  expect(behaviourOf('v3.6.0-rc1').annotationRules).toBe(true);
});

it('knows the Helm of each release', () => {
  expect(['v2.10.0', 'v3.4.7', 'v3.5.0', undefined].map(helmMajorOf)).toEqual([3, 3, 4, undefined]);
});

it.each([
  ['v2.10.0', undefined],
  ['v3.6.9', undefined],
  ['v3.7.0+abc', 'Argo CD 3.7.0 is newer than whydrift knows, so it assumes 3.6.7.'],
  ['v2.9.22', 'Argo CD 2.9.22 is older than whydrift knows, so it assumes 2.10.'],
  ['latest', "Argo CD's version is not known, so whydrift assumes 3.5.1."],
])('says what it assumes about %s', (version, caveat) => {
  expect(versionCaveat(version)).toBe(caveat);
});

it("tells where a release differs from the newest, by the next release of the user's own branch", () => {
  const whens = (version) => differencesFromNewest(version).map(({ when }) => when);
  expect(whens('v3.6.9')).toEqual([]);
  expect(whens('v3.6.1')).toEqual(['needs 3.6.4']);
  expect([...new Set(whens('v3.4.4'))]).toEqual([
    'until 3.6',
    'needs 3.4.5',
    'needs 3.4.6',
    'needs 3.5',
    'needs 3.6',
    'needs 3.6.4',
  ]);
  expect(whens('v3.2.0')).toContain('until 3.3');
});

it('has every row in the manual', () => {
  const page = readFileSync(new URL('../../docs/versions.md', import.meta.url), 'utf8').replaceAll('`', '');
  for (const { since, until, says } of Object.values(CHANGES))
    expect(page).toContain(`| ${since.join(', ')}${until ? `, until ${until}` : ''} | ${says} |`);
});

it('never loses a behaviour or a field in a later patch of one branch', () => {
  const branch = fc.constantFrom(
    '2.10',
    '2.11',
    '2.12',
    '2.13',
    '2.14',
    '3.0',
    '3.1',
    '3.2',
    '3.3',
    '3.4',
    '3.5',
    '3.6',
  );
  fc.assert(
    fc.property(branch, fc.nat(25), fc.nat(25), (name, patch, more) => {
      const [earlier, later] = [`v${name}.${patch}`, `v${name}.${patch + more}+build`];
      const had = Object.fromEntries(Object.entries(behaviourOf(earlier)).filter(([, has]) => has));
      expect(behaviourOf(later)).toMatchObject(had);
      expect([...fieldsNewerThan(earlier)]).toEqual(expect.arrayContaining([...fieldsNewerThan(later)]));
    }),
  );
});

it('lists only fields that Kubernetes has', () => {
  const isKnown = ([type, field]) =>
    Object.entries(BUILT_IN_SCHEMAS.definitions).some(
      ([name, node]) => name.endsWith(`.${type}`) && node.fields?.[field],
    );
  // The bundled schemas are of Kubernetes 1.34, and a cluster's own bring the rest.
  expect([...fieldsNewerThan('v2.10.0')].filter((each) => !isKnown(each.split('.')))).toEqual([
    'PodSpec.schedulingGroup',
    ...fieldsNewerThan('v3.5.1'),
  ]);
});
