// The five steps for one finding.
import type { Plan } from '../../diagnosis/diagnosis.ts';
import { gapsOf } from '../../evidence/evidence.ts';
import type { Finding } from '../../findings/finding.ts';
import { describeResource } from '../../object/resource.ts';
import { capitalised } from '../../text/words.ts';
import type { Entry } from '../fleet/entry.ts';
import { faint, joined, type Line, line, styled } from '../screen/line.ts';
import { hanging, wrapped } from '../screen/wrap.ts';
import type { Place } from '../state/state.ts';
import { STEPS, type Step, type WalkView } from '../state/view.ts';
import { bullets } from '../steps/parts.ts';
import { whatLines } from '../steps/what.ts';
import { whoLines } from '../steps/who.ts';
import type { Loaded } from '../work/slot.ts';
import { caveatLines } from './app.ts';
import type { Content, Model } from './content.ts';
import { fixSteps } from './fixes.ts';
import { fieldOf, marksOf, waitingLines } from './labels.ts';
import { openQuestions, questionContent } from './question.ts';

const tabs = (current: Step): Line =>
  joined(
    STEPS.map((step, position) => {
      const label = `${position + 1} ${capitalised(step)}`;
      return step === current ? styled('selected', `[${label}]`) : faint(` ${label} `);
    }),
    ' ',
  );

function sourceLines({ work, textWidth }: Model, entry: Entry, view: WalkView, finding: Finding): Line[] {
  const { value, error, busy } = work.location((entry.diagnosis ?? view.origin).evidence, finding);
  if (!value) return error ? wrapped(styled('warn', error), textWidth) : [];
  return [
    ...hanging(faint('In the checkout: '), busy ? faint('looking…') : line(value.place), textWidth),
    ...bullets(value.warnings, textWidth, styled('warn', '! ')),
  ];
}

const hasFinding = (findings: readonly Finding[] | undefined, id: string): boolean =>
  findings?.some((each) => each.id === id) ?? false;

type Body = Omit<Content, 'crumbs'>;

function stepBody(model: Model, place: Place<WalkView>, entry: Entry, plan: Loaded<Plan>, finding: Finding): Body {
  const { view } = place;
  const { state, textWidth } = model;
  const planned = plan.value?.findings.find(({ id }) => id === view.finding);
  const questions = state.guided && planned ? openQuestions(planned, view) : [];
  const question = questions.find(({ step }) => step === view.step);
  const pending = { scope: view.step, text: waitingLines(plan, 'Building and checking the fixes', textWidth) };
  if (state.guided && !planned) return pending;
  if (question) return questionContent(question, place, textWidth);
  if (view.step === 'what' || view.step === 'who') {
    const command = finding.commands[view.step];
    const holdBack = questions.some(({ step }) => step === 'who');
    const gaps = gapsOf((plan.value ?? view.origin).evidence);
    const text =
      view.step === 'what'
        ? whatLines(finding, textWidth, { holdBack, source: sourceLines(model, entry, view, finding) })
        : whoLines(finding, textWidth, { allWebhooks: view.allWebhooks, gaps });
    return { scope: view.step, text, output: command ? { noun: 'the command', text: () => command } : undefined };
  }
  return plan.value && planned ? fixSteps(model, place, plan.value, planned) : pending;
}

export function walkView(model: Model, place: Place<WalkView>, entry: Entry): Content {
  const { view } = place;
  const current = hasFinding(entry.diagnosis?.findings, view.finding) ? entry.diagnosis : undefined;
  const diagnosis = current ?? view.origin;
  const plan = model.work.plan(diagnosis);
  const findings = hasFinding(plan.value?.findings, view.finding) ? plan.value?.findings : diagnosis.findings;
  const finding = findings?.find(({ id }) => id === view.finding);
  if (!finding) return { scope: 'text', crumbs: [entry.name], text: [] };
  const body = stepBody(model, place, entry, plan, finding);
  const gone = styled('warn', 'The newest diagnosis no longer has this difference.');
  return {
    app: entry.key,
    page: finding.cause,
    marks: marksOf(entry.key, [finding]),
    ...body,
    crumbs: [entry.name, ...(finding.resource ? [describeResource(finding.resource)] : []), fieldOf(finding)],
    top: [tabs(view.step), ...(current ? caveatLines(entry, model.textWidth) : [gone]), ...(body.top ?? [])],
  };
}
