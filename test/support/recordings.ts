// The recordings of a real Argo CD, and the evidence that a user with each level of access would get from them.

import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { gunzipSync } from 'node:zlib';
import { isHook } from '../../src/argocd/hooks.ts';
import { mergeSchemaSets, schemasFromOpenApi } from '../../src/kube/openapi.ts';
import { splitApiVersion } from '../../src/kube/resource.ts';
import { resourcesFrom } from '../../src/sources/argocd/resources.ts';
import { parseYaml } from '../../src/util/yaml.ts';

export const RECORDINGS = fileURLToPath(new URL('../../fixtures/recordings', import.meta.url));

export const isRecorded = (file) => ['', '.gz'].some((ending) => existsSync(`${RECORDINGS}/${file}${ending}`));

export function recordedText(file) {
  const path = `${RECORDINGS}/${file}`;
  return (existsSync(path) ? readFileSync(path) : gunzipSync(readFileSync(`${path}.gz`))).toString();
}

export const recorded = (file) => JSON.parse(recordedText(file));

export const recordedLines = (file) =>
  recordedText(file)
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line));

const groupOf = (id) =>
  ['cases', 'variations', 'reports', 'releases'].find((group) => existsSync(`${RECORDINGS}/${group}/${id}`));
export const folderOf = (id) => `${groupOf(id)}/${id}`;

export const recordedCase = (id) => ({ id, ...recorded(`${folderOf(id)}/case.json`) });
export const recordedVariations = () => readdirSync(`${RECORDINGS}/variations`).map(recordedCase);
export const recordedReports = () => readdirSync(`${RECORDINGS}/reports`).map(recordedCase);
export const recordedReleases = () => readdirSync(`${RECORDINGS}/releases`).map(recordedCase);
export const recordedCases = () => readdirSync(`${RECORDINGS}/cases`).map(recordedCase);

export const recordedSettings = (id) =>
  recorded(isRecorded(`${folderOf(id)}/settings.json`) ? `${folderOf(id)}/settings.json` : 'cluster/settings.json');

const discovery = Object.entries({
  ...recorded('cluster/discovery.json'),
  ...recorded('cluster/variation-discovery.json'),
  ...recorded('cluster/report-discovery.json'),
});
const OBJECTS = {
  cases: recorded('cluster/objects.json'),
  variations: recorded('cluster/variation-objects.json'),
  reports: recorded('cluster/report-objects.json'),
};
const ofKind = (objects, ...kinds) => objects.filter((each) => kinds.includes(each.kind));

export const recordedSchemas = mergeSchemaSets(
  discovery.filter(([path]) => path.startsWith('/openapi/v3/')).map(([, document]) => schemasFromOpenApi(document)),
);

function clusterEvidence(clusterObjects, access) {
  const lists = discovery.map(([, document]) => document).filter((document) => document.kind === 'APIResourceList');
  const readable = {
    name: 'recorded',
    version: 'v1.34.3',
    schemas: recordedSchemas,
    apiVersions: lists.map((list) => list.groupVersion),
    apiResources: lists.flatMap(({ groupVersion, resources }) =>
      resources
        .filter(({ name }) => !name.includes('/'))
        .map(({ kind, name, namespaced }) => ({ ...splitApiVersion(groupVersion), kind, plural: name, namespaced })),
    ),
  };
  if (access === 'view') {
    const permission = 'list on mutatingwebhookconfigurations';
    return {
      ...readable,
      gaps: [{ topic: 'webhooks', message: `Could not list webhooks: you lack ${permission}.`, permission }],
    };
  }
  return {
    ...readable,
    webhooks: ofKind(clusterObjects, 'MutatingWebhookConfiguration'),
    policies: ofKind(clusterObjects, 'MutatingAdmissionPolicy'),
    policyBindings: ofKind(clusterObjects, 'MutatingAdmissionPolicyBinding'),
    gaps: [],
  };
}

function argoEvidence(settings, access) {
  const api = settings.argocd['/api/v1/settings'].body;
  const data = (name) =>
    access === 'argocd' ? undefined : (settings.objects.find((each) => each.metadata.name === name).data ?? {});
  const overrides = Object.entries(api.resourceOverrides).map(([key, { ignoreDifferences }]) => [
    key,
    {
      ignoreDifferences: Object.fromEntries(
        Object.entries(parseYaml(ignoreDifferences, key)).filter(([, list]) => list),
      ),
    },
  ]);
  return {
    version: settings.argocd['/api/version'].body.Version,
    namespace: api.controllerNamespace,
    trackingMethod: api.trackingMethod,
    appLabelKey: api.appLabelKey,
    overrides: Object.fromEntries(overrides),
    config: data('argocd-cm'),
    parameters: data('argocd-cmd-params-cm'),
    rbac: data('argocd-rbac-cm'),
    gaps: [],
  };
}

const dryRun = ({ request, reply }) =>
  reply.status < 300
    ? { request, outcome: 'accepted', stored: reply.body }
    : { request, outcome: 'refused', message: reply.body.message };

/** `access` is admin, view (the built-in role) or argocd (no kubeconfig). */
export function recordedEvidence(id, access = 'admin') {
  const clusterObjects = OBJECTS[groupOf(id)] ?? OBJECTS.cases;
  const replies = recorded(`${folderOf(id)}/argocd.json`);
  const { objects, dryRuns } = recorded(`${folderOf(id)}/kubernetes.json`);
  const application = replies[''].body;
  const { namespace, ownerReferences = [] } = application.metadata;
  const named = (kind, name) => ofKind(clusterObjects, kind).find((each) => each.metadata.name === name);
  const app = {
    application,
    resources: resourcesFrom(application, replies['/managed-resources'].body.items ?? []),
    hooks:
      groupOf(id) === 'reports'
        ? (replies['/manifests'].body.manifests ?? []).map((each) => JSON.parse(each)).filter(isHook)
        : [],
    orphans: [],
    events: (replies['/events'].body.items ?? []).map(({ lastTimestamp, reason, message }) => ({
      at: lastTimestamp,
      reason,
      message,
    })),
    project: named('AppProject', application.spec.project),
    owners: ownerReferences.map(({ kind, name }) => ({ kind, name, namespace, object: named(kind, name) })),
    gaps: [],
  };
  const argocd = argoEvidence(recordedSettings(id), access);
  if (access === 'argocd')
    return { argocd, app: { ...app, gaps: [{ topic: 'cluster', message: 'There is no kube context.' }] } };
  return {
    argocd,
    cluster: clusterEvidence(clusterObjects, access),
    app: {
      ...app,
      namespaces: ofKind(objects, 'Namespace'),
      autoscalers: ofKind(objects, 'HorizontalPodAutoscaler', 'ScaledObject'),
      quotas: [],
      dryRuns: access === 'admin' ? dryRuns.map(dryRun) : [],
    },
  };
}
