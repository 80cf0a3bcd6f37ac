import { expect, test } from 'vitest';
import { changedFinding, firstFinding, fixOfKind, recommended } from '../support/diagnosing.ts';

test('names the only webhook that matches', async () => {
  expect((await firstFinding('image-mirror')).writer).toMatchObject({
    name: 'mirror.example.com',
    confidence: 'likely',
  });
});

test('lists all candidates where nothing tells them apart', async () => {
  const { writer } = await firstFinding('toleration-added');
  expect(writer).toMatchObject({ name: null, confidence: 'possible' });
  expect(writer.candidates).toHaveLength(3);
});

test('goes by a marker only if it speaks of the field', async () => {
  expect((await firstFinding('image-digest')).writer).toMatchObject({
    name: 'mutate.kyverno.svc-fail',
    product: 'Kyverno',
  });
  expect((await firstFinding('innocent-marker')).writer).toMatchObject({ name: null, confidence: 'possible' });
});

test('is not sure of the only webhook while policies could not be read', async () => {
  const finding = await changedFinding('annotation-with-slash', (_, { cluster }) => {
    cluster.gaps = [{ topic: 'policies', message: 'Could not list admission policies.' }];
  });
  expect(finding.writer.confidence).toBe('possible');
});

test('is not sure of a webhook where the API server could have dropped the field', async () => {
  expect((await firstFinding('webhook-removes')).writer.confidence).toBe('possible');
});

test('keeps a release that git has not deployed yet, with or without a dry run', async () => {
  for (const access of ['admin', 'argocd']) {
    expect(recommended(await firstFinding('mirror-and-release', access)).edits[0].value).toBe(
      'mirror.example.com/acme/api:2.5.0',
    );
  }
});

test('recommends neither pinning a digest nor ignoring an image', async () => {
  const finding = await firstFinding('image-digest');
  expect(fixOfKind(finding, 'git').drawback).toMatch(/digest wins over the tag/);
  expect(fixOfKind(finding, 'ignore').drawback).toMatch(/hides every later release/);
  expect(recommended(finding).change.addCompareOptions).toEqual(['ServerSideDiff=true']);
});

test("never offers to put a Secret's value into git", async () => {
  expect(fixOfKind(await firstFinding('secret-resolved'), 'git')).toBeUndefined();
});

test('sees that server-side diff cannot cure a value that is new each time', async () => {
  expect(fixOfKind(await firstFinding('timestamp-loop'), 'argocd').check.verdict).toBe('fails');
});

test('folds the generation under a change that IncludeMutationWebhook shows, and fails a rule that leaves it', async () => {
  const finding = await firstFinding('generation-leak');
  expect(finding.consequences.map(({ path }) => path)).toEqual([['metadata', 'generation']]);
  expect(fixOfKind(finding, 'ignore').check.verdict).toBe('fails');
  expect(recommended(finding).change).toEqual({ removeCompareOptions: ['IncludeMutationWebhook=true'] });
});

test('does not credit one webhook with a value of which only the start is in its domain', async () => {
  expect((await firstFinding('two-webhooks-one-image')).writer).toMatchObject({ name: null, confidence: 'possible' });
});

test('suspects a webhook that has gone, not the API server, of a rewritten image', async () => {
  const finding = await changedFinding('image-mirror', (_, { app, cluster }) => {
    app.dryRuns = [];
    cluster.webhooks = [];
  });
  expect(finding.writer).toMatchObject({ type: 'webhook', name: null, confidence: 'possible' });
});

test('does not call a policy a webhook where both match', async () => {
  expect((await firstFinding('policy-beside-webhook')).headline).toMatch(/^A webhook or policy rewrites /);
});
