// The names, labels and values that validation refuses. No answer quotes a value, which may be a secret.

import { RE2JS } from '@bufbuild/re2';
import { goTypeName, hasGoType } from '../argocd/compare/built-in.ts';
import { schemaOf } from '../argocd/compare/reproduce.ts';
import type { Applied } from '../argocd/gates/steps.ts';
import { trackingLabel } from '../argocd/tracking-mark.ts';
import type { Evidence } from '../evidence/evidence.ts';
import { recordedDryRun } from '../evidence/lookup.ts';
import { holdsMask, isMasked, isWithheld } from '../evidence/mask.ts';
import { isCustomResource } from '../kube/definitions.ts';
import { describePath, type FieldPath, valueAt } from '../kube/path.ts';
import { type KubeObject, nameOf } from '../kube/resource.ts';
import { childSchema, itemSchema, type Schema, schemaAt } from '../kube/schema.ts';
import { entriesOf, equal, isList, isObject, type Json, type JsonObject, listAt, own, textAt } from '../util/json.ts';
import { oncePer } from '../util/once-per.ts';
import { count, series } from '../util/words.ts';

interface Fault {
  readonly path: FieldPath;
  readonly value?: Json;
  /** Led by the API server's phrase for it. */
  readonly text: string;
}

const isHidden = (value: Json): boolean => isMasked(value) || isWithheld(value);

/** The API server's patterns are Go's. One that Go cannot read never gets into a CRD. */
const patternIn = oncePer((limits: JsonObject): RE2JS | undefined => {
  try {
    return new RE2JS(textAt(limits, 'pattern') ?? '');
  } catch {
    return undefined;
  }
});

function outOfRange(amount: number | bigint, least: Json | undefined, most: Json | undefined): string | undefined {
  if (typeof least === 'number' && amount < least) return `at least ${least}`;
  return typeof most === 'number' && amount > most ? `at most ${most}` : undefined;
}

/** What the value must be, where it is not. */
function brokenLimit(value: Json, limits: JsonObject): string | undefined {
  const choices = listAt(limits, 'enum');
  if (choices.length > 0 && typeof value !== 'object' && !choices.some((each) => equal(each, value))) {
    const quoted = choices.map((each) => JSON.stringify(String(each)));
    return `be ${quoted.length > 8 ? `one of the schema's ${count(quoted.length, 'value')}` : series(quoted, 'or')}`;
  }
  if (typeof value === 'number' || typeof value === 'bigint') {
    if (limits.exclusiveMinimum === true && value === limits.minimum) return `be more than ${value}`;
    if (limits.exclusiveMaximum === true && value === limits.maximum) return `be less than ${value}`;
    const range = outOfRange(value, limits.minimum, limits.maximum);
    return range && `be ${range}`;
  }
  if (isList(value)) {
    const range = outOfRange(value.length, limits.minItems, limits.maxItems);
    return range && `have a length of ${range}`;
  }
  if (typeof value !== 'string') return undefined;
  const range = outOfRange([...value].length, limits.minLength, limits.maxLength);
  if (range) return `have a length of ${range}`;
  return patternIn(limits)?.test(value) === false ? `match ${JSON.stringify(limits.pattern)}` : undefined;
}

function schemaFaults(value: Json, schema: Schema | undefined, path: FieldPath): Fault[] {
  if (!schema || value === null || isHidden(value)) return [];
  const { limits, required = [] } = schema.node;
  const broken = limits && !holdsMask(limits) && brokenLimit(value, limits);
  const missing = isObject(value) ? required.filter((key) => own(value, key) === undefined) : [];
  return [
    ...(broken ? [{ path, value, text: `Invalid value: it must ${broken}` }] : []),
    ...missing.map((key) => ({ path: [...path, key], text: 'Required value' })),
    ...(isList(value)
      ? value.flatMap((item, index) => schemaFaults(item, itemSchema(schema), [...path, { index }]))
      : entriesOf(value).flatMap(([key, child]) => schemaFaults(child, childSchema(schema, key), [...path, key]))),
  ];
}

/** The lists of choices that the API server enforces only with a feature gate, or that newer releases have added to. */
const OPEN_CHOICES = /^(Toleration\.operator|Device\w+\.effect|Lifecycle\.stopSignal|ImageVolumeSource\.pullPolicy)$/;

