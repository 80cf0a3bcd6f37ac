// Which fixes go into an export.
import type { Plan, PlannedFinding } from '../../diagnose/diagnosis.ts';
import type { Fix } from '../../diagnose/fixes/fix.ts';
import { holdsMask, holdsWithheld } from '../../evidence/mask.ts';
import { UserError } from '../../util/errors.ts';
import { groupBy } from '../../util/group-by.ts';
import { series } from '../../util/words.ts';
import { appNameOf } from '../report.ts';
import { idsOf, withNamedFields } from './fields.ts';

export interface Choice {
  readonly plan: Plan;
  readonly fix: Fix;
}

export type ExportKind = 'git' | 'ignore' | 'argocd';

const NOUNS: Record<ExportKind, string> = { git: 'git fix', ignore: 'ignore rule', argocd: 'Argo CD setting' };

interface Wish {
  readonly kind: ExportKind;
  readonly findingIds?: readonly string[];
  /** Of rules, only those that go into the object's own manifest. */
  readonly byAnnotation?: boolean;
}

const NO_ANNOTATION = 'An annotation needs Argo CD 3.6, and cannot hold a rule for the items of a list.';

/** A choice with the findings that its fix settles. */
export interface SettlingChoice extends Choice {
  readonly findings: readonly PlannedFinding[];
}

export const withFindings = (choices: readonly Choice[]): SettlingChoice[] =>
  groupBy(choices, ({ plan }) => plan).flatMap((ofApp) => {
    const byId = new Map(ofApp[0].plan.findings.map((finding) => [finding.id, finding]));
    return ofApp.map((choice) => ({ ...choice, findings: choice.fix.settles.flatMap((id) => byId.get(id) ?? []) }));
  });

/** Why the fix must not be exported, as a sentence. */
export function objectionTo(fix: Fix): string | undefined {
  if (fix.check.verdict === 'fails') return `"${fix.title}" fails its check: ${fix.check.summary}`;
  if (fix.edits?.some((edit) => edit.op !== 'remove' && holdsMask(edit.value))) {
    return `"${fix.title}" needs a Secret's value, which is never written to git.`;
  }
  if (fix.edits?.some((edit) => edit.op !== 'remove' && holdsWithheld(edit.value))) {
    return `"${fix.title}" needs a value that the snapshot withholds. Capture it with --keep-values.`;
  }
  return undefined;
}

const hasContent = (fix: Fix): boolean => Boolean(fix.edits?.length || fix.change);

/** Lower is better. Among equals, the plan's own order holds. */
const demerits = (fix: Fix): number =>
  [!fix.recommended, fix.needsDecision, !hasContent(fix), fix.drawback, fix.check.verdict !== 'holds'].reduce<number>(
    (sum, fault) => sum * 2 + Number(Boolean(fault)),
    0,
  );

function whyLeftOut(finding: PlannedFinding, kind: ExportKind, fits: (fix: Fix) => boolean): string {
  const fix = finding.fixes.find(fits);
  if (!fix && finding.fixes.some((each) => each.kind === kind)) return NO_ANNOTATION;
  const decision = finding.fixes.find((each) => fits(each) && !objectionTo(each));
  if (decision) return `"${decision.title}" needs your decision. Pass --finding ${finding.id} to export it.`;
  const instead = finding.fixes.find((each) => each.recommended);
  const advice = instead ? ` Recommended instead (${instead.kind}): ${instead.title}.` : '';
  return `${(fix && objectionTo(fix)) ?? `It has no ${NOUNS[kind]}.`}${advice}`;
}

function refuseUnknown(plans: readonly Plan[], ids: readonly string[]): void {
  const known = new Set(plans.flatMap((plan) => plan.findings.flatMap(idsOf)));
  const unknown = ids.filter((id) => !known.has(id));
  if (unknown.length === 0) return;
  throw new UserError(`There is no finding with the id ${series(unknown, 'or')}.`, 'whydrift diagnose shows the ids.');
}

function bestFixes(plan: Plan, findings: readonly PlannedFinding[], allows: (fix: Fix) => boolean): Choice[] {
  const settled = new Set<string>();
  return findings.flatMap((finding) => {
    if (settled.has(finding.id)) return [];
    const [fix] = finding.fixes.filter(allows).sort((a, b) => demerits(a) - demerits(b));
    for (const id of fix?.settles ?? []) settled.add(id);
    return fix ? [{ plan, fix }] : [];
  });
}

/**
 * The best fix of the kind for each finding, and a warning for each finding that gets none.
 * A fix that needs a decision is taken only where its finding is named, or where there is nothing else.
 */
export function chooseFixes(
  wholePlans: readonly Plan[],
  { kind, findingIds = [], byAnnotation }: Wish,
): { choices: Choice[]; warnings: string[] } {
  refuseUnknown(wholePlans, findingIds);
  const named = new Set(findingIds);
  const plans = wholePlans.map((plan) => withNamedFields(plan, named));
  const isWanted = (finding: PlannedFinding): boolean => !named.size || idsOf(finding).some((id) => named.has(id));
  const wanted = (plan: Plan): PlannedFinding[] => plan.findings.filter(isWanted);
  const fits = (fix: Fix): boolean => fix.kind === kind && (!byAnnotation || Boolean(fix.edits?.length));
  const choose = (decided: boolean): Choice[] =>
    plans.flatMap((plan) =>
      bestFixes(plan, wanted(plan), (fix) => fits(fix) && !objectionTo(fix) && (decided || !fix.needsDecision)),
    );
  const plain = choose(named.size > 0);
  const choices = plain.length ? plain : choose(true);
  const settled = new Set(choices.flatMap(({ plan, fix }) => fix.settles.map((id) => `${appNameOf(plan)} ${id}`)));
  const warnings = plans.flatMap((plan) => [
    ...new Set(
      wanted(plan)
        .filter(({ id }) => !settled.has(`${appNameOf(plan)} ${id}`))
        .map((finding) => `${appNameOf(plan)}: left out: ${finding.summary}. ${whyLeftOut(finding, kind, fits)}`),
    ),
  ]);
  return { choices, warnings };
}
