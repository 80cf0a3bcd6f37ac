// Charts that the team does not own, from two renders to the advice and its export.
import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { renderApp } from '../../src/checkout/render.ts';
import { withCheckout } from '../../src/cli/run/checkouts.ts';
import { appSection } from '../../src/output/blocks/app.ts';
import { chooseFixes } from '../../src/output/export/choose.ts';
import { exportFixes } from '../../src/output/export/export.ts';
import { fixJson } from '../../src/output/json.ts';
import { renderText } from '../../src/output/render/text.ts';
import { PLAIN } from '../../src/output/terminal.ts';
import { forDiagnosis, MOST_RENDERS, renderingTwice } from '../../src/run/render-twice.ts';
import { planOf, recommended } from '../support/diagnosing.ts';
import { evidenceOf, manifest, synced, writtenBy } from '../support/objects.ts';
import { describeWith } from '../support/programs.ts';
import { checkout, REMOTE, scratch, writeFiles } from './checkouts.ts';

const CHART = { apiVersion: 'v2', name: 'shop', version: '1.0.0' };
const PULLED = { repoURL: 'https://charts.example.com', chart: 'shop', targetRevision: '1.0.0' };
const WITH_CERT_MANAGER = { name: 'test', apiVersions: ['v1', 'cert-manager.io/v1'], gaps: [] };

const object = (apiVersion, kind, name, body, metadata = '') =>
  `apiVersion: ${apiVersion}\nkind: ${kind}\nmetadata:\n  name: ${name}\n  namespace: shop\n${metadata}${body}\n`;

const workload = (container, pod = '', spec = '') =>
  object(
    'apps/v1',
    'Deployment',
    'api',
    `spec:
${spec}
  selector: {matchLabels: {app: api}}
  template:
    metadata:
      labels: {app: api}
      annotations: {checksum/secret: {{ include (print .Template.BasePath "/secret.yaml") . | sha256sum }} }
    spec:
      containers:
        - name: api
          image: api:1
${container}
${pod}`,
  );

/** `copied` puts the chart into the checkout, with these lines of Chart.yaml. `write` changes what is live. */
async function diagnosed(
  files,
  { copied = undefined, cluster = undefined, spec = {}, write = (live) => live, ahead = false, leftovers = [] } = {},
) {
  const chart = { 'Chart.yaml': { ...CHART, ...copied }, 'templates/secret.yaml': '', ...files };
  const source = copied ? { repoURL: REMOTE, path: 'shop' } : PULLED;
  const declared = {
    apiVersion: 'argoproj.io/v1alpha1',
    kind: 'Application',
    metadata: { name: 'shop', namespace: 'argocd' },
    spec: { project: 'default', source, destination: { namespace: 'shop' }, ...spec },
  };
  const inGit = copied ? Object.entries(chart).map(([file, text]) => [`shop/${file}`, text]) : [];
  const chartDir = copied ? undefined : writeFiles(scratch(), chart);
  const repo = await checkout({ 'app.yaml': declared, ...Object.fromEntries(inGit) }, { chartDir });
  const [first, second] = [await renderApp(repo.workspace, declared), await renderApp(repo.workspace, declared)];
  const pairs = second.map((target, at) => [target, write(synced(first[at], spec))]);
  const given = {
    ...evidenceOf([...pairs, ...leftovers.map((each) => [null, synced(each)])], {
      spec: declared.spec,
      ahead,
      status: { sourceType: 'Helm' },
    }),
    cluster,
  };
  const evidence = await renderingTwice({ gather: async () => given }, repo.workspace).gather(given.app.application);
  const plan = await planOf(evidence);
  const app = await withCheckout(plan, { listApps: async () => [declared] }, repo.workspace, true);
  const fixes = [...new Set(app.findings.map(recommended))];
  const exported = (kind) =>
    exportFixes(chooseFixes([plan], { kind, findingIds: fixes[0].settles }).choices, {
      format: 'patch',
      checkouts: repo.workspace,
    });
  const renders = MOST_RENDERS - Math.max(0, forDiagnosis(repo.workspace, evidence).allowance.left);
  return { app, fixes, exported, renders, pairs, text: renderText([appSection(app)], PLAIN) };
}

const valuesOf = ({ steady }) => steady.values.map(({ path, value }) => `${path.join('.')}=${value}`);

