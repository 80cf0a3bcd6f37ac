import { configOf } from '../../argocd/compare/config.ts';
import type { ActiveRule } from '../../argocd/compare/rule-match.ts';
import type { Fix, Proposal } from '../../diagnose/fixes/fix.ts';
import { isWithin, samePath } from '../../kube/path.ts';
import { sameResource } from '../../kube/resource.ts';
import { type ActiveEntry, describeEntry, entriesOf, installationConfig, ruleKey } from '../../rules/lint/entries.ts';
import { entryFault, selectorFault } from '../../rules/lint/typos.ts';
import type { RuleProblem, RuleReview } from '../../rules/review.ts';
import { count } from '../../util/words.ts';
import type { AppContext, AuditCheck, Hit, RuleUse } from '../check.ts';
import { diagnosisOf } from '../diagnosis.ts';
import { RESOURCES } from '../needs.ts';
import { fromText, hit, IDLE, withoutLiveObjects } from '../rules/dead-in-git.ts';
import { reviewOf } from '../rules/on-sync.ts';
import { checked, offered } from '../rules/replacement.ts';
import { removalOf, rewriteOf } from '../rules/rewrite.ts';
import { REPLICAS, scaledWorkloads } from '../scaling.ts';

/** Other checks speak of these. */
const ON_SYNC = ['not-respected', 'freezes-list'];

/** A rule for a kind that no app has may be there for the first one that does, so that is only advice. */
const unused = (entries: readonly ActiveEntry[], { matching, hiding, apps }: RuleUse): Hit[] =>
  entries.flatMap((entry) => {
    const key = ruleKey(entry.of, entry.text);
    if (hiding.has(key)) return [];
    const message = `In ${count(apps, 'app')}, ${describeEntry(entry)} matches nothing.`;
    const idle = hit(entry.of, { id: 'no-field', message }, entry.field, entry.text);
    return { ...idle, severity: matching.has(key) ? 'low' : 'advice' };
  });

/** Checked against the differences that the rule was meant for; with none of those, there is nothing to check it on. */
async function correction(context: AppContext, { rule, corrected, meantFor }: RuleReview): Promise<Fix | undefined> {
  const settled = (await diagnosisOf(context)).findings.filter(({ resource, path }) =>
    meantFor.some((each) => resource && sameResource(resource, each.resource) && isWithin(path, each.path)),
  );
  if (!corrected || settled.length === 0) return undefined;
  const proposal: Proposal = {
    kind: 'ignore',
    title: 'Correct the rule',
    reason: settled[0]?.summary ?? '',
    change: { removeRules: [rule], addRules: [corrected] },
    undo: 'Restore the old rule.',
  };
  return checked(context, proposal, settled);
}

/** With no difference to hide, the rule is not needed today. One that works on some objects, or for an autoscaler, is. */
function removal(context: AppContext, review: RuleReview, dead: readonly string[]): Fix | undefined {
  const { rule, corrected, entries, meantFor } = review;
  const isScaled = scaledWorkloads(context).some(({ ref }) =>
    meantFor.some((each) => sameResource(each.resource, ref) && samePath(each.path, REPLICAS)),
  );
  if (corrected && isScaled)
    return rewriteOf(rule, corrected, {
      action: 'Correct',
      summary: 'It then hides the replicas that an autoscaler sets.',
    });
  const going = entries.filter(({ text }) => dead.includes('') || dead.includes(text));
  if (meantFor.some(({ differs }) => differs) || going.some(({ removes }) => removes.length > 0)) return undefined;
  return removalOf(rule, dead.includes('') ? 'whole' : dead);
}

const isFault = ({ id, severity }: RuleProblem): boolean => severity === 'error' && !ON_SYNC.includes(id);

async function fromReview(context: AppContext, review: RuleReview): Promise<Hit[]> {
  const { application, owners } = context.evidence.app;
  const of: ActiveRule = { rule: review.rule, source: 'application' };
  const field = ['spec', 'ignoreDifferences', { index: application.spec.ignoreDifferences?.indexOf(review.rule) ?? 0 }];
  const faults = [{ problems: review.problems, text: '' }, ...(review.entries ?? [])].flatMap(({ problems, text }) => {
    const fault = problems.find(isFault);
    return fault ? { fault, text } : [];
  });
  if (faults.length === 0) return [];
  const offer = offered(
    context,
    (await correction(context, review)) ??
      removal(
        context,
        review,
        faults.map(({ text }) => text),
      ),
  );
  return faults.map(({ fault, text }, position) => ({
    ...hit(of, fault, field, text),
    // One template serves many apps, and not all of them have every object.
    ...(IDLE.includes(fault.id) && owners?.[0]?.kind === 'ApplicationSet' && { severity: 'advice' }),
    ...(position === 0 && offer),
  }));
}

/** Such a rule is about the one object that has it, so only its pointers can be wrong. */
function inAnnotations(context: AppContext): Hit[] {
  const entries = entriesOf(configOf(context.evidence)).filter(({ of }) => of.source === 'annotation');
  const reviews = entries.length === 0 || RESOURCES(context) ? [] : reviewOf(context).rules;
  return entries.flatMap((entry) => {
    const { of, text } = entry;
    const review = reviews.find(({ rule }) => rule === of.rule)?.entries.find((each) => each.text === text);
    const fault = review ? review.problems.find(isFault) : entryFault(entry, context.jq);
    return fault ? { ...hit(of, fault, [], text), field: undefined } : [];
  });
}

async function inApplication(context: AppContext): Promise<Hit[]> {
  const { rules } = configOf(context.evidence);
  if (rules.length === 0) return [];
  if (RESOURCES(context)) return rules.flatMap((rule, index) => withoutLiveObjects(context, rule, index));
  const own = reviewOf(context).rules.filter(({ source }) => source === 'application');
  return (await Promise.all(own.map((review) => fromReview(context, review)))).flat();
}

export const deadRule: AuditCheck = {
  id: 'dead-rule',
  title: 'Rules that do not work',
  topic: 'rule',
  wants: [RESOURCES],
  app: async (context) => [...(await inApplication(context)), ...inAnnotations(context)],
  settings(argocd, jq, use): Hit[] {
    const config = installationConfig(argocd);
    if (!config.error) {
      const entries = entriesOf(config);
      const sound = entries.filter((entry) => !selectorFault(entry.of) && !entryFault(entry, jq));
      return [...fromText(entries, jq), ...(use ? unused(sound, use) : [])];
    }
    const setting = Object.keys(config.settings).findLast((key) => config.error?.includes(key));
    return [
      {
        severity: 'high',
        field: setting ? ['data', setting] : ['data'],
        headline: `Argo CD cannot load its rules: ${config.error}`,
        reason: 'Argo CD reports every app as Unknown.',
        change: { text: 'Correct that key.' },
      },
    ];
  },
};
