// Argo CD's settings as evidence, from its API or from argocd-cm.
import type { ArgoEvidence, ResourceOverride, RuleBody } from '../../evidence/evidence.ts';
import { dig, entriesOf, type Json, listAt, textAt } from '../../object/json.ts';
import { parseYaml } from '../../object/yaml.ts';

type Settings = Omit<ArgoEvidence, 'gaps'>;

const RULE_LISTS = ['jsonPointers', 'jqPathExpressions', 'managedFieldsManagers'] as const;
const TRACKING_METHODS = ['label', 'annotation', 'annotation+label'] as const;

/** Argo CD holds a rule as YAML text, also in its API. Text that does not parse holds no rule. */
function fromYaml(value: Json | undefined): Json | undefined {
  try {
    return typeof value === 'string' ? parseYaml(value, 'A resource override') : value;
  } catch {
    return undefined;
  }
}

function overrideFrom(entry: Json): ResourceOverride {
  const rule = fromYaml(dig(entry, 'ignoreDifferences'));
  const lists = RULE_LISTS.map((key) => [key, listAt(rule, key).map(String)] as const);
  const ignoreDifferences: RuleBody = Object.fromEntries(lists.filter(([, list]) => list.length > 0));
  const knownTypeFields = listAt(fromYaml(dig(entry, 'knownTypeFields'))).map((each) => ({
    field: textAt(each, 'field') ?? '',
    type: textAt(each, 'type') ?? '',
  }));
  return {
    ignoreDifferences,
    ...(knownTypeFields.length > 0 && { knownTypeFields }),
    ...(textAt(entry, 'health.lua') && { hasHealthCheck: true }),
  };
}

/** With no method set, 2.x tracks by label and 3.x by annotation. */
const trackingMethodOf = (named: string | undefined, version: string | undefined): Settings['trackingMethod'] =>
  TRACKING_METHODS.find((each) => each === named) ?? (/^v?[12]\./.test(version ?? '') ? 'label' : 'annotation');

export const settingsFromApi = (settings: Json, version: string | undefined): Settings => ({
  version,
  namespace: textAt(settings, 'controllerNamespace'),
  trackingMethod: trackingMethodOf(textAt(settings, 'trackingMethod'), version),
  appLabelKey: textAt(settings, 'appLabelKey'),
  overrides: Object.fromEntries(
    entriesOf(dig(settings, 'resourceOverrides')).map(([key, entry]) => [key, overrideFrom(entry)]),
  ),
});

const SPLIT_KEY = /^resource\.customizations\.(ignoreDifferences|knownTypeFields|health)\.(.+)$/;

/** What the settings API would say of this argocd-cm, with the implicit rule for status. */
export function overridesFromConfig(config: Readonly<Record<string, string>>): Record<string, ResourceOverride> {
  const entries = new Map(
    entriesOf(fromYaml(config['resource.customizations'])).map(([key, each]) => [key, new Map(entriesOf(each))]),
  );
  for (const [setting, value] of Object.entries(config)) {
    const [, part, kind] = SPLIT_KEY.exec(setting) ?? [];
    if (!part || !kind) continue;
    const key = kind === 'all' ? '*/*' : kind.replace('_', '/');
    entries.set(key, (entries.get(key) ?? new Map()).set(part === 'health' ? 'health.lua' : part, value));
  }
  const overrides = new Map([...entries].map(([key, entry]) => [key, overrideFrom(Object.fromEntries(entry))]));
  const scope = dig(fromYaml(config['resource.compareoptions']), 'ignoreResourceStatusField');
  if (scope !== false && scope !== 'none' && scope !== 'off') {
    const key = scope === 'crd' ? 'apiextensions.k8s.io/CustomResourceDefinition' : '*/*';
    const { ignoreDifferences: rule, ...rest } = overrides.get(key) ?? {};
    overrides.set(key, {
      ...rest,
      ignoreDifferences: { ...rule, jsonPointers: [...(rule?.jsonPointers ?? []), '/status'] },
    });
  }
  return Object.fromEntries(overrides);
}

export const settingsFromConfig = (config: Readonly<Record<string, string>>, version?: string): Settings => ({
  trackingMethod: trackingMethodOf(config['application.resourceTrackingMethod'], version),
  appLabelKey: config['application.instanceLabelKey'] || 'app.kubernetes.io/instance',
  overrides: overridesFromConfig(config),
});
