// Which sync options count where, by release.
import { expect, test } from 'vitest';
import { applyModeOf, isForced } from '../../src/argocd/compare/strategy.ts';
import { foreseenRefusal } from '../../src/argocd/foreseen-refusal.ts';
import { guardOf } from '../../src/argocd/guards.ts';
import { syncSafety } from '../../src/diagnose/status/safety.ts';
import { stopLoop } from '../../src/diagnose/status/stop-loop.ts';
import { planOf } from '../support/diagnosing.ts';
import { configMap, evidenceOf, synced } from '../support/objects.ts';
import { configWith } from './support.ts';

const annotated = (options) => configMap({}, 'settings', { 'argocd.argoproj.io/sync-options': options });
const on = (version, evidence) => ({ ...evidence, argocd: { ...evidence.argocd, version } });

test.each([
  ['v3.3.14', ['Prune=false'], '', undefined],
  ['v3.4.0', ['Prune=false'], '', 'false'],
  ['v3.4.0', ['Prune=false'], 'Prune=confirm', 'confirm'],
  ['v3.4.0', ['Prune=false'], 'Prune=true', undefined],
  ['v2.10.0', [], 'Prune=false', 'false'],
  ['v2.13.9', [], 'Prune=confirm', undefined],
  ['v2.14.0', [], 'Prune=confirm', 'confirm'],
])('on %s, the options %j of the app and "%s" of the object guard it as %s', (version, syncOptions, own, guard) => {
  const evidence = on(version, evidenceOf([], { spec: { syncPolicy: { syncOptions } } }));
  expect(guardOf('Prune', evidence, annotated(own))).toBe(guard);
  expect(guardOf('Delete', evidence, annotated(own))).toBeUndefined();
});

test("a sync is risky where the release passes over the app's Prune=false, and whydrift says why", async () => {
  const spec = { syncPolicy: { syncOptions: ['Prune=false'] } };
  const safetyOn = async (version) => {
    const evidence = on(version, evidenceOf([[null, synced(configMap({}))]], { spec }));
    return syncSafety(evidence, (await planOf(evidence)).findings);
  };
  expect((await safetyOn('v3.3.14')).risks.map(({ text }) => text)).toEqual([
    'A sync with pruning would delete ConfigMap shop/settings. Prune=false counts on an Application only from Argo CD 3.4.',
  ]);
  expect((await safetyOn('v3.4.0')).risks).toEqual([]);
});

test.each([
  ['v2.13.9', 'ServerSideApply=false', '', 'server-side'],
  ['v2.14.0', 'ServerSideApply=false', '', 'client-side'],
  ['v3.5.1', '', 'ServerSideApply=false', 'server-side'],
  ['v3.2.12', '', 'Replace=true', 'server-side'],
  ['v3.3.0', '', 'Replace=true', 'replace'],
])('on %s, with "%s" in git and "%s" on live, a server-side app applies by %s', (version, git, live, mode) => {
  const config = configWith({ version, syncOptions: ['ServerSideApply=true'] });
  expect(applyModeOf(config, { target: annotated(git), live: annotated(live) })).toBe(mode);
});

test.each([
  ['v2.11.0', 'Force=true', '', false],
  ['v2.11.1', 'Force=true', '', true],
  ['v3.2.12', '', 'Force=true', false],
  ['v3.3.0', '', 'Force=true', true],
  ['v3.5.1', '', '', false],
])('on %s, "%s" in git and "%s" on live force the object: %s', (version, git, live, forced) => {
  const config = configWith({ version, syncOptions: ['Force=true'] });
  expect(isForced(config, { target: annotated(git), live: annotated(live) })).toBe(forced);
});

test.each([
  ['v3.0.15', 'Force=true', undefined],
  ['v3.0.16', 'Force=true', 'force'],
  ['v3.5.1', 'Force=true', 'force'],
  ['v3.5.1', 'Force=true,Replace=true', undefined],
  ['v3.5.1', 'Force=true,ServerSideApply=false', undefined],
  ['v3.6.0', 'Force=true', undefined],
])('on %s, "%s" in a server-side app is refused as %s', (version, options, kind) => {
  const evidence = on(version, evidenceOf([], { spec: { syncPolicy: { syncOptions: ['ServerSideApply=true'] } } }));
  expect(foreseenRefusal(evidence, annotated(options))?.kind).toBe(kind);
});

test.each([
  ['v2.10.20', 'argocd app set shop --self-heal=false'],
  ['v2.11.0', 'argocd app set shop --self-heal=false --source-position 1'],
])('on %s, self-heal of an app with several sources is stopped by: %s', (version, command) => {
  const spec = { source: undefined, sources: [{ repoURL: 'a' }], syncPolicy: { automated: { selfHeal: true } } };
  expect(stopLoop(on(version, evidenceOf([], { spec }))).stop).toBe(command);
});
