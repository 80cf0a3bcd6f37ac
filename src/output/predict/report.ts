// What `predict` has to say, before it takes a format.

import type { Location } from '../../audit/result.ts';
import { gapsOf } from '../../evidence/evidence.ts';
import type { Prediction } from '../../run/predict/app.ts';
import type { Problem } from '../../run/predict/select.ts';
import { count } from '../../util/words.ts';
import type { Failure, Report, ReportedApp } from '../report.ts';
import { withheldFrom } from '../withheld.ts';

export interface PredictedApp extends Omit<ReportedApp, keyof Prediction>, Prediction {
  /** The line that declares the Application. */
  readonly declaredAt?: Location;
  /** The recommended fixes as the lines of a diff of the checkout, where they give one. */
  readonly diff?: readonly string[];
}

export interface PredictReport extends Pick<Report, 'origin' | 'sourceFlags' | 'keepValues'> {
  readonly apps: readonly PredictedApp[];
  readonly failures: readonly (Failure & Pick<PredictedApp, 'declaredAt'>)[];
  readonly problems: readonly Problem[];
  readonly notes: readonly string[];
  /** The commit that the checkout was compared with. */
  readonly base?: string;
}

/** What leaves the machine holds no free-form value that does not differ, unless the user asks for those. */
export const forSharing = <Said>(
  app: PredictedApp,
  { keepValues }: PredictReport,
  say: (app: PredictedApp) => Said,
): Said =>
  keepValues
    ? say(app)
    : withheldFrom(app, (shown) => say({ ...app, findings: shown.findings, editedEvidence: shown.editedEvidence }));

export const describeProblem = ({ message, place, line }: Problem): string =>
  place && !message.includes(place.file) ? `${place.file}${line ? `:${line}` : ''}: ${message}` : message;

export const limitsOfApp = ({ revision, evidence }: PredictedApp): string[] => [
  ...revision.notChecked,
  ...gapsOf(evidence).map(({ message }) => message),
];

/** What holds for every app, and so is said once. */
export function sharedLimits({ apps: [first, ...rest], notes, origin }: PredictReport): string[] {
  const others = rest.map((app) => new Set(limitsOfApp(app)));
  const gaps = first ? gapsOf(first.evidence).map(({ message }) => message) : [];
  const limits = first && rest.length > 0 ? limitsOfApp(first) : gaps;
  const age =
    first && origin.capturedAt ? [`The cluster is as it was at ${origin.capturedAt}, in ${origin.name}.`] : [];
  return [...notes, ...age, ...limits.filter((limit) => others.every((each) => each.has(limit)))];
}

const ORDER = ['fails', 'unknown', 'passes'];

export const worstFirst = (apps: readonly PredictedApp[]): PredictedApp[] =>
  apps.toSorted((a, b) => ORDER.indexOf(a.revision.verdict) - ORDER.indexOf(b.revision.verdict));

/** The answer for the whole checkout. */
export function tallyOf({ apps, failures, problems, base }: PredictReport): string {
  const withVerdict = (verdict: string): number => apps.filter(({ revision }) => revision.verdict === verdict).length;
  const [failing, open, passing] = [
    withVerdict('fails'),
    withVerdict('unknown') + failures.length,
    withVerdict('passes'),
  ];
  const parts = [
    failing > 0 && `${count(failing, 'app')} ${failing === 1 ? 'needs' : 'need'} a fix.`,
    open > 0 && `${count(open, 'app')} could not be judged.`,
    passing > 0 && `${count(passing, 'app')} ${passing === 1 ? 'passes' : 'pass'}.`,
    problems.length > 0 && 'Not everything could be examined.',
  ].filter(Boolean);
  return parts.join(' ') || (base ? 'The change touches no app.' : 'No app was examined.');
}
