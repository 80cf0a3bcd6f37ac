import { hasGoType } from '../../argocd/compare/built-in.ts';
import { qualifiedName } from '../../evidence/application.ts';
import { gapAbout } from '../../evidence/evidence.ts';
import { recordedDryRun, resourceIn } from '../../evidence/lookup.ts';
import { managedFieldsOf } from '../../kube/managed-fields.ts';
import { roleOf } from '../../kube/managers.ts';
import { shortPath } from '../../kube/path.ts';
import { describeResource, isSecret, type KubeObject } from '../../kube/resource.ts';
import { shellCommand } from '../../util/escape.ts';
import { argocdApp, controllerLog, kubectl } from '../commands.ts';
import type { AppExplanation, Explanation, FieldExplanation, ObjectExplanation } from '../explanation/explanation.ts';
import type { FieldFacts } from '../explanation/facts.ts';
import type { Unplaced } from '../explanation/origin.ts';
import type { Proposal } from '../fixes/fix.ts';
import { ignoreFields } from '../fixes/ignore.ts';
import { amended, declareLive, syncNow } from '../fixes/propose.ts';
import type { Subject } from '../fixes/subject.ts';
import { fact } from '../writer/attribution.ts';
import { factOfRecord } from '../writer/other-writer.ts';
import type { Cause, Wording } from './cause.ts';
import { asBefore } from './shared/again.ts';
import { describeWithoutGit, seeGitsSide } from './shared/no-difference.ts';
import { waysPast } from './shared/ways-past.ts';
import { nameObject } from './shared/wording.ts';

const AUDIT_LOG = "The API server's audit log would name who did: pass it with --audit-log.";

function nextThingToTry({ hasManagedFields, live, schema, resource }: FieldFacts): string {
  if (!hasManagedFields)
    return 'The live object has no managedFields. Get it with kubectl get -o yaml --show-managed-fields.';
  if (live === undefined && !schema)
    return `The schema of ${resource.ref.kind} could not be read, so the field may also be misspelt. ${AUDIT_LOG}`;
  if (resource.writes)
    return 'The audit log that was given holds no write that explains it. It may not reach back far enough.';
  return live === undefined
    ? `A person, a controller or one of Argo CD's own patches may have removed it. ${AUDIT_LOG}`
    : AUDIT_LOG;
}

const lookAgain = ({ evidence }: Subject): Proposal => ({
  kind: 'action',
  title: "Refresh the app, then read the controller's log",
  reason: "Argo CD's comparison may be out of date.",
  steps: [
    {
      text: 'Compare again, without the caches.',
      command: argocdApp('get', evidence.app.application, '--hard-refresh'),
    },
    { text: 'Read the log.', command: controllerLog(evidence) },
  ],
});

const catchInTheAct = ({ evidence }: Subject): Proposal => ({
  kind: 'action',
  title: 'Catch the writer in the act',
  reason: 'A watch sees the object before self-heal reverts it, with the name of its writer.',
  steps: [
    {
      text: 'Watch until it happens again.',
      command: shellCommand('whydrift', 'diagnose', qualifiedName(evidence.app.application), '--watch'),
    },
  ],
});

function describeField(explanation: FieldExplanation<Unplaced>): Wording {
  const { path, live, origin, resource } = explanation;
  const field = shortPath(path);
  if (origin.seen === 'scaled-to-zero') {
    return {
      summary: 'scaled to 0; cannot tell by whom',
      headline: `Something scaled ${nameObject(resource.ref)} to 0, which leaves no record of who did it.`,
      notes: [`kubectl scale, KEDA and tools that shut workloads down at night all do it this way. ${AUDIT_LOG}`],
    };
  }
  return {
    summary: live === undefined ? `${field} was removed; cannot tell by whom` : `${field} differs; cannot tell why`,
    headline:
      live === undefined
        ? `${field} is gone from the live object, and a removal leaves no record of who made it.`
        : `${field} differs, and the evidence does not show who changed it.`,
    notes: [nextThingToTry(explanation)],
  };
}

const describeReverted = ({ resource: { ref }, write }: ObjectExplanation): Wording => ({
  summary: `self-heal keeps reverting ${nameObject(ref)}`,
  headline: `Something keeps changing ${nameObject(ref)}, and self-heal reverts it before a difference can be seen.`,
  facts: [
    fact(true, 'Self-heal synced it', 'the last self-heal was of this object'),
    fact('unknown', 'Another manager owns it', 'each sync takes the field back, and with it the record of its writer'),
    ...(write ? [factOfRecord(write, 'wrote to the object')] : []),
  ],
  notes: [
    'To catch the writer in the act, keep the app open in the UI or run diagnose --watch. The audit log (--audit-log) shows it too.',
  ],
  ...(!isSecret(ref) && { command: kubectl('get', ref, '--watch', '--show-managed-fields', '-o', 'yaml') }),
});

