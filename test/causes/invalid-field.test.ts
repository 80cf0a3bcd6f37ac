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
