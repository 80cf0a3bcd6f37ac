// From findings to checked fixes, one of them recommended.
import { CAUSES } from '../causes/all.ts';
import type { Finding } from '../findings/finding.ts';
import { checkProposal, resourceOf } from '../fixes/check.ts';
import type { Fix, FixKind, Proposal } from '../fixes/fix.ts';
import { withSideEffects } from '../fixes/side-effects.ts';
import type { Situation } from '../fixes/stage.ts';
import type { Subject } from '../fixes/subject.ts';
import type { Jq } from '../jq/jq.ts';
import { applyEdits } from '../object/edit.ts';
import { groupBy } from '../object/group-by.ts';
import { fieldName } from '../object/path.ts';
import { resourceKey } from '../object/resource.ts';
import { dryRunsWanted } from './diagnose.ts';
import type { Diagnosis, Plan } from './diagnosis.ts';
import { replacingFailedRules } from './failed-rules.ts';

const SHOWN_IN_ORDER: readonly FixKind[] = ['git', 'ignore', 'action', 'argocd', 'mutator'];

const causeOf = (finding: Finding): (typeof CAUSES)[number] | undefined =>
  CAUSES.find(({ id }) => id === finding.cause);

/** Findings with one key are fixed together. Fields that may have different writers are kept apart. */
function fixKeyOf(finding: Finding): string {
  const { resource, cause, writer, id, path } = finding;
  if (causeOf(finding)?.fixesEachField || !resource) return id;
  const isInDoubt = cause === 'controller-overwrite' && writer.confidence === 'possible';
  return JSON.stringify([resourceKey(resource), cause, writer.name, isInDoubt && fieldName(path)]);
}

/** Checks proposals that come in order of preference, and recommends the first that is sound. */
function checkedFixes(
  situation: Situation,
  findings: readonly Finding[],
  proposals: readonly Proposal[],
  jq: Jq,
): Fix[] {
  const checked = proposals.map((proposal) => ({
    ...proposal,
    check: checkProposal(situation, findings, proposal, { jq }),
  }));
  const sound = checked.filter(({ check }) => check.verdict !== 'fails');
  const best = sound.find(({ drawback }) => !drawback) ?? sound[0];
  const settles = findings.map(({ id }) => id);
  return checked
    .map((fix) => ({ ...fix, settles, recommended: fix === best }))
    .sort((a, b) => SHOWN_IN_ORDER.indexOf(a.kind) - SHOWN_IN_ORDER.indexOf(b.kind));
}

function proposalsFor(diagnosis: Diagnosis, subject: Subject): Proposal[] {
  const { evidence, findings, jq } = subject;
  return (causeOf(findings[0])?.propose(subject) ?? []).map((proposal) =>
    withSideEffects(diagnosis, findings, replacingFailedRules(evidence, findings, proposal, jq)),
  );
}

const expressionsIn = ({ change }: Proposal): string[] =>
  (change?.addRules ?? []).flatMap((rule) => rule.jqPathExpressions ?? []);

export function planFixes(diagnosis: Diagnosis, { jq }: { readonly jq: Jq }): Plan {
  const { evidence } = diagnosis;
  const proposed = groupBy(diagnosis.findings, fixKeyOf).map((findings) => {
    const resource = resourceOf(diagnosis, findings[0]);
    return { findings, resource, proposals: proposalsFor(diagnosis, { evidence, resource, findings, jq }) };
  });
  jq.confirmAll(
    proposed.flatMap(({ proposals }) => proposals.flatMap(expressionsIn)),
    proposed[0]?.resource?.live ?? {},
  );
  const planned = proposed.map((each) => ({
    ...each,
    fixes: checkedFixes(diagnosis, each.findings, each.proposals, jq),
  }));
  const fixesOf = new Map(planned.flatMap(({ findings, fixes }) => findings.map((finding) => [finding, fixes])));
  const edited = planned.flatMap(({ resource, fixes }) =>
    fixes
      .filter(({ recommended, edits }) => recommended && edits?.length)
      .map(({ edits = [] }) => applyEdits(resource?.target ?? null, edits)),
  );
  return {
    ...diagnosis,
    findings: diagnosis.findings.map((finding) => ({ ...finding, fixes: fixesOf.get(finding) ?? [] })),
    wanted: [...diagnosis.wanted, ...dryRunsWanted(evidence, edited)],
  };
}
