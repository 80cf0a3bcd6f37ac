// Manifests that validation refuses, and near misses that it takes. The API server's own verdict is the last of each row.
import { configMap, gadget, gadgetDefinition, object, workload } from './support.ts';

export const GROUP = 'limits.example.com';

const text = (limits) => ({ type: 'string', ...limits });

export const LIMITS = {
  colour: text({ enum: ['red', 'green'] }),
  weight: { type: 'number', minimum: 0, exclusiveMinimum: true, maximum: 10 },
  code: text({ minLength: 2, maxLength: 3 }),
  tags: { type: 'array', maxItems: 1, items: text({ enum: ['a', 'b'] }) },
  port: { 'x-kubernetes-int-or-string': true, pattern: '^\\d+%$' },
  anyCase: text({ pattern: '(?i)^abc\\z' }),
  posix: text({ pattern: '^[[:alpha:]]+$' }),
  letters: text({ pattern: '^\\pL+$' }),
  solid: text({ pattern: '^\\S+$' }),
  inside: text({ pattern: 'b' }),
  nested: text({ pattern: '^([a-z]+)*$' }),
  password: text({ maxLength: 8, pattern: '^[a-z]+$' }),
  link: { type: 'object', required: ['to'], properties: { to: text({ nullable: true }) } },
};

export const DEFINITION = gadgetDefinition(LIMITS, GROUP);
export const part = (fields) => gadget({ name: 'a', size: 1, ...fields }, GROUP);

const named = (manifest, name) => ({ ...manifest, metadata: { name } });
const labelled = (labels) => ({ ...configMap('a'), metadata: { name: 'a', labels } });
const service = (spec?) => object('v1', 'Service', 'api', { spec: { ports: [{ port: 80 }], ...spec } });
const pod = { spec: { restartPolicy: 'Never', containers: [{ name: 'a', image: 'a:1' }] } };
const cronJob = object('batch/v1', 'CronJob', 'a', {
  spec: { schedule: '* * * * *', jobTemplate: { spec: { template: pod } } },
});

const PARTS = [
  [{ colour: 'red', weight: 10, code: '😀😀😀', tags: ['a'], port: 80 }, true],
  [{ anyCase: 'ABC', posix: 'abc', letters: 'é', solid: 'a\u00a0b', inside: 'abc' }, true],
  [{ password: 'planted', link: { to: null }, colour: null }, true],
  ...[
    { colour: 'Red' },
    { colour: '' },
    { weight: 0 },
    { weight: 10.5 },
    { code: 'a' },
    { code: 'abcd' },
    { tags: ['a', 'b'] },
    { tags: ['c'] },
    { port: '80' },
    { anyCase: 'abcz' },
    { posix: ':]' },
    { nested: `${'a'.repeat(60)}!` },
    { link: {} },
  ].map((fields) => [fields, false]),
];

export const MANIFESTS = [
  ...PARTS.map(([fields, isTaken]) => [JSON.stringify(fields), part(fields), isTaken]),
  ['a custom resource in capitals', named(part({}), 'One'), false],
  ['an underscore in a name', configMap('a_b'), false],
  ['dots in a name', configMap('1.b-c'), true],
  ['a dot in the name of a Service', named(service(), 'a.b'), false],
  ['a colon in the name of a Role', object('rbac.authorization.k8s.io/v1', 'Role', 'system:Reader'), true],
  ['a CronJob of 52 letters', named(cronJob, 'a'.repeat(52)), true],
  ['a CronJob of 53 letters', named(cronJob, 'a'.repeat(53)), false],
  ['odd labels', labelled({ 'example.com/A_b': '', a: 'A'.repeat(63), b: 'v1.2_3-x' }), true],
  ['a plus in a label', labelled({ chart: 'api-1.0+build' }), false],
  ['a long label', labelled({ a: 'a'.repeat(64) }), false],
  ['two slashes in a key', labelled({ 'a/b/c': 'a' }), false],
  ["a space in a Pod's label", workload({ label: 'a b' }), false],
  ['a Service of the type Nodeport', service({ type: 'Nodeport' }), false],
  ['a pull policy in lower case', workload({ container: { imagePullPolicy: 'always' } }), false],
  ['an empty pull policy', workload({ container: { imagePullPolicy: '' } }), true],
  ['a signal behind a feature gate', workload({ container: { lifecycle: { stopSignal: 'TERM' } } }), true],
];