const REGISTRY = {
  'values.yaml': {
    trace: { rate: 1 },
    session: { existingSecret: '' },
    login: { existingSecret: '' },
    mail: { existingSecret: '' },
    tls: { enabled: true, from: 'auto', secretName: '' },
  },
  'templates/secret.yaml': object(
    'v1',
    'Secret',
    'core',
    `data:
  REGION: ZXU=
  {{- if not .Values.session.existingSecret }}
  SESSION: {{ randAlpha 12 | b64enc }}
  {{- end }}
  {{- if not .Values.login.existingSecret }}
  PASSWORD: c2VzYW1l
  {{- end }}`,
  ),
  'templates/login.yaml': `{{- if not .Values.login.existingSecret }}
${object('v1', 'Secret', 'login', 'data: {hash: {{ randAlpha 12 | b64enc }} }')}{{- end }}`,
  'templates/tls.yaml': `{{- if and .Values.tls.enabled (eq .Values.tls.from "auto") }}
${object('v1', 'Secret', 'tls', 'data: {tls.crt: {{ randAlpha 12 | b64enc }} }')}{{- end }}`,
  'templates/api.yaml': workload(
    `          envFrom: [{secretRef: {name: core}}]
          env:
            - {name: RATE, value: "{{ .Values.trace.rate }}"}
            {{- range $name, $secret := dict "SESSION" .Values.session.existingSecret "MAIL" .Values.mail.existingSecret }}
            {{- if $secret }}
            - {name: {{ $name }}, valueFrom: {secretKeyRef: {name: {{ $secret }}, key: {{ $name }} }} }
            {{- end }}
            {{- end }}
            {{- with .Values.login.existingSecret }}
            - {name: PASSWORD, valueFrom: {secretKeyRef: {name: {{ . }}, key: plain}} }
            {{- end }}`,
    `      volumes:
        - {name: login, secret: {secretName: {{ .Values.login.existingSecret | default "login" }} }}
        {{- if and .Values.tls.enabled (ne .Values.tls.from "none") }}
        - {name: tls, secret: {secretName: {{ eq .Values.tls.from "given" | ternary .Values.tls.secretName "tls" }} }}
        {{- end }}`,
  ),
};

const WEBHOOK = {
  'values.yaml': { webhook: { enabled: true }, certManager: false },
  'templates/api.yaml': workload('', '      volumes: [{name: tls, secret: {secretName: tls}}]'),
  'templates/webhook.yaml': `{{- if .Values.webhook.enabled }}
{{- $ca := genCA "shop" 1 }}
${object(
  'admissionregistration.k8s.io/v1',
  'ValidatingWebhookConfiguration',
  'shop',
  `webhooks:
  {{- range list "a" "b" }}
  - name: {{ . }}.example.com
    clientConfig:
      url: https://shop.example.com
      {{- if not $.Values.certManager }}
      caBundle: {{ $ca.Cert | b64enc }}
      {{- end }}
  {{- end }}`,
  '  {{- if .Values.certManager }}\n  annotations: {cert-manager.io/inject-ca-from: shop/tls}\n  {{- end }}\n',
)}---
{{- if .Values.certManager }}
${object('cert-manager.io/v1', 'Certificate', 'tls', 'spec: {secretName: tls}')}{{- else }}
${object('v1', 'Secret', 'tls', 'data: {tls.crt: {{ $ca.Cert | b64enc }} }')}{{- end }}
{{- end }}`,
};

const SERVER_SIDE = { syncPolicy: { syncOptions: ['ServerSideApply=true'] } };
const CLAIMS = {
  'templates/set.yaml': object(
    'apps/v1',
    'StatefulSet',
    'alerts',
    `spec:
  selector: {matchLabels: {app: alerts}}
  template: {metadata: {labels: {app: alerts}}, spec: {containers: [{name: alerts, image: "alerts:1"}]}}
  volumeClaimTemplates:
    - metadata:
        name: data
      spec: {accessModes: [ReadWriteOnce]}`,
  ),
};
const withClaimHeader = (live) => {
  Object.assign(live.spec.volumeClaimTemplates[0], { apiVersion: 'v1', kind: 'PersistentVolumeClaim' });
  return live;
};

