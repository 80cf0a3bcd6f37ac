// Small made-up apps, for checks that no recording sets off.

import { writeAs } from '../../src/argocd/compare/server/write.ts';
import { createJq } from '../../src/argocd/jq/jq.ts';
import { auditApp, auditProject, auditRbac, auditSettings } from '../../src/audit/audit.ts';
import { CHECKS } from '../../src/audit/checks.ts';
import { withValueAt } from '../../src/kube/path.ts';
import { refOf } from '../../src/kube/resource.ts';
import { schemaFor } from '../../src/kube/schema.ts';
import { recordedEvidence } from '../support/recordings.ts';

export const jq = createJq();
export const NOW = '2026-03-01T12:00:00Z';
export const minutesAgo = (minutes) => new Date(Date.parse(NOW) - minutes * 60_000).toISOString();

const only = (id) => CHECKS.filter((check) => check.id === id);

export const auditWith = (id, evidence) => auditApp({ evidence, jq }, only(id));
export const found = async (id, evidence) => {
  const { findings, notRun } = await auditWith(id, evidence);
  // A near miss must not pass because the check threw.
  const crash = notRun.find(({ reason }) => reason.startsWith('The check failed'));
  if (crash) throw new Error(crash.reason);
  return findings;
};
export const foundInProject = (id, spec, globalProjects?) =>
  auditProject({ project: object('argoproj.io/v1alpha1', 'AppProject', 'shop', { spec }), globalProjects }, only(id))
    .findings;
export const foundInSettings = (id, config) => auditSettings({ config, gaps: [] }, { jq, checks: only(id) }).findings;
export const foundInRbac = (id, rbac, config?) =>
  auditRbac({ rbac, config, gaps: [] }, { jq, checks: only(id) }).findings;

export const object = (apiVersion, kind, name, { metadata = {}, ...rest } = {}) => ({
  apiVersion,
  kind,
  metadata: { name, namespace: 'shop', ...metadata },
  ...rest,
});

export const withOptions = (options) => ({ metadata: { annotations: { 'argocd.argoproj.io/sync-options': options } } });

export const claim = (rest?) => object('v1', 'PersistentVolumeClaim', 'data', rest);

export const deployment = (containers = [{ name: 'api' }], replicas?) =>
  object('apps/v1', 'Deployment', 'api', {
    spec: { replicas, template: { spec: { containers } } },
    status: { replicas },
  });

export const hpa = (spec = {}) =>
  object('autoscaling/v2', 'HorizontalPodAutoscaler', 'api', {
    spec: { scaleTargetRef: { apiVersion: 'apps/v1', kind: 'Deployment', name: 'api' }, maxReplicas: 10, ...spec },
  });

export const resource = (target, live = target, more = {}) => ({
  ref: refOf(target ?? live),
  status: 'Synced',
  target,
  live,
  ...more,
});

export function app({ metadata = {}, spec = {}, status = {}, cluster = undefined, config = {}, ...rest } = {}) {
  return {
    argocd: { config, gaps: [] },
    cluster,
    app: {
      application: {
        metadata: { name: 'shop', namespace: 'argocd', ...metadata },
        spec: {
          project: 'default',
          source: { repoURL: 'https://git.example.com/shop', targetRevision: 'v1.0.0' },
          ...spec,
        },
        status: { sync: { status: 'Synced' }, reconciledAt: NOW, ...status },
      },
      observedAt: NOW,
      resources: [],
      hooks: [],
      orphans: [],
      autoscalers: [],
      quotas: [],
      gaps: [],
      ...rest,
    },
  };
}

export const automated = (options = {}, targetRevision = 'main', source = {}) => ({
  source: { repoURL: 'https://git.example.com/shop', targetRevision, ...source },
  syncPolicy: { automated: options },
});

/** A recorded app under other settings. Argo CD's verdicts no longer apply, so they are dropped. */
export function recordedWith(id, spec = {}, change = (each) => each, access = 'admin') {
  const evidence = recordedEvidence(id, access);
  const { application, resources } = evidence.app;
  return {
    ...evidence,
    app: {
      ...evidence.app,
      application: { ...application, spec: { ...application.spec, ...spec } },
      resources: resources.map(({ ref, target, live }) => change({ ref, target, live })),
    },
  };
}

/** For `recordedWith`: another manager writes a field of the objects of one kind. */
export const writtenBy = (manager, kind, path, value) => (each) =>
  each.ref.kind === kind
    ? {
        ...each,
        live: writeAs(each.live, withValueAt(each.live, path, value), { manager, schema: schemaFor(each.live) }),
      }
    : each;

export const onDeployments = (entries) => ({ ignoreDifferences: [{ group: 'apps', kind: 'Deployment', ...entries }] });
export const RESPECTING = { syncPolicy: { syncOptions: ['RespectIgnoreDifferences=true'] } };
export const API = ['spec', 'template', 'spec', 'containers', { key: { name: 'api' } }];
