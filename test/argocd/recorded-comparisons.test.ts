import { describe, expect, it } from 'vitest';
import { compare } from '../../src/argocd/compare/compare.ts';
import { reproduces } from '../../src/argocd/compare/reproduce.ts';
import { schemaFor } from '../../src/kube/schema.ts';
import { equal } from '../../src/util/json.ts';
import { recordedCases, recordedEvidence, recordedLines } from '../support/recordings.ts';
import { inputOfLine, jq, verdictOf } from './support.ts';

const lines = recordedLines('comparisons.jsonl');
const titleOf = (line) => `${line.case}: ${line.trial}`;
const missesWith = (change, among = lines) =>
  among.filter((line) => compare({ ...inputOfLine(line), ...change(line) }).verdict !== verdictOf(line));

describe('the recorded comparisons of a real Argo CD', () => {
  it('all get its verdict', () => {
    expect(lines.length).toBe(569);
    expect(missesWith(() => ({})).map(titleOf)).toEqual([]);
  });

  it('get its verdict in the variations too', () => {
    const variations = recordedLines('variation-comparisons.jsonl');
    expect(variations.length).toBe(881);
    expect(missesWith(() => ({}), variations).map(titleOf)).toEqual([]);
  });

  it('get its very two sides, but where it leaks a patch directive into them', () => {
    const inexact = lines.filter((line) => {
      const { normalizedLive, predictedLive } = compare(inputOfLine(line));
      return !equal([normalizedLive, predictedLive], [line.normalizedLive, line.predictedLive]);
    });
    expect(inexact.map(titleOf)).toEqual(
      lines.filter((line) => JSON.stringify(line.predictedLive).includes('$retainKeys')).map(titleOf),
    );
  });

  it('get its verdict without the cluster, from the bundled schemas and managedFields', () => {
    expect(missesWith(({ target, live }) => ({ schema: schemaFor(target ?? live) })).map(titleOf)).toEqual([
      // Only its schema tells that a custom resource has an unknown field, which disables manager rules.
      'misspelt-field: manager argocd-controller',
    ]);
  });

  it('get its verdict from a modelled dry run, where admission changes nothing', () => {
    const mutated = recordedCases().filter(({ findings }) =>
      JSON.stringify(findings).match(/"(webhook|admission-policy)"/),
    );
    const misses = missesWith(() => ({ dryRun: undefined })).filter(
      (line) => !mutated.some(({ id }) => id === line.case),
    );
    expect(misses.map(titleOf)).toEqual([]);
  });
});

describe.each(['admin', 'argocd'])('with %s access', (access) => {
  it('the model reproduces the verdict on every resource that Argo CD could compare', () => {
    const failures = recordedCases().flatMap(({ id }) => {
      const evidence = recordedEvidence(id, access);
      return evidence.app.resources
        .filter(({ status }) => status !== 'Unknown')
        .flatMap((resource) => {
          const result = reproduces(evidence, resource, { jq });
          return result.ok ? [] : [`${id}: ${result.reason}`];
        });
    });
    expect(failures).toEqual([]);
  });
});
