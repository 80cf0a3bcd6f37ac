import type { ComparisonError, RefusedDryRun } from '../../argocd/comparison-errors.ts';
import { holdsData } from '../../argocd/stored-data.ts';
import type { IgnoreRule } from '../../evidence/application.ts';
import { reviewRules } from '../../rules/review.ts';
import { shortened } from '../../util/words.ts';
import { argocdApp, controllerLog, kubectl } from '../commands.ts';
import type { AppExplanation } from '../explanation/explanation.ts';
import type { InComparison } from '../explanation/origin.ts';
import type { Proposal } from '../fixes/fix.ts';
import { REVERT } from '../fixes/propose.ts';
import type { Subject } from '../fixes/subject.ts';
import { fact } from '../writer/attribution.ts';
import type { Cause } from './cause.ts';
import { nameObject } from './shared/wording.ts';

const STEPS: Record<ComparisonError['step'], string> = {
  rule: 'an ignore rule does not compile',
  revision: 'the repository lacks the revision that it follows',
  repository: 'the repository cannot be read',
  render: 'the source does not render',
  cluster: 'the cluster cannot be read',
  schema: "Argo CD's schema lacks a field of a live object",
  manifest: 'a manifest cannot be compared',
  other: 'Argo CD cannot compare',
};

function correctRules({ evidence, jq }: Subject): Proposal[] {
  const isBroken = (expression: string): boolean => jq.compileError(expression) !== undefined;
  const broken = reviewRules(evidence, { jq }).rules.filter(
    ({ rule, source }) => source === 'application' && rule.jqPathExpressions?.some(isBroken),
  );
  if (broken.length === 0)
    return [
      {
        kind: 'argocd',
        title: 'Correct the jq expression in argocd-cm',
        reason: 'One that does not compile there stops every app.',
        needsDecision: true,
      },
    ];
  const replacements = broken.flatMap(({ rule, corrected }): IgnoreRule[] => {
    const rest = { ...rule, jqPathExpressions: rule.jqPathExpressions?.filter((each) => !isBroken(each)) };
    const hasEntries = [rest.jqPathExpressions, rest.jsonPointers, rest.managedFieldsManagers].some(
      (list) => list?.length,
    );
    return corrected && !corrected.jqPathExpressions?.some(isBroken) ? [corrected] : hasEntries ? [rest] : [];
  });
  return [
    {
      kind: 'ignore',
      title: `${replacements.length > 0 ? 'Correct' : 'Remove'} the rule that does not compile`,
      reason: 'one expression that does not compile stops the whole comparison, and every sync.',
      change: { removeRules: broken.map(({ rule }) => rule), addRules: replacements },
    },
  ];
}

/** No sync starts while the app is Unknown, so an immutable field gives way only to a deletion by hand. */
function pastDryRun({ evidence }: Subject, { kind, name, refusal }: RefusedDryRun): Proposal[] {
  const [resource, namesake] = evidence.app.resources.filter(({ ref }) => ref.kind === kind && ref.name === name);
  if (refusal.kind !== 'immutable' || !resource || namesake || holdsData(resource)) return [];
  const isStatefulSet = kind === 'StatefulSet' && !refusal.field?.includes('selector');
  return [
    {
      kind: 'action',
      title: `Delete ${nameObject(resource.ref)}, then sync`,
      reason: 'An immutable field can change in no other way, and a missing object gets no dry run.',
      steps: [
        {
          text: 'Delete it.',
          command: kubectl('delete', resource.ref, ...(isStatefulSet ? ['--cascade=orphan'] : [])),
        },
        { text: 'Refresh the app.', command: argocdApp('get', evidence.app.application, '--refresh') },
        { text: 'Sync.', command: argocdApp('sync', evidence.app.application) },
      ],
      drawback: isStatefulSet ? undefined : 'Its Pods stop, and what it stores is lost.',
      needsDecision: true,
    },
  ];
}

export const comparisonError: Cause<AppExplanation<InComparison>> = {
  id: 'comparison-error',
  describe({ evidence, origin: { error } }) {
    if (error === undefined) {
      return {
        summary: 'Argo CD has not compared, and gives no reason',
        headline: 'Argo CD has not compared this app, and gives no reason.',
        notes: [
          'That happens when the app is new, when no controller serves its cluster, and when argocd-cm does not parse.',
        ],
        command: controllerLog(evidence),
      };
    }
    const { dryRun } = error;
    const why = dryRun
      ? `the cluster refuses server-side diff's dry run of ${dryRun.kind} ${dryRun.name}`
      : STEPS[error.step];
    return {
      summary: dryRun ? `the cluster refuses ${dryRun.kind} ${dryRun.name}` : why,
      headline: `The app is Unknown because ${why}: ${shortened(error.reason, 400)}.`,
      facts: [fact(false, 'Argo CD could compare', error.message)],
      notes: ['Until this is fixed, Argo CD sees no drift in the app and refuses to sync it.'],
      command: argocdApp('get', evidence.app.application),
    };
  },

  propose(subject) {
    const { application } = subject.evidence.app;
    const { step = 'other', dryRun } = subject.findings[0].origin.error ?? {};
    if (step === 'rule') return correctRules(subject);
    const again = {
      text: 'Have Argo CD try again: it caches errors too.',
      command: argocdApp('get', application, '--hard-refresh'),
    };
    if (step === 'revision') {
      return [
        {
          kind: 'argocd',
          title: "Set the app's targetRevision to one that exists",
          reason: 'The branch or tag was renamed, deleted or never pushed. Pushing it again does as well.',
          steps: [again],
          warnings: ['Automated sync then deploys whatever the new revision holds.'],
          needsDecision: true,
        },
      ];
    }
    if (step === 'schema') {
      return [
        {
          kind: 'argocd',
          title: 'Upgrade Argo CD, or turn on server-side diff',
          reason:
            "For a built-in kind it merges by a schema that is compiled into it. Server-side diff takes the cluster's.",
          steps: [
            { text: 'For a custom resource, restart the application controller instead: it keeps an old schema.' },
            again,
          ],
          needsDecision: true,
        },
      ];
    }
    if (step === 'render' || step === 'manifest') {
      return [
        ...(dryRun ? pastDryRun(subject, dryRun) : []),
        {
          kind: 'git',
          title: 'Fix what the error names, or revert the commit that broke it',
          reason: 'The cluster keeps running what was last synced.',
          steps: [again],
          needsDecision: true,
          undo: REVERT,
        },
      ];
    }
    const title = {
      repository: "Check the repository's address, revision and credentials",
      cluster: "Restore Argo CD's connection to the cluster",
      other: "Read the controller's log",
    }[step];
    return [
      {
        kind: 'action',
        title,
        reason: 'The fault is not in the manifests.',
        steps: [{ text: 'Read the log.', command: controllerLog(subject.evidence) }, again],
      },
    ];
  },
};
