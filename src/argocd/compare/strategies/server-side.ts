import type { DryRun } from '../../../evidence/evidence.ts';
import { ARGOCD_MANAGER } from '../../../kube/managers.ts';
import { type Step, withValueAt } from '../../../kube/path.ts';
import { type KubeObject, LAST_APPLIED } from '../../../kube/resource.ts';
import { mapFields, mapItems } from '../../../kube/rewrite.ts';
import { childSchema, type Schema } from '../../../kube/schema.ts';
import { entriesOf, equal, fieldOf, isList, type Json, keysOf } from '../../../util/json.ts';
import { tryParseJson } from '../../../util/json-text.ts';
import { hasGoType } from '../built-in.ts';
import {
  ancestorsOf,
  below,
  changesBetween,
  type FieldSet,
  filtered,
  isGranular,
  isMember,
  itemName,
  minus,
  namesIn,
  partsOf,
  withoutMembers,
} from '../merge/field-set.ts';
import { overlay, typingProblem } from '../merge/structured-merge.ts';
import type { ModelContext, Pair, Sides } from '../model.ts';
import { applyRules, normalize, remarshalled } from '../normalize.ts';
import { fieldsOwnedBy, type Owner, ownersIn } from '../server/owners.ts';
import { type Applied, applyAs, validated } from '../server/write.ts';
import { asObject, Rejection, without } from '../values.ts';

interface ServerSideInput extends Pair {
  /** Live as the cluster has it. */
  readonly actual: KubeObject;
  /** What manager rules took out of both sides. A recorded dry run was made with those fields in. */
  readonly hidden: FieldSet;
  readonly dryRun?: DryRun;
}

const isPartOfCompositeKey = (member: string): boolean => {
  const [field = '', ...parents] = namesIn(member).reverse();
  return parents.some((name) => {
    const keys = name.startsWith('k:') ? keysOf(tryParseJson(name.slice(2))) : [];
    return keys.length > 1 && keys.includes(field.slice(2));
  });
};

/** The reply without what Argo CD does not own. A part that is live's very own is left in, as it changes nothing. */
function ownedPart(reply: KubeObject, live: KubeObject, owned: FieldSet, rootSchema: Schema | undefined): Json {
  let ancestors: FieldSet | undefined;
  const isAboveOwned = (member: string): boolean => {
    ancestors ??= ancestorsOf(owned);
    return ancestors.has(member);
  };
  const visit = (parent: string, value: Json, before: Json | undefined, place: Schema | undefined): Json => {
    if (!isGranular(value, place)) return value;
    const earlier = new Map(isList(value) ? partsOf(before, place).map((part) => [part.name, part.value]) : []);
    const keep = (child: Json, step: Step): Json | undefined => {
      if (typeof step === 'string' && child === fieldOf(before, step)) return child;
      const name = typeof step === 'string' ? `f:${step}` : itemName(child, place);
      const was = typeof step === 'string' ? fieldOf(before, step) : earlier.get(name);
      const member = below(parent, name);
      const schema = childSchema(place, step);
      const isForeign = isMember({ step, value: child, schema }, place) && !owned.has(member) && !isAboveOwned(member);
      return isForeign && !isPartOfCompositeKey(member) ? undefined : visit(member, child, was, schema);
    };
    return isList(value) ? mapItems(value, (item, index) => keep(item, { index })) : mapFields(asObject(value), keep);
  };
  return visit('', reply, live, rootSchema);
}

/** Argo CD's dry run leaves the hidden fields out, and so gives them up, unless a client-side sync owns them. */
function givenUp({ hidden, actual }: ServerSideInput): FieldSet {
  if (hidden.size === 0) return hidden;
  const isClientSide = ({ manager, operation }: Owner): boolean => manager === ARGOCD_MANAGER && operation !== 'Apply';
  return minus(hidden, fieldsOwnedBy(ownersIn(actual), isClientSide));
}

const argoFields = (owners: readonly Owner[]): FieldSet =>
  fieldsOwnedBy(owners, ({ manager }) => manager === ARGOCD_MANAGER);

