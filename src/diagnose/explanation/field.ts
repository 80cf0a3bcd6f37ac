// Follows a field from git into the cluster, to the step at which it stopped being git's.

import type { Jq } from '../../argocd/jq/jq.ts';
import { mayBeTheServers } from '../writer/admission-writer.ts';
import { type AttributedField, nobody, writer } from '../writer/attribution.ts';
import { withWriters } from '../writer/writer.ts';
import { type FieldExplanation, lasting, type Placement, untilSync } from './explanation.ts';
import { type FieldFacts, isScaledToZero, wasAppliedServerSide } from './facts.ts';
import { inFailedApply, inGit } from './in-git.ts';
import { inRender } from './in-render.ts';
import { inRule } from './in-rule.ts';
import { neverStored, storedOtherwise } from './in-storage.ts';
import { byAutoscaler } from './scalers.ts';
import { shapeOf, spellingOf } from './shape.ts';

/** Git's value was sent, and the server can store it. What is left is whoever changed it. */
function afterApply(field: AttributedField): Placement {
  const { attribution, dryRun, live, builtIn } = field;
  const { stage, writer: who } = attribution;
  if (stage === 'other-writer')
    return { origin: { at: 'later-write' }, writer: who, settledBySync: who.type === 'person' };

  if (stage === 'admission' && !(who.type === 'api-server' && who.confidence === 'possible')) {
    // With no dry run to show it, a rewritten value is not the API server's doing just because no webhook matches today.
    const isGone = who.type === 'api-server' && dryRun === 'silent' && !mayBeTheServers(field) && !spellingOf(field);
    // What a webhook adds, the applier does not own. It does own a default that it took over from a client-side apply.
    if (isGone && field.git === undefined && wasAppliedServerSide(field))
      return untilSync({ at: 'unknown', seen: 'field' }, nobody('possible'));
    if (isGone) return lasting({ at: 'admission', isGone }, writer('webhook', null, 'possible'));
    return { origin: { at: 'admission' }, writer: who, settledBySync: dryRun === 'keeps-git' };
  }

  if (isScaledToZero(field)) return untilSync({ at: 'unknown', seen: 'scaled-to-zero' }, nobody('possible'));
  if (spellingOf(field)) return lasting({ at: 'unknown', seen: 'field' }, who);
  const settledBySync = dryRun === 'keeps-git' || (builtIn && live === undefined);
  return { origin: { at: 'unknown', seen: 'field' }, writer: nobody('possible'), settledBySync };
}

/**
 * What no sync could ever settle comes before what the last one did not: a field that the schema lacks is also one
 * that git has and the cluster has not.
 */
const place = (field: AttributedField, jq: Jq): Placement =>
  inRule(field, jq) ??
  neverStored(field) ??
  byAutoscaler(field) ??
  storedOtherwise(field) ??
  inFailedApply(field) ??
  inRender(field) ??
  inGit(field) ??
  afterApply(field);

function explainField(field: AttributedField, jq: Jq): FieldExplanation {
  const placement = place(field, jq);
  return { ...field, ...placement, scope: 'field', shape: shapeOf(field, placement.writer) };
}

export async function explainFields(fields: readonly FieldFacts[], jq: Jq): Promise<FieldExplanation[]> {
  return (await withWriters(fields)).map((field) => explainField(field, jq));
}
