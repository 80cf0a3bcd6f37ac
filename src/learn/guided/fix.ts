import type { PlannedFinding } from '../../diagnosis/diagnosis.ts';
import type { Fix } from '../../fixes/fix.ts';
import { series } from '../../text/words.ts';
import { byLabel, type Choice, type GuidedQuestion, termsFor } from './question.ts';

function fixChoice({ title: label, kind, reason, recommended, drawback, needsDecision, check }: Fix): Choice {
  const wrong = (why: string): Choice => ({ label, right: false, why });
  if (recommended) return { label, right: true, why: `${reason} ${check.summary}` };
  if (check.verdict === 'fails') return wrong(check.summary);
  if (drawback) return wrong(`It has a drawback. ${drawback}`);
  if (check.freezes.length > 0) return wrong(`Later changes to ${series(check.freezes)} would never be applied.`);
  if (check.hides.length > 0) return wrong(`From then on, Argo CD would not show changes to ${series(check.hides)}.`);
  if (kind === 'ignore') return wrong('A rule hides the difference, and another fix here removes it.');
  const standing = needsDecision ? 'That is yours to decide.' : 'That is a fair way too, though not the first choice.';
  return { label, right: true, why: `${standing} ${check.summary}` };
}

export function fixQuestion({ fixes, headline }: PlannedFinding): GuidedQuestion | undefined {
  if (!fixes.some(({ recommended }) => recommended)) return undefined;
  return {
    step: 'fix',
    facts: [{ label: 'cause', text: headline }],
    terms: termsFor(...(fixes.some(({ kind }) => kind === 'ignore') ? ['ignore-differences'] : [])),
    prompt: 'What would you do about it?',
    hint: 'Prefer the fix that ends the disagreement, lasts through the next sync, and hides nothing.',
    choices: byLabel(fixes.map(fixChoice)),
  };
}

export function checkQuestion({ fixes }: PlannedFinding): GuidedQuestion | undefined {
  const fix = fixes.find(({ recommended }) => recommended);
  if (fix?.check.verdict !== 'holds' || fix.check.afterSync !== 'Synced') return undefined;
  const { summary, hides, freezes } = fix.check;
  const lost = [...hides, ...freezes];
  const cost = lost.length > 0 ? `A later change to ${series(lost)} would be lost on Argo CD.` : 'It hides nothing.';
  const choice = (label: string, right: boolean, objection: string): Choice => ({
    label,
    right,
    why: right ? `${summary} ${cost}` : objection,
  });
  return {
    step: 'check',
    facts: [{ label: 'fix', text: fix.title }],
    terms: termsFor('comparison'),
    prompt: 'You make that fix and sync, and the writer has its turn again. What then?',
    hint: 'Ask two things. Is anything left to disagree about? Is every field that git declares still compared?',
    choices: [
      choice('Synced, and every later change in git still shows', lost.length === 0, cost),
      choice(
        'Synced, but some later changes would be missed',
        lost.length > 0,
        'This fix stops no field from being compared.',
      ),
      choice('OutOfSync again', false, 'The check ran a sync and the writer, and found no difference left.'),
    ],
  };
}
