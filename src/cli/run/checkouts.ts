// The user's checkouts, for `diagnose` and `export`. The code that renders is loaded only for an app that has one.
import type { Plan } from '../../diagnosis/diagnosis.ts';
import type { Evidence } from '../../evidence/evidence.ts';
import { checkoutWarnings, hasCheckout, type Workspace } from '../../repo/workspace.ts';
import type { ReportedApp } from '../../report/report.ts';
import type { Source } from '../../sources/source.ts';
import { describeError } from '../../text/errors.ts';
import { needsALook } from './examine.ts';

async function withUnstableFields(workspace: Workspace, evidence: Evidence): Promise<Evidence> {
  const { application } = evidence.app;
  if (!needsALook(application) || !(await hasCheckout(workspace, application))) return evidence;
  const { findUnstableFields } = await import('../../repo/render.ts');
  const unstableFields = await findUnstableFields(workspace, evidence);
  return unstableFields ? { ...evidence, app: { ...evidence.app, unstableFields } } : evidence;
}

/** The source, with two renders of each app's checkout added to its evidence. */
export const renderingTwice = (source: Source, workspace: Workspace): Source => ({
  ...source,
  gather: async (application, options) => withUnstableFields(workspace, await source.gather(application, options)),
});

/** The plan with the file and line of each field. A checkout that cannot be read costs only those. */
export async function located(plan: Plan, workspace: Workspace, wasAskedFor: boolean): Promise<ReportedApp> {
  const { application } = plan.evidence.app;
  const fields = plan.findings.flatMap(({ id, resource, path }) => (resource ? [{ id, resource, path }] : []));
  if (fields.length === 0) return plan;
  try {
    if (!(await hasCheckout(workspace, application))) {
      return wasAskedFor ? { ...plan, checkoutWarnings: ["No --repo is a checkout of this app's repository."] } : plan;
    }
    const { describeLocation, locateFields } = await import('../../repo/locate.ts');
    const places = await locateFields(workspace, plan.evidence, fields);
    const locations = new Map(
      places.map((place, position) => [fields[position]?.id ?? '', { ...place, text: describeLocation(place) }]),
    );
    return { ...plan, locations, checkoutWarnings: await checkoutWarnings(workspace, application) };
  } catch (error) {
    return { ...plan, checkoutWarnings: [`Could not read the checkout: ${describeError(error)}`] };
  }
}
