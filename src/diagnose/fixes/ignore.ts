// The ignore rule as a fix, with the sync options that make it last.

import { type ConfigChange, configOf } from '../../argocd/compare/config.ts';
import { sendsWholeList } from '../../argocd/compare/respect.ts';
import { RESPECT_IGNORE_DIFFERENCES } from '../../argocd/compare/strategy.ts';
import { isTrackingMark } from '../../argocd/tracking-mark.ts';
import { type Application, syncOptionsOf } from '../../evidence/application.ts';
import { holdsMask } from '../../evidence/mask.ts';
import { commonParent } from '../../kube/many-paths.ts';
import { fieldName, isItemStep } from '../../kube/path.ts';
import { schemaAt } from '../../kube/schema.ts';
import { forAllItems, narrowestRule, type Reach } from '../../rules/narrowest.ts';
import type { FieldFacts } from '../explanation/facts.ts';
import { type Finding, MOST_APART } from '../finding.ts';
import { describeWriter } from '../writer/attribution.ts';
import type { Proposal } from './fix.ts';
import { asAnnotation } from './ignore-annotation.ts';
import { fieldsOf, nameFields, type Subject } from './subject.ts';

export const ONLY_OUT_OF_SYNC = 'ApplyOutOfSyncOnly=true';

const isInCustomList = ({ evidence, resource, path, schema }: FieldFacts): boolean =>
  path.some(
    (step, depth) =>
      isItemStep(step) && sendsWholeList(configOf(evidence), resource.target, schemaAt(schema, path.slice(0, depth))),
  );

const respects = (app: Application): boolean => syncOptionsOf(app).includes(RESPECT_IGNORE_DIFFERENCES);

/** Its other rules may need the option. */
const keepsRespect = (app: Application): boolean => respects(app) && (app.spec.ignoreDifferences ?? []).length > 0;

function optionsForCustomList(
  app: Application,
  fields: readonly FieldFacts[],
): Pick<Proposal, 'warnings'> & { options: ConfigChange } {
  const overwritesGit = fields.some(({ git }) => git !== undefined);
  return {
    options: {
      ...(overwritesGit && { addSyncOptions: [ONLY_OUT_OF_SYNC] }),
      ...(respects(app) && !keepsRespect(app) && { removeSyncOptions: [RESPECT_IGNORE_DIFFERENCES] }),
    },
    warnings: [
      keepsRespect(app)
        ? `The app has ${RESPECT_IGNORE_DIFFERENCES}: once git sets an ignored field in this list, a sync can send the whole live list and keep later changes from being applied.`
        : `It comes without ${RESPECT_IGNORE_DIFFERENCES}: inside a custom resource's list, that can send the whole live list and keep later changes from being applied.`,
      ...(overwritesGit
        ? [
            `A sync of this object still writes git's values. ${ONLY_OUT_OF_SYNC} limits that to when the object itself changed.`,
          ]
        : []),
    ],
  };
}

function reachOf({ origin, writer }: Finding, fields: readonly FieldFacts[]): Reach {
  if (origin.at === 'render') return 'shared';
  // With no schema to confirm it, what the API server itself adds to a custom resource can only be a default.
  const isAddedByServer =
    origin.at === 'admission' &&
    writer.type === 'api-server' &&
    fields.every(({ builtIn, schema, git }) => !builtIn && !schema && git === undefined);
  return isAddedByServer || (origin.at === 'storage' && origin.how === 'default') ? 'default' : 'named';
}

/** `whyNotGit` ends the rule's comment: "git cannot know the count". */
export function ignoreFields(subject: Subject, whyNotGit?: string): Proposal[] {
  const fields = fieldsOf(subject);
  const { resource, evidence, findings } = subject;
  const paths = fields.map(({ path }) => path);
  const reach = reachOf(findings[0], fields);
  const entries = reach === 'default' ? new Set(paths.map(forAllItems)).size : paths.length;
  const isLong = entries > MOST_APART;
  // Nobody can review a rule with hundreds of entries. The check tells whether one for their parent hides more.
  const reached = isLong ? [commonParent(paths)] : paths;
  // With that option, a rule that matches anything in git's list freezes the list.
  const sparesGit = reach === 'default' && keepsRespect(evidence.app.application) && fields.some(isInCustomList);
  const rule = resource && narrowestRule(resource.ref, reached, resource, sparesGit ? 'undeclared' : reach);
  // A mark that is only missing comes with the next sync, and one that differs shows another owner.
  const isStripped = findings[0].origin.at === 'later-write' && fields.every(({ live }) => live === undefined);
  if (!rule || (fields.some(isTrackingMark) && !isStripped)) return [];
  const { options, warnings } = fields.some(isInCustomList)
    ? optionsForCustomList(evidence.app.application, fields)
    : { options: { addSyncOptions: [RESPECT_IGNORE_DIFFERENCES] }, warnings: [] };
  const hidesReleases = fields.some(({ path, git }) => fieldName(path) === 'image' && git !== undefined);
  const verb = fields.every(({ live }) => live === undefined) ? 'drops' : 'writes';
  const usualReason = fields.some(({ live }) => holdsMask(live))
    ? 'a secret value must stay out of git'
    : 'remove this rule once git can be changed to match';
  const who = describeWriter(findings[0].writer);
  const inApplication: Proposal = {
    kind: 'ignore',
    title: `Ignore ${nameFields(fields)} on this ${resource.ref.kind}`,
    reason: `${who} ${verb} ${nameFields(fields)}; ${whyNotGit ?? usualReason}.`,
    change: { addRules: [rule], ...options },
    warnings: fields.some(isTrackingMark)
      ? ['Without its mark the object is still synced, but never pruned.']
      : warnings,
    undo: 'Remove the rule from the Application.',
    ...(hidesReleases && {
      drawback:
        'Ignoring an image hides every later release of it: the app stays Synced and the old version keeps running.',
    }),
  };
  return [inApplication, ...asAnnotation(subject, inApplication)];
}
