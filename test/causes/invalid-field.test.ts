import { expect, test } from 'vitest';
import {
  changedFinding,
  firstFinding,
  fixOfKind,
  recommended,
  recordedPlan,
  replaceIn,
} from '../support/diagnosing.ts';

test('moves a misplaced field, and counts the quantities beside it as consequences', async () => {
  const { findings } = await recordedPlan('unknown-field');
  expect(findings).toHaveLength(1);
  expect(findings[0].consequences.map(({ git }) => git)).toEqual(['1000m', '1024Mi']);
  expect(recommended(findings[0]).title).toBe('Move fsGroup to spec.template.spec.securityContext in git');
  expect(fixOfKind(findings[0], 'ignore').check.verdict).toBe('fails');
});

test('corrects a misspelt field', async () => {
  expect(recommended(await firstFinding('misspelt-field')).title).toBe('Rename intervall to interval in git');
});

test('removes a field that resembles none', async () => {
  const finding = await changedFinding('misspelt-field', (resource) => replaceIn(resource, 'intervall', 'colour'));
  expect(recommended(finding).title).toBe('Remove colour from git');
});

test('does not claim it without the schema', async () => {
  expect((await firstFinding('misspelt-field', 'argocd')).cause).toBe('unknown');
});

test('keeps the last of the items that repeat a merge key', async () => {
  expect(recommended(await firstFinding('repeated-env-changed')).edits[0].value).toEqual([
    { name: 'LOG_LEVEL', value: 'error' },
    { name: 'MODE', value: 'a' },
  ]);
});

test.each([
  ['status-in-git', ['status']],
  ['service-account-alias', ['spec', 'template', 'spec', 'serviceAccount']],
  ['gated-field-alone', ['spec', 'template', 'spec', 'hostnameOverride']],
])('removes what the server will not store in %s', async (id, path) => {
  expect(recommended(await firstFinding(id)).edits).toMatchObject([{ op: 'remove', path }]);
});

test('moves a field into the inner spec that has it', async () => {
  const { findings } = await recordedPlan('cronjob-misplaced');
  const finding = findings.find(({ pointer }) => pointer === '/spec/backoffLimit');
  expect(recommended(finding)).toMatchObject({
    title: 'Move backoffLimit to spec.jobTemplate.spec in git',
    check: { verdict: 'holds' },
  });
});
