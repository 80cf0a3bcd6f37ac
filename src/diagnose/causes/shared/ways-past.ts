// The fixes for an apply that the cluster refuses. They go forward: taking the commit back comes last.

import { hasGoType } from '../../../argocd/compare/built-in.ts';
import { schemaOf } from '../../../argocd/compare/reproduce.ts';
import { misfitsOf } from '../../../argocd/compare/server/decode.ts';
import { FORCE, SERVER_SIDE_APPLY } from '../../../argocd/compare/strategy.ts';
import { dryRunRefusal, foreseenRefusal } from '../../../argocd/foreseen-refusal.ts';
import { hasChangedApplyMode, MAY_END, pinsVersion } from '../../../argocd/gates/apply.ts';
import type { Refusal } from '../../../argocd/refusal.ts';
import { lossOf } from '../../../argocd/stored-data.ts';
import { SYNC_OPTIONS } from '../../../evidence/application.ts';
import type { ResourceEvidence } from '../../../evidence/evidence.ts';
import { recordedDryRun } from '../../../evidence/lookup.ts';
import { holdsMask, isMasked } from '../../../evidence/mask.ts';
import type { ManifestEdit } from '../../../kube/edit.ts';
import { withKeyedSteps } from '../../../kube/list-keys.ts';
import { fromPointer, shortPath, toPointer, valueAt } from '../../../kube/path.ts';
import { annotationOptions, type KubeObject, nameOf, optionsWith } from '../../../kube/resource.ts';
import { schemaAt } from '../../../kube/schema.ts';
import { shellCommand } from '../../../util/escape.ts';
import { contains, isObject, isScalar } from '../../../util/json.ts';
import { stringifyJson, tryParseJson } from '../../../util/json-text.ts';
import { series } from '../../../util/words.ts';
import { argocdApp, kubectl } from '../../commands.ts';
import { removalAt } from '../../fixes/edits.ts';
import type { Instruction, Proposal } from '../../fixes/fix.ts';
import { REVERT } from '../../fixes/propose.ts';
import { nameFields, type Subject } from '../../fixes/subject.ts';
import { recreate } from './recreate.ts';
import { takeBack } from './take-back.ts';
import { nameObject } from './wording.ts';

const syncAgain = ({ evidence }: Subject): Instruction => ({
  text: 'Sync again: automated sync does not retry a failed commit.',
  command: argocdApp('sync', evidence.app.application),
});

function retry(subject: Subject, reason: string): Proposal {
  return { kind: 'action', title: 'Sync again', reason, sync: {}, steps: [syncAgain(subject)] };
}

/** Something to put right outside the manifest, and then a sync. */
function repair(subject: Subject, fix: Pick<Proposal, 'kind' | 'title' | 'reason'>, ...steps: Instruction[]): Proposal {
  return { ...fix, steps: [...steps, syncAgain(subject)], needsDecision: true };
}

function serverSideApplyOf({ ref }: ResourceEvidence, target: KubeObject): Proposal[] {
  const reason =
    'Client-side apply keeps a copy of the manifest in an annotation, which holds 256 KiB. Server-side apply keeps none.';
  const value = optionsWith(target, SYNC_OPTIONS, SERVER_SIDE_APPLY);
  return [
    {
      kind: 'git',
      title: `Annotate ${nameObject(ref)} with ${SERVER_SIDE_APPLY} in git`,
      reason,
      edits: [{ resource: ref, op: 'set', path: ['metadata', 'annotations', SYNC_OPTIONS], value }],
      undo: REVERT,
    },
    {
      kind: 'argocd',
      title: 'Sync this app with server-side apply',
      reason,
      change: { addSyncOptions: [SERVER_SIDE_APPLY] },
      warnings: ['It changes how every object of the app is applied and compared.'],
      undo: `Remove ${SERVER_SIDE_APPLY} from the Application.`,
    },
  ];
}

function unforcing({ ref }: ResourceEvidence, target: KubeObject): Proposal[] {
  const path = ['metadata', 'annotations', SYNC_OPTIONS];
  const options = annotationOptions(target, SYNC_OPTIONS);
  const value = options.filter((option) => option !== FORCE).join(',');
  const optedOut = [...options.filter((option) => option !== SERVER_SIDE_APPLY), 'ServerSideApply=false'].join(',');
  return [
    {
      kind: 'git',
      title: `Take ${FORCE} off ${nameObject(ref)} in git`,
      reason: 'Server-side apply already takes each field from its other owners.',
      edits: [value ? { resource: ref, op: 'set', path, value } : { resource: ref, op: 'remove', path }],
      undo: REVERT,
    },
    {
      kind: 'git',
      title: `Annotate ${nameObject(ref)} with ServerSideApply=false in git`,
      reason: `${FORCE} then works: where an update is refused, a sync deletes the object and creates it anew.`,
      edits: [{ resource: ref, op: 'set', path, value: optedOut }],
      needsDecision: true,
      undo: REVERT,
    },
  ];
}

