// What 3.6 adds. The expected results were read from its source.
import { describe, expect, test } from 'vitest';
import { configOf, withChange } from '../../src/argocd/compare/config.ts';
import { compareResource } from '../../src/argocd/compare/reproduce.ts';
import { strategyOf } from '../../src/argocd/compare/strategy.ts';
import { sync } from '../../src/argocd/compare/sync.ts';
import { BUILT_IN_SCHEMAS, placeOf } from '../../src/kube/schema.ts';
import { reviewRules } from '../../src/rules/review.ts';
import { changedPlan, jq, recommended } from '../support/diagnosing.ts';
import { deployment, evidenceOf, manifest, synced, writtenBy } from '../support/objects.ts';
import { configWith } from './support.ts';

const ANNOTATION = 'argocd.argoproj.io/ignore-differences';
const REPLICAS = 'jsonPointers:\n- /spec/replicas\n';

function scaled(version, annotation, { inGit = true } = {}) {
  const git = deployment({}, { replicas: 3 }, inGit ? { [ANNOTATION]: annotation } : {});
  const live = writtenBy('autoscaler', synced(git), ({ spec, metadata }) => {
    spec.replicas = 7;
    metadata.annotations[ANNOTATION] = annotation;
  });
  const evidence = evidenceOf([[git, live]]);
  return { ...evidence, argocd: { ...evidence.argocd, version } };
}
const verdictOf = (evidence, config) => compareResource(evidence, evidence.app.resources[0], { jq, config }).verdict;

describe('a rule in an annotation', () => {
  test.each([
    ['v3.6.0', REPLICAS, 'Synced', undefined],
    ['v3.5.1', REPLICAS, 'OutOfSync', 'only from 3.6'],
    ['v3.6.0', '/spec/replicas', 'OutOfSync', 'a list under jsonPointers'],
    ['v3.6.0', 'jqPathExpressions: [.spec.replicas]', 'OutOfSync', 'a list under jsonPointers'],
    ['v3.6.0', 'jsonPointers: [', 'OutOfSync', 'a list under jsonPointers'],
  ])('on %s, %j leaves the object %s', (version, annotation, verdict, problem) => {
    const evidence = scaled(version, annotation);
    expect(verdictOf(evidence)).toBe(verdict);
    expect(reviewRules(evidence, { jq }).problems).toMatchObject(
      problem ? [{ message: expect.stringContaining(problem) }] : [],
    );
  });

  test('counts only in git', () => {
    expect(verdictOf(scaled('v3.6.0', REPLICAS, { inGit: false }))).toBe('OutOfSync');
  });

  test('outlasts a change to argocd-cm', () => {
    const evidence = scaled('v3.6.0', REPLICAS);
    expect(verdictOf(evidence, withChange(configOf(evidence), { settings: { other: '' } }))).toBe('Synced');
  });

  test('is reviewed like any other', () => {
    expect(reviewRules(scaled('v3.6.0', REPLICAS), { jq }).rules).toMatchObject([
      { source: 'annotation', problems: [{ id: 'not-respected' }], entries: [{ removes: [{ git: 3, live: 7 }] }] },
    ]);
    const [{ corrected }] = reviewRules(scaled('v3.6.0', 'jsonPointers: [.spec.replicas]'), { jq }).rules;
    expect(corrected.jsonPointers).toEqual(['/spec/replicas']);
  });

  test.each([
    ['v3.5.1', []],
    [
      'v3.6.0',
      [
        {
          check: { verdict: 'holds', hides: ['spec.replicas'] },
          edits: [{ value: expect.stringContaining('- /spec/replicas') }],
        },
      ],
    ],
  ])('is proposed on %s as %j', async (version, expected) => {
    const [finding] = (await changedPlan('hpa', (_, { argocd }) => Object.assign(argocd, { version }))).findings;
    expect(finding.fixes.filter(({ kind, edits }) => kind === 'ignore' && edits)).toMatchObject(expected);
    expect(recommended(finding).kind).toBe('git');
  });
});

test.each([
  ['v3.5.1', { mergeKey: 'name' }, 'old'],
  ['v3.6.0', { mergeKey: 'name' }, 'new'],
  ['v3.6.0', { listType: 'map', listKeys: ['name'] }, 'old'],
])(
  "on %s, with %j on a custom list, a respected rule inside it sends git's other field as %s",
  (version, list, sent) => {
    const open = (fields) => ({ type: 'object', open: true, fields });
    const schema = placeOf(
      open({ spec: open({ servers: { type: 'array', items: open({}), ...list } }) }),
      BUILT_IN_SCHEMAS,
    );
    const widget = (image, port) =>
      manifest('example.com/v1', 'Widget', 'a', { spec: { servers: [{ name: 'a', image, port }] } });
    const rules = [{ group: '*', kind: '*', jqPathExpressions: ['.spec.servers[].port'] }];
    const config = configWith({ version, rules, syncOptions: ['RespectIgnoreDifferences=true'] });
    const result = sync({ target: widget('new', 1), live: widget('old', 2), config, schema, jq });
    expect(result.sent.spec.servers).toEqual([{ name: 'a', image: sent, port: 2 }]);
  },
);

test.each([
  ['v3.5.1', 'app', undefined, 'structured-merge'],
  ['v3.6.0', 'app', undefined, 'server-side'],
  ['v3.6.0', 'app', 'ServerSideDiff=false', 'two-way'],
  ['v3.5.1', 'object', undefined, 'structured-merge'],
  ['v3.6.0', 'object', undefined, 'two-way'],
])(
  'on %s, with server-side apply on the %s and the option %s, the diff is %s',
  (version, where, compareOptions, diff) => {
    const option = 'ServerSideApply=true';
    const git = deployment({}, {}, where === 'object' ? { 'argocd.argoproj.io/sync-options': option } : {});
    const config = configWith({ version, compareOptions, syncOptions: where === 'app' ? [option] : [] });
    expect(strategyOf(config, git, git)).toBe(diff);
  },
);

test.each([
  ['test("A"; "x")', false],
  ['test("A"; "gi")', true],
  ['sub("a"; "x") == "x"', true],
  ['gsub("a"; "b"; "n") == "b"', false],
])('gojq runs %s: %s', (call, runs) => {
  expect(jq.paths(`.items[] | select(${call})`, { items: ['a'] }).ok).toBe(runs);
});
