// The prediction for one app of a checkout, beside what it was at the base.

import { configOf } from '../../argocd/compare/config.ts';
import { guardOf } from '../../argocd/guards.ts';
import type { Jq } from '../../argocd/jq/jq.ts';
import { lossOf } from '../../argocd/stored-data.ts';
import { auditApp } from '../../audit/audit.ts';
import { deadRule } from '../../audit/checks/dead-rule.ts';
import { frozenList } from '../../audit/checks/frozen-list.ts';
import { miscasedField } from '../../audit/checks/miscased-field.ts';
import type { AuditFinding } from '../../audit/result.ts';
import type { Diagnosis, Plan, PlannedFinding } from '../../diagnose/diagnosis.ts';
import type { Evidence } from '../../evidence/evidence.ts';
import { createRedactor, redactorOf } from '../../evidence/redact.ts';
import { isWithin } from '../../kube/path.ts';
import { describeResource, resourceKey } from '../../kube/resource.ts';
import { broughtBy, changeOutcome, costlyPrunes } from '../../predict/change.ts';
import type { Doubt } from '../../predict/doubts.ts';
import type { ChangeOutcome } from '../../predict/outcome.ts';
import { completePlan } from '../investigate.ts';
import { type Followed, forecast, withFixes } from './forecast.ts';
import type { Render, Setting } from './prepare.ts';

export interface Prediction extends Plan {
  readonly revision: ChangeOutcome;
  /** The app before its sync, which tells what that sync does. */
  readonly unsynced: Diagnosis;
  /** Ignore rules that will do nothing, or will keep later changes back, and fields that are dropped unseen. */
  readonly risks: readonly AuditFinding[];
}

/** The app at one commit. */
export interface Side extends Pick<Setting, 'destination' | 'neighbours'> {
  readonly render: Render;
}

export interface Request extends Pick<ChangeOutcome, 'revision' | 'change'> {
  readonly head?: Side;
  readonly base?: Side;
  readonly doubts: readonly Doubt[];
}

async function ruleRisks(evidence: Evidence, jq: Jq): Promise<readonly AuditFinding[]> {
  const { rules, systemRules } = configOf(evidence);
  if (rules.length === 0 && !systemRules.some(({ source }) => source === 'annotation')) return [];
  // Beside live objects, a field that nothing has may be still to come. Without them, the check goes by the schema.
  const gaps = [{ topic: 'comparison', message: 'Only the rules are read.' } as const];
  const audits = await Promise.all([
    auditApp({ evidence, jq }, [deadRule, frozenList]),
    auditApp({ evidence: { ...evidence, app: { ...evidence.app, gaps } }, jq }, [deadRule]),
  ]);
  const [byObjects = [], bySchema = []] = audits.map(({ findings }) => findings);
  const isTold = ({ id, field }: AuditFinding): boolean =>
    byObjects.some((each) => each.id === id || (field && each.field && isWithin(field, each.field)));
  return [...byObjects, ...bySchema.filter((each) => !isTold(each))];
}

async function risksIn(evidence: Evidence | undefined, jq: Jq): Promise<readonly AuditFinding[]> {
  if (!evidence) return [];
  const { findings } = await auditApp({ evidence, jq }, [miscasedField]);
  return [...findings, ...(await ruleRisks(evidence, jq))].filter(
    ({ accepted, severity }) => !accepted && severity !== 'advice',
  );
}

function follow({ render, destination, neighbours }: Side, jq: Jq, base?: Followed, isNew = false): Promise<Followed> {
  // One redactor for all of an app, so that equal secrets have equal masks at both commits and in the cluster.
  const known = base?.after.evidence.app ?? destination.deployed;
  const redactor = known ? redactorOf(known.application) : createRedactor();
  return forecast(render, { destination, neighbours, redactor, jq, atBase: base?.after.evidence, isNew });
}

/** Only its finalizer makes an Application take its objects along. */
function deletion({ before, after }: Followed, { revision }: Request): Prediction {
  const { application, resources } = after.evidence.app;
  const cascades = application.metadata.finalizers?.some((each) => each.startsWith('resources-finalizer.argocd'));
  const losses = resources
    .filter((each) => cascades && lossOf(each) && !guardOf('Delete', after.evidence, each.live))
    .map((each) => `Deleting the app would delete ${describeResource(each.ref)} and ${lossOf(each)?.what}.`);
  const outcome: ChangeOutcome = {
    revision,
    beforeSync: 'Unknown',
    afterSync: 'Unknown',
    summary: `The change deletes the app, ${cascades ? 'with all that it deployed' : 'and leaves what it deployed in the cluster'}.`,
    notChecked: [],
    verdict: losses.length > 0 ? 'fails' : 'passes',
    change: 'deleted',
    losses,
    unchanged: [],
    cured: [],
  };
  return {
    ...after,
    state: null,
    summary: outcome.summary,
    findings: [],
    revision: outcome,
    unsynced: before,
    risks: [],
  };
}

/** The other app's sync puts its own mark on the object, and only until then is it this app's to prune. */
function withNewHome(finding: PlannedFinding, { neighbours }: Side): PlannedFinding {
  const { resource } = finding;
  const home = resource && neighbours.rivalFor(resourceKey(resource), undefined)?.replace('_', '/');
  if (!resource || !home) return finding;
  const headline = `${describeResource(resource)} moves to the app ${home}. If this app is pruned before ${home} syncs, it is deleted.`;
  return { ...finding, headline };
}

export async function predictApp(request: Request, jq: Jq): Promise<Prediction> {
  const { head } = request;
  const base = request.base && (await follow(request.base, jq));
  if (!head) {
    if (!base) throw new Error('A prediction needs the app at one commit at least.');
    return deletion(base, request);
  }
  const followed = await follow(head, jq, base, request.change === 'added');
  const { before } = followed;
  const planned = await withFixes(followed, broughtBy(followed.after, base), jq);
  const outcome = changeOutcome({ ...planned, doubts: [...request.doubts, ...planned.doubts] }, base, request);
  const prunes = costlyPrunes(before, base);
  const pruned =
    prunes.length > 0 ? await completePlan(followed, { ...before, findings: prunes, wanted: [] }, { jq }) : undefined;
  const known = new Set((await risksIn(base?.after.evidence, jq)).map(({ id }) => id));
  return {
    ...planned.after,
    summary: outcome.summary,
    findings: [...(pruned?.findings ?? []).map((each) => withNewHome(each, head)), ...planned.after.findings],
    revision: outcome,
    unsynced: before,
    risks: (await risksIn(planned.after.evidence, jq)).filter(({ id }) => !known.has(id)),
  };
}