/** A Go type's own validation does not go by its schema, but mostly agrees with its choices. Go reads "" as unset. */
function isEnforcedByGo({ path, value }: Fault, schema: Schema | undefined): boolean {
  const at = path.findLastIndex((step) => typeof step === 'string');
  return Boolean(value) && !OPEN_CHOICES.test(`${goTypeName(schemaAt(schema, path.slice(0, at)))}.${path[at]}`);
}

const isSubdomain = (text: string): boolean =>
  text.length <= 253 && text.split('.').every((part) => /^(?!-)[a-z\d-]+(?<!-)$/.test(part));
const isLabelWord = (text: string): boolean => /^(?![-_.])[\w.-]{1,63}(?<![-_.])$/.test(text);

/** Other kinds, such as a Role, have rules of their own. */
const NAMED_AS_HOSTS =
  /^(ConfigMap|Secret|Service(Account)?|Namespace|PersistentVolume(Claim)?|Pod|Deployment|(Daemon|Stateful)Set|(Cron)?Job|HorizontalPodAutoscaler|Ingress|NetworkPolicy)$/;

function nameFaults(object: KubeObject, isCustom: boolean): Fault[] {
  const [name, kind] = [nameOf(object), hasGoType(object) ? object.kind : ''];
  if (!name || isHidden(name) || !(isCustom || NAMED_AS_HOSTS.test(kind))) return [];
  const takesDots = !['Service', 'Namespace'].includes(kind);
  const most = kind === 'CronJob' ? 52 : takesDots ? 253 : 63;
  if (isSubdomain(name) && name.length <= most && (takesDots || !name.includes('.'))) return [];
  const signs = takesDots ? 'dashes and dots' : 'dashes';
  const text = `Invalid value: it must be up to ${most} lower-case letters and digits, with only ${signs} between`;
  return [{ path: ['metadata', 'name'], text }];
}

function labelFaults(object: KubeObject, tracking: FieldPath): Fault[] {
  const hasPods = object.apiVersion === 'apps/v1' || object.apiVersion === 'batch/v1';
  const form = 'up to 63 letters and digits, with only -, _ and . between';
  return [[], ...(hasPods ? [['spec', 'template']] : [])].flatMap((holder) => {
    const path = [...holder, 'metadata', 'labels'];
    return entriesOf(valueAt(object, path)).flatMap(([key, value]): Fault[] => {
      const slash = key.indexOf('/');
      if (!isLabelWord(key.slice(slash + 1)) || (slash >= 0 && !isSubdomain(key.slice(0, slash))))
        return [{ path, text: `Invalid value: the key ${JSON.stringify(key)} must be ${form}, after any domain/` }];
      // Argo CD may shorten its own label.
      const isFine = !value || isHidden(value) || isLabelWord(String(value)) || equal([...path, key], tracking);
      return isFine ? [] : [{ path, value, text: `Invalid value: the label ${JSON.stringify(key)} must be ${form}` }];
    });
  });
}

/** An item may have moved in its list. */
const identityOf = ({ path, value, text }: Fault): string =>
  JSON.stringify([path.filter((step) => typeof step === 'string'), String(value), text]);

/** `written` is what the sync would store, so it has its defaults, and the live values that a rule keeps. */
export function invalidValuesIn(evidence: Evidence, resource: Applied, written: KubeObject): string | undefined {
  const { target, live } = resource;
  if (recordedDryRun(evidence, target)?.outcome === 'accepted') return undefined;
  const schema = schemaOf(evidence, resource);
  const isCustom = isCustomResource(target, schema);
  const isEnforced = (fault: Fault): boolean => {
    if (!isCustom) return hasGoType(target) && isEnforcedByGo(fault, schema);
    // A required field may be allowed to be null, or be in a live object that is known here only as a model.
    return 'value' in fault || (!live && valueAt(target, fault.path) !== null);
  };
  const faultsIn = (object: KubeObject): Fault[] => [
    ...nameFaults(object, isCustom),
    ...labelFaults(object, trackingLabel(evidence)),
    ...schemaFaults({ ...object, status: null }, schema, []).filter(isEnforced),
  ];
  const faults = faultsIn(written);
  if (faults.length === 0) return undefined;
  // An update may keep a value that a stricter schema has since ruled out.
  const kept = new Set(live && faultsIn(live).map(identityOf));
  const added = faults.filter((each) => !kept.has(identityOf(each)));
  return added.map(({ path, text }) => `${describePath(path)}: ${text}`).join(', ') || undefined;
}
