import { expect, test } from 'vitest';
import { changedPlan, firstFinding, fixOfKind, recommended, recordedPlan } from '../support/diagnosing.ts';

test('blames no webhook for a default, though some match', async () => {
  const { findings } = await recordedPlan('external-secret-defaults');
  expect(findings.map(({ writer }) => [writer.type, writer.confidence])).toEqual(
    Array(3).fill(['api-server', 'proven']),
  );
});

test('settles all the defaults of an object with one fix', async () => {
  const { findings } = await recordedPlan('crd-defaults');
  expect(recommended(findings[0]).settles).toEqual(findings.map(({ id }) => id));
});

test('is unsure without the schema', async () => {
  expect(await firstFinding('crd-defaults', 'argocd')).toMatchObject({
    cause: 'server-default',
    writer: { confidence: 'possible' },
  });
});

test("has a rule for all of a list's items, also where only the lack of webhooks shows a default", async () => {
  const { findings } = await changedPlan('external-secret-defaults', (_, evidence) => {
    Object.assign(evidence.cluster, { schemas: undefined, webhooks: [], policies: [] });
    evidence.app.dryRuns = [];
  });
  expect(findings[0].writer).toMatchObject({ type: 'api-server', confidence: 'likely' });
  expect(fixOfKind(findings[0], 'ignore').change.addRules[0].jqPathExpressions).toContain(
    '.spec.data[]? | .remoteRef.conversionStrategy | select(. == "Default")',
  );
});

test('spares the items that spell a default out, where a rule on them would freeze the list', async () => {
  const { findings } = await changedPlan('external-secret-defaults', ({ target, live }, { app }) => {
    const spelt = { ...live.spec.data[0], secretKey: 'spelt' };
    for (const { spec } of [target, live]) spec.data.push(structuredClone(spelt));
    app.dryRuns = [];
    app.application.spec.ignoreDifferences = [{ kind: 'Service', jsonPointers: ['/spec/clusterIP'] }];
    app.application.spec.syncPolicy.syncOptions.push('RespectIgnoreDifferences=true');
  });
  const { change, check } = fixOfKind(findings[0], 'ignore');
  expect([change.addRules[0].jqPathExpressions[0], check.freezes]).toEqual([
    '.spec.data[]? | select(.secretKey != "spelt") | .remoteRef.conversionStrategy | select(. == "Default")',
    [],
  ]);
});

test('counts defaults beside a real change as its consequences', async () => {
  const { findings } = await recordedPlan('crd-defaults-beside-a-change');
  expect(findings.map(({ cause, consequences }) => [cause, consequences.length])).toEqual([['pending-change', 4]]);
});

test("blames git's null, and not the other defaults that it brings to light", async () => {
  const { findings } = await recordedPlan('null-defaulted');
  expect(findings.map(({ headline }) => headline)).toEqual([
    'The API server defaults backendRefs[name=web].weight to 1, where git has null.',
  ]);
});
