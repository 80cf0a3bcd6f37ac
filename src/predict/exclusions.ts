// The manifests that Argo CD neither applies nor compares.

import { matchesGlob } from '../argocd/compare/glob.ts';
import { behaviourOf } from '../argocd/releases.ts';
import type { Condition } from '../evidence/application.ts';
import type { ArgoEvidence, Evidence } from '../evidence/evidence.ts';
import { parseLabelSelector } from '../kube/label-selector.ts';
import { type KubeObject, refOf } from '../kube/resource.ts';
import { type Json, listAt, own, textAt } from '../util/json.ts';
import { oncePer } from '../util/once-per.ts';
import { parseYaml } from '../util/yaml.ts';

const ALWAYS: readonly Json[] = [
  { apiGroups: ['events.k8s.io', 'metrics.k8s.io'] },
  { apiGroups: [''], kinds: ['Event'] },
  { apiGroups: ['coordination.k8s.io'], kinds: ['Lease'] },
];

const filtersOf = oncePer(({ config, version }: ArgoEvidence) => {
  const read = (key: string): readonly Json[] => listAt(parseYaml(own(config, key) ?? '', `${key} in argocd-cm`));
  return {
    exclusions: [...ALWAYS, ...read('resource.exclusions')],
    inclusions: read('resource.inclusions'),
    selectors: behaviourOf(version).excludesBySelector ? read('resource.selectors') : [],
  };
});

/** An empty list covers everything. */
function covers(filter: Json, key: string, text: string): boolean {
  const patterns = listAt(filter, key);
  return patterns.length === 0 || patterns.some((pattern) => matchesGlob(String(pattern), text));
}

/** Argo CD's warning, where it leaves this manifest out. */
export function exclusionOf({ argocd, app }: Evidence, manifest: KubeObject): Condition | undefined {
  const { exclusions, inclusions, selectors } = filtersOf(argocd);
  const { group, kind, name } = refOf(manifest);
  const isForCluster = (filter: Json): boolean =>
    covers(filter, 'clusters', app.application.spec.destination?.server ?? '');
  const matches = (filter: Json): boolean =>
    isForCluster(filter) && covers(filter, 'apiGroups', group) && covers(filter, 'kinds', kind);
  const warning = (why: string): Condition => ({
    type: 'ExcludedResourceWarning',
    message: `Resource ${group}/${kind} ${name} ${why}`,
  });
  if (exclusions.some(matches) || (inclusions.some(isForCluster) && !inclusions.some(matches)))
    return warning('is excluded in the settings');
  const selector = selectors.flatMap((each) => (matches(each) && textAt(each, 'selector')?.trim()) || []).join(',');
  return parseLabelSelector(selector)(manifest.metadata.labels)
    ? undefined
    : warning(`does not match the resource selector "${selector}" in the settings and is excluded`);
}
