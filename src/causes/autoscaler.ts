import { configOf } from '../compare/config.ts';
import { applyModeOf } from '../compare/strategy.ts';
import type { Evidence } from '../evidence/evidence.ts';
import { clue, writer } from '../findings/attribution.ts';
import { kubectl } from '../findings/commands.ts';
import type { Instruction, Proposal } from '../fixes/fix.ts';
import { ignoreFields } from '../fixes/ignore.ts';
import { amended, removeFromGit } from '../fixes/propose.ts';
import { serverSideApply } from '../fixes/settings.ts';
import type { Subject } from '../fixes/subject.ts';
import { dig, listAt, textAt } from '../object/json.ts';
import { toPointer } from '../object/path.ts';
import { type KubeObject, nameOf, type ResourceRef, refOf } from '../object/resource.ts';
import { shellCommand } from '../text/escape.ts';
import type { Cause } from './cause.ts';
import { describeChange } from './shared/wording.ts';

const HPA_MANAGER = 'kube-controller-manager';

const scalerLists = new WeakMap<Evidence, KubeObject[]>();

/** The HPAs and ScaledObjects that target the resource, from the cluster and from the app itself. */
function scalersOf(evidence: Evidence, ref: ResourceRef): KubeObject[] {
  const { autoscalers = [], resources } = evidence.app;
  const all =
    scalerLists.get(evidence) ??
    [...autoscalers, ...resources.flatMap(({ live }) => live ?? [])].filter(
      ({ kind }) => kind === 'HorizontalPodAutoscaler' || kind === 'ScaledObject',
    );
  scalerLists.set(evidence, all);
  return all.filter((scaler) => {
    const scaled = dig(scaler, 'spec', 'scaleTargetRef');
    return (
      textAt(scaled, 'name') === ref.name &&
      (textAt(scaled, 'kind') ?? 'Deployment') === ref.kind &&
      refOf(scaler).namespace === ref.namespace
    );
  });
}

function nameScaler(scalers: readonly KubeObject[]): string {
  const owners = scalers.flatMap((each) => listAt(each, 'metadata', 'ownerReferences'));
  const keda =
    scalers.filter(({ kind }) => kind === 'ScaledObject').map(nameOf)[0] ??
    textAt(
      owners.find((each) => dig(each, 'kind') === 'ScaledObject'),
      'name',
    );
  if (keda) return `KEDA's ScaledObject ${keda}`;
  return scalers[0] ? `HPA ${nameOf(scalers[0])}` : 'An autoscaler';
}

const forgetReplicas = (ref: ResourceRef): Instruction => ({
  text: 'Delete spec.replicas from the last-applied annotation, and let no sync run until the commit is in. Otherwise the next sync scales to 1 once.',
  command: kubectl('apply edit-last-applied', ref),
});

function gitFixes(subject: Subject, ref: ResourceRef, target: KubeObject): Proposal[] {
  const [finding] = subject.findings;
  if (finding.git === undefined) {
    const step = { ...forgetReplicas(ref), text: 'Delete spec.replicas from the annotation.' };
    return [
      {
        kind: 'action',
        title: 'Take spec.replicas out of last-applied',
        reason: 'Git has let go of the count, but a sync would still reset it to 1 once.',
        steps: [step],
        clearsLastApplied: true,
      },
    ];
  }
  const removal = removeFromGit(
    subject,
    'The autoscaler decides the count, and Argo CD compares only what git declares.',
  );
  const mode = applyModeOf(configOf(subject.evidence), target);
  if (mode === 'replace')
    return amended(removal, {
      drawback: 'With Replace=true every sync would then scale to 1, until the autoscaler acts.',
    });
  return mode === 'client-side' ? amended(removal, { first: [forgetReplicas(ref)], clearsLastApplied: true }) : removal;
}

export const autoscaler: Cause = {
  id: 'autoscaler',

  inField(inquiry) {
    const { path, evidence, resource, otherOwners, attribution, hasManagedFields, sent } = inquiry;
    const [owner] = otherOwners;
    const isCount = toPointer(path) === '/spec/replicas' || owner?.subresource === 'scale';
    if (!isCount) return undefined;
    const scalers = scalersOf(evidence, resource.ref);
    const manager = attribution.stage === 'other-writer' ? attribution.writer.name : null;
    const isScalersManager = manager === HPA_MANAGER || (manager?.startsWith('keda') ?? false);
    const isOnlySuspect = !hasManagedFields && scalers.length > 0 && sent !== 'no';
    if (!isScalersManager && !isOnlySuspect) return undefined;
    const name = nameScaler(scalers);
    const isUnread = evidence.app.autoscalers === undefined;
    const absent = isUnread ? "the cluster's autoscalers were not read" : 'none does now; it may have been deleted';
    return {
      ...describeChange(name, inquiry, ['sets', 'sets', 'removes']),
      writer: isScalersManager ? attribution.writer : writer('controller', HPA_MANAGER, 'possible'),
      clues: [
        clue(
          scalers.length > 0 || (isUnread && 'unknown'),
          'An autoscaler targets it',
          scalers.length > 0 ? name : absent,
        ),
      ],
      command: shellCommand('kubectl', 'get', 'hpa', '-n', resource.ref.namespace),
    };
  },

  propose(subject) {
    const { resource } = subject;
    if (!resource?.target) return [];
    const fixes = gitFixes(subject, resource.ref, resource.target);
    const needsFirstStep = fixes.filter(({ first }) => first?.length);
    return [
      ...fixes,
      ...ignoreFields(subject, 'git cannot know the count'),
      ...needsFirstStep.flatMap((fix) => serverSideApply(subject, fix)),
    ];
  },
};