/** Where the schema wants text and git has a number, or the other way round. */
function retyping({ evidence }: Subject, resource: ResourceEvidence, target: KubeObject): Proposal {
  const schema = schemaOf(evidence, resource);
  const misfits = misfitsOf(target, schema).filter(({ problem }) => problem === 'wrong-type');
  const edits = misfits.flatMap(({ path }): ManifestEdit[] => {
    const [value, type] = [valueAt(target, path), schemaAt(schema, path)?.node.type];
    if (!isScalar(value) || isMasked(value)) return [];
    const retyped = type === 'string' ? String(value) : tryParseJson(String(value));
    const fits = retyped !== undefined && misfitsOf(retyped, schemaAt(schema, path)).length === 0;
    return fits
      ? [{ resource: resource.ref, op: 'set', path: withKeyedSteps(path, target, schema), value: retyped }]
      : [];
  });
  const fix = {
    kind: 'git',
    reason: 'YAML reads 5432 and true as a number and a boolean, and in quotes as text.',
    undo: REVERT,
  } as const;
  if (edits.length === 0 || edits.length < misfits.length)
    return {
      ...fix,
      title: `Give each value of ${nameObject(resource.ref)} its right type: quote what must be text`,
      needsDecision: true,
    };
  const quotes = edits.every((edit) => edit.op === 'set' && typeof edit.value === 'string');
  return { ...fix, title: `${quotes ? 'Quote' : 'Correct the type of'} ${nameFields(edits)} in git`, edits };
}

/** An apply leaves the old one of two such fields in place, unless it put that there itself. */
function clearingLeftover(
  subject: Subject,
  { ref, target, live }: ResourceEvidence,
  { field = '' }: Refusal,
): Proposal[] {
  const parent = fromPointer(`/${field.replace(/\[(\d+)\]/g, '.$1').replaceAll('.', '/')}`, live).slice(0, -1);
  const [wanted, present] = [valueAt(target, parent), valueAt(live, parent)];
  const isOneThing = isObject(wanted) && isObject(present) && wanted.name === present.name;
  if (parent.length < 2 || !isOneThing || holdsMask(wanted) || contains(present, wanted)) return [];
  const patch = stringifyJson([{ op: 'replace', path: toPointer(parent), value: wanted }]);
  const fix = {
    kind: 'action',
    title: `Replace ${shortPath(parent)} in the cluster with git's`,
    reason: "An apply merges git's new field with the old one that it excludes. One patch swaps both.",
  } as const;
  return [
    repair(subject, fix, {
      text: 'Patch it. This deploys that part of the change.',
      command: kubectl('patch', ref, '--type', 'json', '-p', patch),
    }),
  ];
}

function creatingNamespace({ evidence: { app } }: Subject, namespace: string): Proposal[] {
  if (app.namespaces?.some((each) => nameOf(each) === namespace)) {
    const steps = [
      { text: 'See what it waits for.', command: shellCommand('kubectl', 'describe', 'namespace', namespace) },
    ];
    return [
      {
        kind: 'action',
        title: `Let the deletion of namespace ${namespace} end`,
        reason: 'Nothing can be created in it until then.',
        steps,
        needsDecision: true,
      },
    ];
  }
  const declared: Proposal = {
    kind: 'git',
    title: `Declare the namespace ${namespace} in git`,
    reason: 'Put it in no later wave than its objects.',
    needsDecision: true,
    undo: REVERT,
  };
  if (namespace !== app.application.spec.destination?.namespace) return [declared];
  const option = 'CreateNamespace=true';
  return [
    {
      kind: 'argocd',
      title: `Have each sync create namespace ${namespace}`,
      reason: 'It comes back empty, without its old labels.',
      change: { addSyncOptions: [option] },
      undo: `Remove ${option} from the Application.`,
    },
    declared,
  ];
}

