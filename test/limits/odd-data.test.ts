// Keys such as __proto__ are ordinary keys, and large integers keep their digits, from input to every kind of output.
import { writeFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { whydrift } from '../cli/running.ts';
import { scratchFolder } from '../support/sources.ts';

// The two are the same number as doubles.
const [IN_GIT, LIVE] = ['9007199254740992', '9007199254740993'];

const widget = (count, word, metadata = '') => `apiVersion: example.com/v1
kind: Widget
metadata:
  name: odd
  namespace: shop${metadata}
spec:
  count: ${count}
  __proto__: {constructor: ${word}}
`;

const EDITED = `
  annotations:
    kubectl.kubernetes.io/last-applied-configuration: '{"spec":{"count":${IN_GIT},"__proto__":{"constructor":"declared"}}}'
  managedFields:
    - manager: kubectl-edit
      operation: Update
      fieldsV1: {'f:spec': {'f:count': {}, 'f:__proto__': {'f:constructor': {}}}}`;

function folder() {
  const cwd = scratchFolder();
  writeFileSync(`${cwd}/desired.yaml`, widget(IN_GIT, 'declared'));
  writeFileSync(`${cwd}/live.yaml`, widget(LIVE, 'edited', EDITED));
  return cwd;
}

const FILES = '--live live.yaml --desired desired.yaml';

it.each([
  ['diagnose', [IN_GIT, LIVE, 'spec.__proto__.constructor', 'kubectl-edit']],
  ['export --writer kubectl-edit -o manifest', [`count: ${LIVE}`, '__proto__:', 'constructor: edited']],
  ['export --writer kubectl-edit --fix ignore', ['/spec/count', '/spec/__proto__']],
])('%s shows them', async (line, parts) => {
  const { stdout, stderr } = await whydrift(`${line} ${FILES}`, { cwd: folder() });
  for (const part of parts) expect(stdout + stderr).toContain(part);
});

it('a snapshot and JSON keep them', async () => {
  const cwd = folder();
  await whydrift(`capture --file odd.json ${FILES}`, { cwd });
  const { stdout } = await whydrift('diagnose --snapshot odd.json -o json', { cwd });
  for (const part of [`: ${IN_GIT}`, `: ${LIVE}`, '"/spec/__proto__/constructor"']) expect(stdout).toContain(part);
});
