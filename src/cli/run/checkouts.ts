// What a checkout adds to a report. The code that renders is loaded only for an app that has one.

import { relative } from 'node:path';
import { checkoutWarnings, hasCheckout, type Workspace } from '../../checkout/workspace.ts';
import type { Plan } from '../../diagnose/diagnosis.ts';
import { afterTrying, valueFixesOf } from '../../diagnose/fixes/recommend.ts';
import { withFindings } from '../../output/export/choose.ts';
import { gitChoices, needingPerson, type Obstacles } from '../../output/export/exportable.ts';
import type { PatchOptions } from '../../output/export/patch.ts';
import type { ReportedApp } from '../../output/report.ts';
import { forDiagnosis, MOST_RENDERS } from '../../run/render-twice.ts';
import type { Source } from '../../sources/source.ts';
import { describeError } from '../../util/errors.ts';

async function locationsOf(plan: Plan, workspace: Workspace): Promise<ReportedApp['locations']> {
  const fields = plan.findings.flatMap(({ resource, ...finding }) => (resource ? [{ ...finding, resource }] : []));
  const { describeLocation, locateFields } = await import('../../checkout/locate.ts');
  const places = await locateFields(workspace, plan.evidence, fields);
  return new Map(
    places.flatMap((place, position) => {
      const field = fields[position];
      // No value is searched for behind a random field, so none is ruled out.
      const isKnown = field && (place.found || field.origin.at !== 'render');
      return isKnown ? [[field.id, { ...place, text: describeLocation(place) }]] : [];
    }),
  );
}

const forAllFixes = (plan: Plan, reason: string): Obstacles =>
  new Map(gitChoices(plan).map(({ fix }) => [fix, reason]));

const isSpent = ({ allowance }: Workspace): boolean => (allowance?.left ?? 0) < 0;

const SPENT = `whydrift stopped after ${MOST_RENDERS} renders, so a source line or a warning about a patch may be missing. An export has no such limit.`;

/** Makes the patch that `export` would, and throws it away. */
async function obstaclesOf(plan: Plan, options: PatchOptions): Promise<Obstacles> {
  const choices = gitChoices(plan);
  if (choices.length === 0) return new Map();
  const { obstaclesToPatch } = await import('../../output/export/patch.ts');
  return obstaclesToPatch(choices, options).catch((error) =>
    isSpent(options.checkouts) ? new Map() : forAllFixes(plan, describeError(error)),
  );
}

/** Someone else's chart gets a git fix only where that gives a patch, and else an option or a rule. */
async function withWaysOut(given: Plan, options: PatchOptions): Promise<Plan> {
  let plan = given;
  for (const fix of valueFixesOf(given)) {
    const { patchFor } = await import('../../output/export/patch.ts');
    const obstacle = await patchFor(withFindings([{ plan, fix }]), options).then(
      ({ outcomes }) => outcomes.find(({ status }) => status === 'needs-a-person' || status === 'no-source')?.detail,
      (error) =>
        isSpent(options.checkouts)
          ? `${MOST_RENDERS} renders found no value of the chart for it.`
          : describeError(error),
    );
    plan = afterTrying(plan, fix, obstacle);
  }
  return plan;
}

const fromHere = (directory: string): string =>
  directory.startsWith(process.cwd()) ? relative(process.cwd(), directory) || '.' : directory;

export const checkoutFlagsFor = ({ checkouts, chartDir }: Workspace): string[] => [
  ...checkouts.filter(({ named }) => named).flatMap(({ root }) => ['--repo', fromHere(root)]),
  ...(chartDir ? ['--chart-dir', fromHere(chartDir)] : []),
];

const withoutCheckout = (plan: Plan, reason: string): ReportedApp => ({
  ...needingPerson(plan, forAllFixes(plan, reason)),
  checkoutWarnings: [reason],
});

/** The plan with the file and line of each field, and a warning on each recommended git fix that gives no patch. */
export async function withCheckout(
  plan: Plan,
  source: Pick<Source, 'listApps'>,
  workspace: Workspace,
  wasAskedFor: boolean,
): Promise<ReportedApp> {
  const { application } = plan.evidence.app;
  if (!plan.findings.some(({ resource }) => resource) && gitChoices(plan).length === 0) return plan;
  try {
    if (!(await hasCheckout(workspace, application)))
      return wasAskedFor ? withoutCheckout(plan, "No --repo is a checkout of this app's repository.") : plan;
    // What decides the advice gets the renders first.
    const checkouts = forDiagnosis(workspace, plan.evidence);
    const options = { checkouts, applications: await source.listApps().catch(() => undefined) };
    const advised = await withWaysOut(plan, options);
    return {
      ...needingPerson(advised, await obstaclesOf(advised, options)),
      locations: await locationsOf(plan, checkouts),
      checkoutFlags: checkoutFlagsFor(workspace),
      checkoutWarnings: [...(await checkoutWarnings(workspace, application)), ...(isSpent(checkouts) ? [SPENT] : [])],
    };
  } catch (error) {
    return withoutCheckout(plan, `Could not read the checkout: ${describeError(error)}`);
  }
}