function describeObject(explanation: ObjectExplanation<Unplaced>): Wording {
  const { ref } = explanation.resource;
  const { refusal } = explanation.origin;
  const object = nameObject(ref);
  switch (explanation.origin.seen) {
    case 'reverted':
      return describeReverted(explanation);
    case 'no-git-side':
      return describeWithoutGit(explanation);
    case 'overlooked':
      return {
        summary: `Argo CD does not see ${object}`,
        headline: `Argo CD says that ${object} is missing, but the cluster has it. Argo CD's view is out of date.`,
        facts: [fact(true, 'The cluster has it', 'a dry run finds the object there')],
      };
    case 'outdated':
      return {
        summary: `Argo CD has an old copy of ${object}`,
        headline: `Argo CD compares an older ${object} than the cluster has. Its view is out of date.`,
        facts: [
          fact(true, 'The cluster has a newer one', "a dry run finds the last sync's write, which the copy lacks"),
        ],
        notes: ['After a sync of CRDs, Argo CD needs some seconds to catch up.'],
      };
    case 'deleted':
      return {
        summary: `${object} was deleted; cannot tell by whom`,
        headline: `A sync created ${object}, and it is gone. A deletion leaves no record of who made it.`,
        facts: [fact(true, 'A sync created it', "the app's sync history includes it")],
        notes: [...(refusal ? [`A sync would be refused: ${refusal.message}.`] : []), AUDIT_LOG],
      };
    default:
      return {
        summary: `${object} shows no difference; cannot tell why`,
        headline: `Argo CD calls ${describeResource(ref)} OutOfSync, and the two sides that it compared are the same.`,
        notes: ['Its status and its comparison may be from different moments.'],
        command: controllerLog(explanation.evidence),
      };
  }
}

function describeApp({ evidence }: AppExplanation): Wording {
  const gap = gapAbout(evidence, 'comparison');
  return {
    summary: gap ? 'the comparison could not be read' : 'OutOfSync with no difference; cannot tell why',
    headline: gap
      ? `The app is OutOfSync, and what differs is not known. ${gap.message}`
      : 'Argo CD says OutOfSync, and shows no difference in any resource.',
    command: controllerLog(evidence),
  };
}

/** A custom resource has one, and any other object shows it by a write to more than its status. */
const mayHaveAController = (live: KubeObject): boolean =>
  !hasGoType(live) ||
  managedFieldsOf(live).some(
    ({ manager, subresource }) => roleOf(manager) === 'controller' && subresource !== 'status',
  );

export const unknown: Cause<Explanation<Unplaced>> = {
  id: 'unknown',
  fixesEachField: true,
  describe(explanation) {
    if (explanation.scope === 'field') return describeField(explanation);
    return explanation.scope === 'object' ? describeObject(explanation) : describeApp(explanation);
  },
  writesAgain: asBefore,
  reservation(_, { origin, resource }, evidence) {
    if (origin.refusal) return undefined;
    const { target = null, live = null } = resourceIn(evidence, resource) ?? {};
    if (origin.seen !== 'field' || !live || mayHaveAController(live))
      return 'the writer is not known, and a controller would do it again';
    return recordedDryRun(evidence, target)?.outcome === 'accepted'
      ? undefined
      : 'the writer is not known, and with no dry run it may be a webhook';
  },
  whyUnchecked: (_, { settledBySync, origin }) =>
    settledBySync || origin.refusal ? undefined : 'the writer is not known, so its next move is not either',
  propose(subject) {
    const [{ path, settledBySync, origin }] = subject.findings;
    if (origin.seen === 'reverted') return [catchInTheAct(subject)];
    if (origin.seen === 'no-git-side') return [seeGitsSide(subject)];
    if (origin.refusal) return waysPast(origin.refusal, subject);
    if (path.length === 0 && !settledBySync) return [lookAgain(subject)];
    return [
      ...syncNow(
        subject,
        'Sync, and see whether it comes back',
        'If it stays Synced, it was a one-off. If not, a controller or a webhook is at work.',
      ),
      ...amended(declareLive(subject, 'For when the change was meant.'), { needsDecision: true }),
      ...amended(ignoreFields(subject), { drawback: 'It would hide a change that nobody has explained.' }),
    ];
  },
};
