// From findings to checked fixes, one of them recommended.

import type { Jq } from '../argocd/jq/jq.ts';
import type { Evidence, Experiment, ResourceEvidence } from '../evidence/evidence.ts';
import { resourceIn } from '../evidence/lookup.ts';
import { applyEdits } from '../kube/edit.ts';
import { fieldName } from '../kube/path.ts';
import { type KubeObject, resourceKey } from '../kube/resource.ts';
import { groupBy, groupsOf } from '../util/group-by.ts';
import { causeNamed } from './causes/classify.ts';
import { fixInContext } from './contexts.ts';
import { dryRunsWanted } from './diagnose.ts';
import type { Diagnosis, Plan } from './diagnosis.ts';
import { type Finding, MOST_APART } from './finding.ts';
import { replacingFailedRules } from './findings/failed-rules.ts';
import { unfolded } from './findings/lookup.ts';
import type { Fix, FixKind, Proposal } from './fixes/fix.ts';
import { preferred, recommendedAmong } from './fixes/recommend.ts';
import { withSideEffects, withSyncStep } from './fixes/side-effects.ts';
import { afterValues } from './fixes/steady-values.ts';
import type { Subject } from './fixes/subject.ts';
import { checkProposal } from './simulate/check.ts';
import type { Situation } from './simulate/scenario.ts';

const SHOWN_IN_ORDER: readonly FixKind[] = ['git', 'ignore', 'action', 'argocd', 'mutator'];

/** Findings with one key are fixed together. Fields that may have different writers are kept apart. */
function fixKeyOf({ resource, cause, origin, shape, writer, id, path, fields }: Finding): string {
  if (fields || !resource || causeNamed(cause)?.fixesEachField) return id;
  const isInDoubt = origin.at === 'later-write' && shape !== 'added' && writer.confidence === 'possible';
  return JSON.stringify([resourceKey(resource), cause, writer.name, isInDoubt && fieldName(path)]);
}

/** Each finding lists its fixes, so past this many, one fix for all would swell the report. */
const MOST_TOGETHER = 200;

function fixedTogether(findings: readonly Finding[]): (readonly [Finding, ...Finding[]])[] {
  const isForApp = ({ cause, path, fields }: Finding): boolean =>
    Boolean(causeNamed(cause)?.fixesWholeApp) && (path.length > 0 || fields !== undefined);
  const fits = findings.filter(isForApp).length <= MOST_TOGETHER;
  return groupBy(findings, (finding) => (fits && isForApp(finding) ? finding.cause : fixKeyOf(finding)));
}

interface Proposed {
  readonly findings: readonly Finding[];
  readonly resource: ResourceEvidence | undefined;
  readonly proposals: readonly Proposal[];
}

/** A diagnosis with fixes that are not checked yet. */
export interface Draft {
  readonly diagnosis: Diagnosis;
  readonly proposed: readonly Proposed[];
  /** The dry runs that the plan will want if its preferred fixes hold. */
  readonly wanted: readonly Experiment[];
}

function checkedFixes(situation: Situation, { findings, proposals }: Proposed, jq: Jq): Fix[] {
  const checked = proposals.map((proposal) => {
    const check = checkProposal(situation, unfolded(findings), proposal, { jq });
    return { ...withSyncStep(situation.evidence, proposal, check), check };
  });
  const best = recommendedAmong(situation.evidence, findings, checked);
  const settles = findings.map(({ id }) => id);
  return checked
    .map((fix) => ({ ...fix, settles, recommended: fix === best }))
    .sort((a, b) => SHOWN_IN_ORDER.indexOf(a.kind) - SHOWN_IN_ORDER.indexOf(b.kind));
}