describeWith(['helm', 'jq'], "someone else's chart", () => {
  test('gets one fix for several random Secrets, with the values that are needed and no others', async () => {
    const { app, fixes, exported, renders, text } = await diagnosed(REGISTRY);
    expect(app.findings).toHaveLength(4);
    expect(fixes).toMatchObject([{ kind: 'git', check: { verdict: 'holds' } }]);
    expect(valuesOf(fixes[0]).sort()).toEqual([
      'login.existingSecret=login-existing',
      'session.existingSecret=core-existing',
      'tls.from=given',
      'tls.secretName=tls-existing',
    ]);
    expect(fixJson(fixes[0]).edits).toMatchObject(
      ['login', 'tls'].map((name) => ({ op: 'remove', resource: { name } })),
    );
    expect(renders).toBeLessThan(MOST_RENDERS);
    expect(text).not.toContain('trace');
    expect(text.match(/^ +fix /gm)).toHaveLength(1);
    expect(text).toContain('3 more objects, with the same cause and fix');
    const patch = await exported('git');
    expect(patch.text).toContain('+          from: given');
    expect(patch.text).toMatch(/in nothing else.*kubectl apply.*--prune/s);
  });

  test('has each copy made with the keys that the chart then reads', async () => {
    const { fixes, pairs } = await diagnosed(REGISTRY);
    const live = (name) => pairs.find(([{ metadata }]) => metadata.name === name)[1];
    const made = fixes[0].first.flatMap(({ command }) => {
      const [, names, filter] = /get secret (.*) -n shop -o json \| jq '(.*)' \| kubectl create/.exec(command);
      const input = JSON.stringify({ items: names.split(' ').map(live) });
      return JSON.parse(execFileSync('jq', [`[${filter}]`], { input }).toString());
    });
    expect(Object.fromEntries(made.map(({ metadata, data }) => [JSON.stringify(metadata), data]))).toEqual({
      '{"name":"core-existing"}': live('core').data,
      '{"name":"tls-existing"}': live('tls').data,
      '{"name":"login-existing"}': { ...live('login').data, plain: 'c2VzYW1l' },
    });
  });

  test('is not given a Secret of which it reads a key that no live one has', async () => {
    const template = REGISTRY['templates/api.yaml'].replace('{name: PASSWORD,', '{name: TOKEN,');
    const { fixes } = await diagnosed({ ...REGISTRY, 'templates/api.yaml': template });
    expect(fixes).toMatchObject([{ kind: 'ignore', check: { verdict: 'holds' } }]);
  });

  test('gets rules where values steady only its Secrets, though those can be exported too', async () => {
    const clock = object('v1', 'ConfigMap', 'clock', 'data: {nonce: {{ randAlpha 12 }} }');
    const { fixes, exported } = await diagnosed({ ...REGISTRY, 'templates/clock.yaml': clock });
    expect(fixes).toMatchObject([{ title: 'Ignore 5 fields on 5 objects' }]);
    expect((await exported('git')).text).toMatch(/still random.*from: given/s);
  });

  test('has cert-manager issue a certificate, where the cluster has it', async () => {
    const { fixes } = await diagnosed(WEBHOOK, { cluster: WITH_CERT_MANAGER });
    expect(fixes.map(valuesOf)).toEqual([['certManager=true']]);
    expect(fixes[0].steps[0].command).toContain('--prune');
  });

  test('does not, where the cluster lacks one of the kinds that the chart would then have', async () => {
    const apiResources = [{ group: 'cert-manager.io', version: 'v1', kind: 'Issuer', plural: 'issuers' }];
    const { fixes } = await diagnosed(WEBHOOK, { cluster: { ...WITH_CERT_MANAGER, apiResources } });
    expect(fixes).toMatchObject([{ kind: 'ignore', check: { verdict: 'holds' } }]);
  });

  test('otherwise gets rules for the certificate and its CA together, and keeps its webhook', async () => {
    const { fixes, text, exported } = await diagnosed(WEBHOOK);
    expect(fixes).toMatchObject([{ kind: 'ignore', check: { verdict: 'holds' } }]);
    expect(fixes[0].change.addRules.map((rule) => rule.jsonPointers ?? rule.jqPathExpressions)).toEqual([
      ['/data/tls.crt'],
      ['.webhooks[]? | .clientConfig.caBundle'],
    ]);
    expect(text).not.toContain('LS0tLS1');
    expect((await exported('ignore')).text).toContain('+    - group: admissionregistration.k8s.io');
  });

  test('has the fix of a missing object wait for the values, and prune with them', async () => {
    const files = { ...WEBHOOK, 'templates/settings.yaml': object('v1', 'ConfigMap', 'settings', 'data: {a: b}') };
    const write = (live) => (live.kind === 'ConfigMap' ? null : live);
    const { fixes } = await diagnosed(files, { cluster: WITH_CERT_MANAGER, write, ahead: true });
    expect(fixes.map(({ steps }) => steps.at(-1).command)).toEqual(Array(2).fill('argocd app sync shop --prune'));
    expect(fixes[1].first[0].text).toContain(fixes[0].title);
  });

  test('is not promised where its prune would delete a volume claim too', async () => {
    const leftovers = [manifest('v1', 'PersistentVolumeClaim', 'data', { spec: {} })];
    const { app } = await diagnosed(WEBHOOK, { cluster: WITH_CERT_MANAGER, leftovers, ahead: true });
    const { first, check } = app.findings.flatMap(({ fixes }) => fixes).find(({ steady }) => steady);
    expect([first[0].text, check.summary]).toEqual(
      Array(2).fill(expect.stringContaining('PersistentVolumeClaim shop/data')),
    );
  });

  test('gets an option where no value declares a default', async () => {
    const { app, fixes } = await diagnosed(CLAIMS, { spec: SERVER_SIDE, write: withClaimHeader });
    expect(fixes).toMatchObject([{ title: 'Turn on server-side diff for this app', check: { verdict: 'holds' } }]);
    expect(app.findings[0].fixes[0]).toMatchObject({ kind: 'git', drawback: expect.stringContaining('No value') });
  });

  test.each([
    ['published by others', { maintainers: [{ name: 'upstream' }], sources: ['https://github.com/up/shop'] }, 'argocd'],
    [
      'published by the team',
      { maintainers: [{ name: 'acme' }], sources: ['https://git.example.com/acme/shop'] },
      'git',
    ],
    ['with a home page', { maintainers: [{ name: 'acme' }], home: 'https://shop.example.org' }, 'git'],
    ['not published', {}, 'git'],
  ])('in git, and %s, has its template edited only if it is the team’s', async (_, copied, kind) => {
    const { fixes } = await diagnosed(CLAIMS, { copied, spec: SERVER_SIDE, write: withClaimHeader });
    expect(fixes.map((fix) => [fix.kind, fix.needsDecision])).toEqual([[kind, undefined]]);
  });

  test('in git says why it is taken for one, and how to overrule that', async () => {
    const copied = { maintainers: [{ name: 'upstream' }], sources: ['https://github.com/up/shop'] };
    const { app, text } = await diagnosed(CLAIMS, { copied, spec: SERVER_SIDE, write: withClaimHeader });
    expect(app.findings[0].fixes[0].drawback).toMatch(/names github.com\/up\/shop as its source.*add this repository/);
    expect(text).toMatch(/whydrift export shop --fix argocd --repo \S+/);
  });

  const scaled = (live) => writtenBy('scaler', live, ({ spec }) => Object.assign(spec, { minReadySeconds: 9 }));

  test('keeps a git fix that one of its values makes', async () => {
    const files = {
      'values.yaml': { wait: 5 },
      'templates/api.yaml': workload('', '', '  {{- with .Values.wait }}\n  minReadySeconds: {{ . }}\n  {{- end }}'),
    };
    const { fixes, exported } = await diagnosed(files, { write: scaled });
    expect(fixes.map(({ kind }) => kind)).toEqual(['git']);
    expect((await exported('git')).text).toMatch(/^\+ +- name: wait\n\+ +value: "null"$/m);
  });

  test('gets a rule, after no more than twenty renders, where the search does not end', async () => {
    const keys = Array.from({ length: 200 }, (_, at) => `key${at}`);
    const files = {
      'values.yaml': { fixed: Object.fromEntries(keys.map((key, at) => [key, at % 2 ? 5 : 7])) },
      'templates/api.yaml': workload('', '', '  minReadySeconds: {{ add 2 3 }}\n  revisionHistoryLimit: {{ add 3 4 }}'),
      'templates/guard.yaml':
        '{{- range .Values.fixed }}{{ if not (has (toString .) (list "5" "7")) }}{{ fail "no" }}{{ end }}{{ end }}',
    };
    const write = (live) =>
      writtenBy('other', scaled(live), ({ spec }) => Object.assign(spec, { revisionHistoryLimit: 1 }));
    const { fixes, renders, text } = await diagnosed(files, { write });
    expect(fixes.map(({ kind }) => kind)).toEqual(['ignore', 'ignore']);
    expect(renders).toBe(MOST_RENDERS);
    expect(text).toContain('whydrift stopped after 20 renders');
  });
});

describeWith(['helm'], "the team's own chart", () => {
  test('has its switch flipped rather than its template edited', async () => {
    const spec = `  {{- if not .Values.managed }}
  revisionHistoryLimit: 3
  progressDeadlineSeconds: 600
  {{- end }}
  {{- if not .Values.slow }}
  # One
  # Two
  minReadySeconds: 5
  {{- end }}`;
    const files = { 'values.yaml': { managed: false, slow: false }, 'templates/api.yaml': workload('', '', spec) };
    const write = (live) => writtenBy('scaler', live, (each) => Object.assign(each.spec, { minReadySeconds: 9 }));
    const { exported } = await diagnosed(files, { copied: {}, write });
    const { text } = await exported('git');
    expect(text).toMatch(/^\+ *slow: true/m);
    expect(text).not.toContain('templates/');
  });
});
