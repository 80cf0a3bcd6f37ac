import type { DryRun } from '../../evidence/evidence.ts';
import { keysOf } from '../../object/json.ts';
import { tryParseJson } from '../../object/json-text.ts';
import { type KubeObject, LAST_APPLIED } from '../../object/resource.ts';
import type { Schema } from '../../object/schema.ts';
import { ARGOCD_MANAGER } from '../../ownership/managers.ts';
import {
  ancestorsOf,
  changesBetween,
  declaredFields,
  type FieldSet,
  filtered,
  minus,
  namesIn,
  withoutMembers,
} from '../merge/field-set.ts';
import { overlay } from '../merge/structured-merge.ts';
import type { ModelContext, Pair, Sides } from '../model.ts';
import { applyRules, normalize, remarshalled } from '../normalize.ts';
import { fieldsOwnedBy, ownersIn } from '../server/owners.ts';
import { applyAs, validated } from '../server/write.ts';
import { Refusal, without } from '../values.ts';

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

/** Of the reply, only what Argo CD owns and what it lacks count. A webhook's rewrite of an owned field so stays in. */
function withoutAdditions(
  reply: KubeObject,
  { live, hidden }: ServerSideInput,
  schema: Schema | undefined,
): KubeObject {
  const owned = minus(
    fieldsOwnedBy(ownersIn(reply), ({ manager }) => manager === ARGOCD_MANAGER),
    hidden,
  );
  const foreign = minus(minus(declaredFields(reply, schema), owned), ancestorsOf(owned));
  const remainder = withoutMembers(
    reply,
    filtered(foreign, (member) => !isPartOfCompositeKey(member)),
    schema,
  );
  const { removed } = changesBetween(live, reply, schema);
  return withoutMembers(overlay(live, remainder, schema) as KubeObject, removed, schema);
}

function replyTo({ target, actual, dryRun }: ServerSideInput, context: ModelContext): KubeObject {
  if (dryRun?.outcome === 'accepted') return dryRun.stored;
  if (dryRun?.outcome === 'refused') throw new Refusal(`the dry run is refused: ${dryRun.message}`);
  const { config, schema, admit } = context;
  const sent = config.behaviour.rulesAfterDryRun ? target : applyRules(target, context);
  return validated(actual, applyAs(actual, sent, { manager: ARGOCD_MANAGER, schema, admit }), schema);
}

/** The API server's own prediction, from a recorded dry run or else a modelled one. */
export function serverSideDiff(input: ServerSideInput, context: ModelContext): Sides {
  const reply = replyTo(input, context);
  const includesWebhooks = context.config.compareOptions.includes('IncludeMutationWebhook=true');
  const predicted = includesWebhooks ? reply : withoutAdditions(reply, input, context.schema);
  const finished = (side: KubeObject): KubeObject =>
    [['managedFields'], ['resourceVersion'], ['annotations', LAST_APPLIED]].reduce(
      (rest, keys) => without(rest, 'metadata', ...keys),
      normalize(side, context),
    );
  return { normalizedLive: finished(input.live), predictedLive: finished(remarshalled(predicted, context.schema)) };
}
