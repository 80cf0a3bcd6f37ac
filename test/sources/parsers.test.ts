import { writeFileSync } from 'node:fs';
import { delimiter } from 'node:path';
import fc from 'fast-check';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { parseLabelSelector } from '../../src/kube/label-selector.ts';
import { parseArgoOpts } from '../../src/sources/argocd/opts.ts';
import { settingsFromApi } from '../../src/sources/argocd/settings.ts';
import { proxyFor } from '../../src/sources/http/proxy.ts';
import { refuseWrites } from '../../src/sources/kubernetes/guard.ts';
import { readKubeconfig } from '../../src/sources/kubernetes/kubeconfig.ts';
import { appMatcher } from '../../src/sources/select.ts';
import { shellWord } from '../../src/util/escape.ts';
import { failsOnlyClearly } from '../support/arbitraries.ts';
import { kubeconfigFor } from '../support/loopback.ts';
import { scratchFolder } from '../support/sources.ts';

describe('ARGOCD_OPTS', () => {
  it('takes each form of flag, and passes over those of no concern', () => {
    const text = `--insecure --loglevel debug --server=a:1 --plaintext=false --header "A: $b" --header 'C: *'`;
    expect(parseArgoOpts(text)).toEqual({ insecure: true, server: 'a:1', plaintext: false, header: ['A: $b', 'C: *'] });
  });

  it('takes the signs of a shell for text, as argocd does', () => {
    expect(parseArgoOpts('--header Cookie:a=(1);b=#2&c|d')).toEqual({ header: ['Cookie:a=(1);b=#2&c|d'] });
  });

  it('gives back any quoted value', () => {
    fc.assert(fc.property(fc.string(), (value) => parseArgoOpts(`--config=${shellWord(value)}`).config === value));
  });

  it('fails only with a clear error', () => {
    failsOnlyClearly(parseArgoOpts, [
      '--',
      'server',
      'header',
      '__proto__',
      ' ',
      '=',
      '"',
      "'",
      '\\',
      '${',
      '#',
      '|',
      '*',
    ]);
    expect(() => parseArgoOpts('--auth-token')).toThrow('--auth-token needs a value');
  });
});

describe('filters', () => {
  it.each([
    ['team=shop', true],
    ['team == shop, tier', true],
    ['team!=shop', false],
    ['absent!=x', true],
    ['!tier', false],
    ['constructor', false],
    ['team in (web, shop),tier notin (db)', true],
  ])('reads the selector %s', (selector, matches) => {
    expect(parseLabelSelector(selector)({ team: 'shop', tier: 'api' })).toBe(matches);
  });

  it('refuses a selector only with a clear error', () => failsOnlyClearly(parseLabelSelector, [...'a=!,() ', ' in ']));

  it('knows both names of the local cluster, and the namespaces that resources are in', () => {
    const app = {
      metadata: { name: 'a', namespace: 'argocd' },
      spec: { destination: { server: 'https://kubernetes.default.svc' } },
      status: { resources: [{ namespace: 'shop' }] },
    };
    const filters = [
      { cluster: 'in-cluster' },
      { namespace: 'shop' },
      { cluster: 'prod' },
      { project: ['web'] },
      { appNamespace: 'x' },
    ];
    expect(filters.map((filter) => appMatcher(filter)(app))).toEqual([true, true, false, false, false]);
  });
});

it('merges kubeconfig files as kubectl does: the first to name something wins, and a missing file is passed over', () => {
  const folder = scratchFolder();
  writeFileSync(`${folder}/a`, kubeconfigFor([{ name: 'one', server: 'https://first' }]));
  writeFileSync(`${folder}/b`, kubeconfigFor(['two', 'one'].map((name) => ({ name, server: 'https://second' }))));
  const KUBECONFIG = ['none', 'a', 'b'].map((file) => `${folder}/${file}`).join(delimiter);
  expect(readKubeconfig(undefined, { KUBECONFIG })).toMatchObject({
    current: 'one',
    contexts: [{ server: 'https://first' }, { name: 'two' }],
  });
});

it('takes an unset tracking method for labels in 2.x, and for annotations in 3.x', () => {
  expect(['v2.10.1', 'v3.0.0'].map((version) => settingsFromApi({}, version).trackingMethod)).toEqual([
    'label',
    'annotation',
  ]);
});

it('keeps loopback, and the names and ranges in NO_PROXY, from the proxy', () => {
  vi.stubEnv('https_proxy', 'proxy.test:3128').stubEnv('no_proxy', '.inside.test,10.0.0.0/8,corp.test,side.test');
  onTestFinished(() => vi.unstubAllEnvs());
  const hosts = ['127.0.0.1', 'localhost', '[::1]', 'a.inside.test', 'cd.corp.test', '10.1.2.3', 'outside.test'];
  expect(hosts.flatMap((host) => proxyFor(new URL(`https://${host}`)) ?? [])).toEqual(['http://proxy.test:3128']);
});

describe('the guard on Kubernetes requests', () => {
  const [object, service] = ['/apis/apps/v1/namespaces/a/deployments/b', '/api/v1/namespaces/a/services/b/proxy/x'];
  const review = '/apis/authorization.k8s.io/v1/selfsubjectaccessreviews';

  it.each([
    { path: object },
    { method: 'PATCH', path: object, query: { dryRun: 'All' } },
    { method: 'POST', path: review },
    { method: 'POST', path: service, body: { kind: 'AdmissionReview', request: { dryRun: true } } },
  ])('lets through %j', (request) => expect(() => refuseWrites(request)).not.toThrow());

  it.each([
    { method: 'PATCH', path: object },
    { method: 'DELETE', path: object, query: { dryRun: 'All' } },
    { method: 'POST', path: `${review}/../../../apps/v1/namespaces/a/deployments` },
    { method: 'PATCH', path: service, query: { dryRun: 'All' } },
    { method: 'POST', path: service, body: { kind: 'AdmissionReview', request: {} } },
    { path: '/api/v1/namespaces/a/pods/b/exec' },
  ])('refuses %j', (request) => expect(() => refuseWrites(request)).toThrow('could change the cluster'));
});