function forward(refusal: Refusal, subject: Subject, resource: ResourceEvidence, target: KubeObject): Proposal[] {
  const { kind, group, namespace } = resource.ref;
  const name = refusal.by?.name;
  switch (refusal.kind) {
    case 'passing':
      if (pinsVersion(target)) {
        const edits = [removalAt(resource, ['metadata', 'resourceVersion'])];
        return [
          {
            kind: 'git',
            title: 'Remove metadata.resourceVersion from git',
            reason: 'It makes every apply a conflict.',
            edits,
            undo: REVERT,
          },
        ];
      }
      return [retry(subject, 'The fault was in the cluster or the network, and not in the manifest.')];
    case 'webhook-down': {
      const reason =
        'It fails closed, so nothing that it matches can be applied. If it was uninstalled, delete its configuration.';
      const command = shellCommand(
        'kubectl',
        'get',
        'validatingwebhookconfigurations,mutatingwebhookconfigurations',
        '-o',
        WEBHOOK_SERVICES,
      );
      return [
        repair(
          subject,
          { kind: 'mutator', title: `Bring webhook ${name} back up`, reason },
          { text: 'Find its Service.', command },
        ),
      ];
    }
    case 'denied':
      return [
        {
          kind: 'git',
          title: `Change ${nameObject(resource.ref)} in git so that ${name} accepts it`,
          reason: 'Its message says what it wants.',
          needsDecision: true,
          undo: REVERT,
        },
        repair(subject, {
          kind: 'mutator',
          title: `Ask for an exception from ${name}`,
          reason: 'For when the manifest is right as it is.',
        }),
      ];
    case 'quota': {
      const fix = {
        kind: 'action',
        title: `Make room in the quota of namespace ${namespace}`,
        reason: 'Remove what is unused, ask for more, or request less in git.',
      } as const;
      return [
        repair(subject, fix, {
          text: 'See what is used.',
          command: shellCommand('kubectl', 'describe', 'resourcequota,limitrange', '-n', namespace),
        }),
      ];
    }
    case 'missing-kind': {
      const served =
        subject.evidence.cluster?.apiResources?.filter((each) => each.group === group && each.kind === kind) ?? [];
      if (served.length > 0 || hasGoType(target)) {
        const to =
          series(
            served.map(({ version }) => version),
            'or',
          ) || 'a version that the cluster serves';
        return [
          {
            kind: 'git',
            title: `Move ${nameObject(resource.ref)} to ${to} in git`,
            reason: 'Its fields may differ there.',
            needsDecision: true,
            undo: REVERT,
          },
        ];
      }
      const reason =
        'Until the cluster serves the kind, a sync applies nothing at all. Sync the app that has its CRD, or add the CRD to this one.';
      const command = shellCommand('kubectl', 'api-resources', `--api-group=${group}`);
      return [
        repair(
          subject,
          { kind: 'action', title: `Install the CRD of ${kind} first`, reason },
          { text: 'See which kinds and versions are served.', command },
        ),
      ];
    }
    case 'missing-namespace':
      return creatingNamespace(subject, namespace);
    case 'too-large':
      // A dry run is a server-side apply.
      return dryRunRefusal(subject.evidence, target) ? [] : serverSideApplyOf(resource, target);
    case 'force':
      return unforcing(resource, target);
    case 'wrong-type':
      return [retyping(subject, resource, target)];
    case 'exclusive':
      return clearingLeftover(subject, resource, refusal);
    case 'immutable':
      return recreate(subject);
    default:
      return [];
  }
}

const WEBHOOK_SERVICES =
  'custom-columns=NAME:.metadata.name,WEBHOOKS:.webhooks[*].name,SERVICES:.webhooks[*].clientConfig.service';

export function waysPast(refusal: Refusal, subject: Subject): Proposal[] {
  const { resource, evidence } = subject;
  if (!resource?.target) return [retry(subject, 'Once what the message names is put right.')];
  if (MAY_END.includes(refusal.kind) && recordedDryRun(evidence, resource.target)?.outcome === 'accepted')
    return [retry(subject, 'A dry run shows that the cluster takes the manifest now.')];
  if (hasChangedApplyMode(evidence, refusal) && !foreseenRefusal(evidence, resource.target))
    return [retry(subject, `The app's ${SERVER_SIDE_APPLY} has changed since that sync.`)];

  const ways = forward(refusal, subject, resource, resource.target);
  // No change to the manifest's content is wanted, or would help.
  if (['too-large', 'force'].includes(refusal.kind) && ways.length > 0) return ways;
  // A fix that the model can check may fail, and taking the change back must not be all that is left.
  if (ways.every(({ edits, change }) => edits ?? change)) ways.push(CORRECT_GIT);
  if (refusal.kind === 'passing' || MAY_END.includes(refusal.kind)) return ways;
  // What holds data is not deleted for the sake of a commit.
  return refusal.kind === 'immutable' && lossOf(resource)
    ? [...takeBack(subject), ...ways]
    : [...ways, ...takeBack(subject)];
}

const CORRECT_GIT: Proposal = {
  kind: 'git',
  title: 'Change git so that the cluster takes it',
  reason: 'The message says what was refused.',
  needsDecision: true,
};

export const whyOnlyTheClusterKnows = ({ sync }: Proposal): string | undefined =>
  sync?.replace ? 'only the cluster can say whether it will take the object' : undefined;
