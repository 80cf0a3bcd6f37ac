// A rule for one app can stand in the template that all apps of a set share, as long as it does nothing in the others.
import { configOf } from '../../argocd/compare/config.ts';
import { RESPECT_IGNORE_DIFFERENCES } from '../../argocd/compare/strategy.ts';
import type { IgnoreRule } from '../../evidence/application.ts';
import { pointerTokens, withValueAt } from '../../kube/path.ts';
import { type KubeObject, nameOf } from '../../kube/resource.ts';
import { jqKeys, jqLiteral } from '../../rules/jq-path.ts';
import { dig, equal, fingerprint, type Json, type JsonObject, listAt, textAt } from '../../util/json.ts';
import type { Expansion } from '../apps/sets/expand.ts';
import { kindOf } from '../apps/sets/generators.ts';
import { withConfigChange } from '../config-change.ts';
import type { Job } from '../job.ts';
import { valueChanges } from '../objects.ts';
import type { Comments } from '../yaml/style.ts';

interface Request {
  readonly job: Job;
  readonly set: KubeObject;
  readonly expansion: Expansion;
  /** The Application, before and after the change. */
  readonly current: JsonObject;
  readonly wanted: JsonObject;
  readonly comments?: Comments;
}

interface Shared {
  readonly object: KubeObject;
  readonly notes: readonly string[];
  readonly comments?: Comments;
  /** Otherwise the app still needs the rest of the change. */
  readonly isComplete: boolean;
}

const TEMPLATE = ['spec', 'template'];

const rulesOf = (application: Json | undefined): readonly IgnoreRule[] =>
  listAt(application, 'spec', 'ignoreDifferences') as IgnoreRule[];

const respects = (application: Json): boolean =>
  listAt(application, 'spec', 'syncPolicy', 'syncOptions').includes(RESPECT_IGNORE_DIFFERENCES);

/** An object belongs to one app of its cluster. Another cluster may have its namesake, but in that app's namespace. */
function namesOwnObject({ expansion, current }: Request, { name, namespace }: IgnoreRule): boolean {
  const to = (application: Json, key: string): string => textAt(application, 'spec', 'destination', key) ?? '';
  const isApart = (other: Json): boolean =>
    ['server', 'name'].every((key) => to(other, key) === to(current, key)) ||
    (namespace === to(current, 'namespace') && !['', namespace].includes(to(other, 'namespace')));
  const apps = expansion.apps.map(({ object }) => object);
  const isWhole = expansion.failures.length === 0 && apps.some((each) => each === current);
  return Boolean(name && namespace) && isWhole && apps.every(isApart);
}

/** Without Go templates a set has no `if`, but it fills in the placeholders of a jq expression, and jq has one. */
function underName({ job, set }: Request, rule: IgnoreRule): IgnoreRule | undefined {
  const { jsonPointers = [], jqPathExpressions = [], ...rest } = rule;
  const [written, paths] = [textAt(set, ...TEMPLATE, 'metadata', 'name'), jsonPointers.map(pointerTokens)];
  // A number in a pointer may be a key or a position.
  if (!written || rule.managedFieldsManagers || paths.flat().some((token) => /^\d+$/.test(token))) return undefined;
  const condition = `select(${jqLiteral(written)} == ${jqLiteral(job.app.metadata.name)})`;
  const expressions = [...paths.map(jqKeys), ...jqPathExpressions];
  return { ...rest, jqPathExpressions: expressions.map((each) => `${condition} | ${each}`) };
}

/** RespectIgnoreDifferences does nothing in an app that has no rule, of its own or from argocd-cm. */
function isRespectIdle({ job: { context, app } }: Request, template: Json): boolean {
  const { argocd = { gaps: [] } } = context;
  const { systemRules } = configOf({ argocd, app: { application: app, resources: [], gaps: [] } });
  return rulesOf(template).length === 0 && systemRules.every(({ implicit }) => implicit);
}

/**
 * One app's own list replaces the template's, so new rules join those that the template has.
 * Without Go templates they go there anyway, as the other way is a copy of the generator.
 */
export function withSharedRules(request: Request): Shared | undefined {
  const { job, set, current, wanted, comments } = request;
  const template = (dig(set, ...TEMPLATE) ?? {}) as JsonObject;
  const isGo = dig(set, 'spec', 'goTemplate') === true;
  const added = rulesOf(wanted).slice(rulesOf(current).length);
  const fitsAsItIs = (rule: IgnoreRule): boolean =>
    namesOwnObject(request, rule) || rulesOf(template).some((each) => equal(each, rule));
  const shared = added.flatMap((rule) => (fitsAsItIs(rule) ? rule : isGo ? undefined : underName(request, rule)) ?? []);
  if (added.length === 0 || shared.length < added.length) return undefined;
  const option =
    respects(wanted) === respects(current)
      ? {}
      : { [respects(wanted) ? 'addSyncOptions' : 'removeSyncOptions']: [RESPECT_IGNORE_DIFFERENCES] };
  const sharesOption = !equal(withConfigChange(template, option), template);
  const isOverridden =
    dig(set, 'spec', 'templatePatch') !== undefined ||
    listAt(set, 'spec', 'generators').some((each) => dig(each, kindOf(each), 'template'));
  const isComplete =
    !isOverridden &&
    (!sharesOption || (!isGo && isRespectIdle(request, template))) &&
    valueChanges(withConfigChange(current, { addRules: added, ...option }), wanted).length === 0;
  const isPlain = equal(shared, added);
  if (isComplete ? isGo && rulesOf(template).length === 0 : !isPlain || rulesOf(template).length === 0)
    return undefined;

  const { name } = job.app.metadata;
  const explained = shared.flatMap((rule, at): [string, string][] => {
    const comment = comments?.get(fingerprint(added[at] ?? null));
    return comment && rule !== added[at] ? [[fingerprint(rule), `${comment} Only in ${name}.`]] : [];
  });
  const why = isPlain ? `it names an object that only ${name} has` : `its select() holds only in ${name}`;
  const idle = `The set's other apps ${respects(wanted) ? 'get' : 'lose'} ${RESPECT_IGNORE_DIFFERENCES} too, but they have no rule for it to act on.`;
  const change = { addRules: shared, ...(isComplete && option) };
  return {
    object: withValueAt(set, TEMPLATE, withConfigChange(template, change)),
    notes: [
      `The rule is in the template of ApplicationSet ${nameOf(set)}, but ${why}.`,
      ...(isComplete && sharesOption ? [idle] : []),
    ],
    comments: new Map([...(comments ?? []), ...explained]),
    isComplete,
  };
}