/** What live has and the reply lacks, as far as this release counts it. */
function removals(reply: KubeObject, { live, actual }: ServerSideInput, { config, schema }: ModelContext): FieldSet {
  if (!config.behaviour.dryRunShowsRemovals) return new Set();
  const { removed } = changesBetween(live, reply, schema);
  if (!config.behaviour.dryRunShowsOwnChanges || removed.size === 0) return removed;
  const owned = argoFields(ownersIn(actual));
  const above = ancestorsOf(owned);
  return filtered(removed, (member) => owned.has(member) || above.has(member));
}

/** Of the reply, only what Argo CD owns and what it lacks count. A webhook's rewrite of an owned field so stays in. */
function withoutAdditions({ object, owners }: Applied, input: ServerSideInput, context: ModelContext): KubeObject {
  const [{ live }, { schema }] = [input, context];
  const owned = minus(argoFields(owners), givenUp(input));
  const merged = overlay(live, ownedPart(object, live, owned, schema), schema) as KubeObject;
  return withoutMembers(merged, removals(object, input, context), schema);
}

const hasEmptyList = (value: Json): boolean =>
  isList(value)
    ? value.length === 0 || value.some(hasEmptyList)
    : entriesOf(value).some(([, child]) => hasEmptyList(child));

/** Argo CD drops a built-in kind's empty lists before its dry run. In ours they clear what live has, or count as a change. */
function asArgoCdWouldGet(
  { request, stored }: Extract<DryRun, { outcome: 'accepted' }>,
  { target, actual }: ServerSideInput,
  { schema }: ModelContext,
): KubeObject | undefined {
  if (!hasGoType(target) || !hasEmptyList(request) || typingProblem(request, schema)) return stored;
  const content = (object: KubeObject): Json => without(object, 'metadata');
  const modelled = (sent: KubeObject): Json =>
    content(applyAs(actual, sent, { manager: ARGOCD_MANAGER, schema }).object);
  if (!equal(modelled(request), modelled(target))) return undefined;
  const isUnchanged = equal(content(stored), content(actual));
  return isUnchanged ? withValueAt(stored, ['metadata', 'generation'], actual.metadata.generation) : stored;
}

function replyTo(input: ServerSideInput, context: ModelContext): Applied {
  const { target, actual, dryRun } = input;
  const recorded = dryRun?.outcome === 'accepted' && asArgoCdWouldGet(dryRun, input, context);
  if (recorded) return { object: recorded, owners: ownersIn(recorded) };
  if (dryRun?.outcome === 'refused') throw new Rejection(`the dry run is refused: ${dryRun.message}`);
  const { config, schema, admit } = context;
  const sent = config.behaviour.rulesAfterDryRun ? target : applyRules(target, context);
  const { object, owners } = applyAs(actual, sent, { manager: ARGOCD_MANAGER, schema, admit });
  return { object: validated(actual, object, schema), owners };
}

function withoutBookkeeping(object: KubeObject, { config }: ModelContext): KubeObject {
  const keys = ['managedFields', 'resourceVersion', ...(config.behaviour.dryRunShowsOwnChanges ? ['generation'] : [])];
  const metadata = keys.reduce((rest, key) => without(rest, key), object.metadata);
  return { ...object, metadata: without(metadata, 'annotations', LAST_APPLIED) };
}

/** The API server's own prediction, from a recorded dry run or else a modelled one. */
export function serverSideDiff(input: ServerSideInput, context: ModelContext): Sides {
  const reply = replyTo(input, context);
  const includesWebhooks = context.config.compareOptions.includes('IncludeMutationWebhook=true');
  const predicted = includesWebhooks ? reply.object : withoutAdditions(reply, input, context);
  const finished = (side: KubeObject): KubeObject => withoutBookkeeping(normalize(side, context), context);
  return { normalizedLive: finished(input.live), predictedLive: finished(remarshalled(predicted, context)) };
}