/** One sync of the app, or one option, can be the fix of several objects. Past a few, listing them all would swell each. */
function withSharedFixes<Planned extends { readonly fixes: readonly Fix[] }>(planned: readonly Planned[]): Planned[] {
  const keyOf = ({ title, change, steps, edits, steady, check }: Fix): string | undefined =>
    edits || steady || change?.addRules || !(change ?? steps?.[0]?.command)
      ? undefined
      : JSON.stringify([title, change, steps, check.verdict]);
  const alike = groupsOf(
    planned.flatMap(({ fixes }) => fixes),
    keyOf,
  );
  const shared = (fix: Fix): Fix => {
    const key = keyOf(fix);
    const same = (key && alike.get(key)) || [];
    return same.length > 1 && same.length <= MOST_APART
      ? { ...fix, settles: same.flatMap(({ settles }) => settles) }
      : fix;
  };
  return planned.map((each) => ({ ...each, fixes: each.fixes.map(shared) }));
}

/** A fix for a random render shares its sync with the other recommended ones. */
function withOneSync<Planned extends { readonly fixes: readonly Fix[] }>(
  evidence: Evidence,
  planned: readonly Planned[],
): readonly Planned[] {
  const values = planned.flatMap(({ fixes }) => fixes).find(({ steady, recommended }) => steady && recommended);
  if (!values) return planned;
  const ordered = (fix: Fix): Fix => (fix.recommended ? { ...fix, ...afterValues(evidence, values, fix) } : fix);
  return planned.map((each) => ({ ...each, fixes: each.fixes.map(ordered) }));
}

function proposalsFor(diagnosis: Diagnosis, subject: Subject): Proposal[] {
  const { evidence, findings, jq } = subject;
  return (causeNamed(findings[0].cause)?.propose(subject) ?? []).map((proposal) =>
    fixInContext(
      evidence,
      withSideEffects(diagnosis, findings, replacingFailedRules(evidence, findings, proposal, jq)),
    ),
  );
}

const expressionsIn = ({ change }: Proposal): string[] =>
  (change?.addRules ?? []).flatMap((rule) => rule.jqPathExpressions ?? []);

const editedManifest = ({ resource }: Proposed, proposal: Proposal | undefined): KubeObject | null =>
  proposal?.edits?.length ? applyEdits(resource?.target ?? null, proposal.edits) : null;

export function draftFixes(diagnosis: Diagnosis, { jq }: { readonly jq: Jq }): Draft {
  const { evidence } = diagnosis;
  const proposed = fixedTogether(diagnosis.findings).map((findings) => {
    const resource = resourceIn(evidence, findings[0].resource);
    const [first = findings[0], ...rest] = unfolded(findings);
    const subject = { evidence, resource, findings: [first, ...rest], jq } as const;
    return { findings, resource, proposals: proposalsFor(diagnosis, subject) };
  });
  const manifests = proposed.map((each) => editedManifest(each, preferred(each.proposals)));
  return { diagnosis, proposed, wanted: dryRunsWanted(evidence, manifests) };
}

/** `evidence` is the diagnosis's own, with any dry runs of fixes since. Those have no bearing on the findings. */
export function checkDraft(draft: Draft, evidence: Evidence, { jq }: { readonly jq: Jq }): Plan {
  const { proposed } = draft;
  const diagnosis = { ...draft.diagnosis, evidence };
  jq.confirmAll(
    proposed.flatMap(({ proposals }) => proposals.flatMap(expressionsIn)),
    proposed[0]?.resource?.live ?? {},
  );
  const checked = proposed.map((each) => ({ ...each, fixes: checkedFixes(diagnosis, each, jq) }));
  const planned = withSharedFixes(withOneSync(evidence, checked));
  const fixesOf = new Map(planned.flatMap(({ findings, fixes }) => findings.map((finding) => [finding, fixes])));
  const manifests = planned.map((each) =>
    editedManifest(
      each,
      each.fixes.find(({ recommended }) => recommended),
    ),
  );
  return {
    ...diagnosis,
    findings: diagnosis.findings.map((finding) => ({ ...finding, fixes: fixesOf.get(finding) ?? [] })),
    wanted: [...diagnosis.wanted, ...dryRunsWanted(evidence, manifests)],
  };
}
