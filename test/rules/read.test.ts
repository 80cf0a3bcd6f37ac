import { describe, expect, it } from 'vitest';
import { toYaml } from '../../src/object/yaml.ts';
import { readRules } from '../../src/rules/read.ts';

const rule = { group: 'apps', kind: 'Deployment', jsonPointers: ['/spec/replicas'] };
const spec = { destination: {}, ignoreDifferences: [rule], syncPolicy: { syncOptions: ['Prune=false'] } };
const application = (name, own = spec) => ({
  apiVersion: 'argoproj.io/v1alpha1',
  kind: 'Application',
  metadata: { name },
  spec: own,
});
const read = (...documents) => readRules(documents.map(toYaml).join('---\n'), 'rules.yaml', 'shop');

describe('readRules', () => {
  it.each([
    ['a rule', [rule], false],
    ['a list', [[rule]], false],
    ['ignoreDifferences', [{ ignoreDifferences: [rule] }], true],
    ['a merge patch', [{ spec: { ignoreDifferences: [rule] } }], true],
    ['an Application', [application('any')], true],
    ['an ApplicationSet', [{ kind: 'ApplicationSet', metadata: {}, spec: { template: { spec } } }], true],
    ['the right Application of several', [application('other', {}), application('shop')], true],
    ['a List', [{ kind: 'List', items: [{ kind: 'Service', metadata: {} }, application('shop')] }], true],
  ])('reads %s', (_, documents, replaces) => {
    expect(read(...documents)).toMatchObject({ rules: [rule], replaces, warnings: [] });
  });

  it('takes options from a whole Application, and leaves them alone for a patch', () => {
    expect(read(application('shop'))).toMatchObject({ syncOptions: ['Prune=false'], compareOptions: [] });
    expect(read({ spec: { ignoreDifferences: [] } }).syncOptions).toBeUndefined();
  });

  it.each([
    ['argocd-cm', (data) => ({ kind: 'ConfigMap', metadata: {}, data })],
    ['Helm values', (cm) => ({ configs: { cm } })],
    ['bare keys', (data) => data],
  ])('reads only the comparison keys of %s', (_, wrap) => {
    const settings = { 'resource.customizations.ignoreDifferences.all': 'jsonPointers: [/a]' };
    expect(read(wrap({ ...settings, 'oidc.config': 'private' }))).toEqual({
      rules: [],
      replaces: false,
      settings,
      warnings: [],
    });
  });

  it.each([
    ['```yaml\nkind: A\n```', '```'],
    ['- kind: A\n\tname: b', 'tabs'],
    ['- kind:\u00a0A\n  name: b', 'no-break space'],
  ])('names what pasting left in %j', (text, mark) => {
    expect(() => readRules(text, 'rules.yaml')).toThrow(
      expect.objectContaining({ next: expect.stringContaining(mark) }),
    );
  });

  it('warns of a misspelt key and of a template', () => {
    const { rules, warnings } = read({ kind: 'Service', name: '{{app}}', jsonPointer: ['/a'] });
    expect(rules).toEqual([{ kind: 'Service' }]);
    expect(warnings).toEqual([
      expect.stringContaining('It may mean jsonPointers'),
      expect.stringContaining('any name'),
    ]);
  });

  it.each([
    ['- kind: A\n  name: b\n jsonPointers: []\n', /line 3/],
    ['', /holds no ignore rules/],
    ['kind: Deployment\nmetadata: {name: a}', /holds no ignore rules/],
    ['- /spec/replicas', /Rule 1 .* is not a map/],
    ['- kind: A\n- jsonPointers: [/a]', /Rule 2 .* has no kind/],
    ['kind: A\njsonPointers: /a', /jsonPointers must be a list of strings/],
    ['ignoreDifferences: {kind: A}', /must be a list/],
    [`kind: A\njsonPointers: [${'/a,'.repeat(1001)}]`, /limit of 1000/],
    [[application('a'), application('b')].map(toYaml).join('---\n'), /2 Applications \(a and b\)/],
  ])('refuses bad input %#', (text, message) => {
    expect(() => readRules(text, 'rules.yaml', 'shop')).toThrow(message);
  });
});
