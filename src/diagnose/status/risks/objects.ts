// What a sync would do to whole objects: prune them, create them again, replace them, or run them as hooks.

import { configOf } from '../../../argocd/compare/config.ts';
import { isImmutable } from '../../../argocd/compare/server/immutable.ts';
import { isForced } from '../../../argocd/compare/strategy.ts';
import { nameOfHook, runsCode } from '../../../argocd/gates/order.ts';
import { guardOf, idleGuard } from '../../../argocd/guards.ts';
import { phaseOf } from '../../../argocd/hooks.ts';
import { lossOf } from '../../../argocd/stored-data.ts';
import { shortRevision } from '../../../argocd/sync-history.ts';
import { automationOf, revisionsOf } from '../../../evidence/application.ts';
import type { AppEvidence, Evidence, ResourceEvidence } from '../../../evidence/evidence.ts';
import { describeResource, isBeingDeleted, refOf } from '../../../kube/resource.ts';
import { equal, own } from '../../../util/json.ts';
import { count } from '../../../util/words.ts';
import { isNeverStored } from '../../explanation/origin.ts';
import { awaitsSync, type Finding } from '../../finding.ts';
import { type Concern, doubt, dryRunOf, modeOf, unknownChange } from './risk.ts';

const LOST_WITH: Record<string, string> = {
  PersistentVolumeClaim: 'and perhaps its data',
  PersistentVolume: 'and perhaps its data',
  Namespace: 'and everything in it',
  Application: 'and perhaps all that it deployed',
  ApplicationSet: 'and perhaps its apps',
  CustomResourceDefinition: 'and every object of its kind',
};

/** Argo CD replaces these by an update, even with Force. */
const NEVER_RECREATED = ['Namespace', 'CustomResourceDefinition'];

const lossIn = (resource: ResourceEvidence): string | undefined =>
  own(LOST_WITH, resource.ref.kind) ?? (lossOf(resource) && `and ${lossOf(resource)?.what}`);

export function pruning(evidence: Evidence, resource: ResourceEvidence): Concern[] {
  const { application } = evidence.app;
  const { ref, live } = resource;
  const option = guardOf('Prune', evidence, live);
  if (option === 'false' || isBeingDeleted(live)) return [];
  const loss = lossIn(resource);
  const sync = automationOf(application)?.prune ? 'A sync' : 'A sync with pruning';
  const once = option === 'confirm' ? ', once confirmed' : '';
  const text = `${sync} would delete ${describeResource(ref)}${loss ? ` ${loss}` : ''}${once}.`;
  const idle = idleGuard('Prune', evidence, live);
  return [{ kind: loss ? 'data-loss' : 'prune', resource: ref, text: idle ? `${text} ${idle}` : text }];
}

export function creating({ ref }: ResourceEvidence, findings: readonly Finding[]): Concern[] {
  const name = describeResource(ref);
  if (findings.some(({ writer }) => writer.type === 'person')) {
    return [{ kind: 'undo-edit', resource: ref, text: `A sync would bring back ${name}, which someone deleted.` }];
  }
  if (findings.some(({ origin }) => origin.at === 'unknown' && origin.seen === 'overlooked'))
    return [unknownChange(name)];
  if (ref.kind !== 'Job') {
    const isNew = findings.length > 0 && findings.every((each) => awaitsSync(each) || each.origin.at === 'apply');
    return isNew ? [] : [doubt(`A sync would create ${name}, which may have been deleted on purpose.`)];
  }
  const again = findings.some(({ origin }) => origin.at === 'deletion') ? ' again' : '';
  return [{ kind: 'hook', resource: ref, text: `A sync would run ${name}${again}.` }];
}

function recreating(resource: ResourceEvidence): Concern {
  const { ref } = resource;
  const loss = lossIn(resource);
  const text = `A sync would delete ${describeResource(ref)}${loss ? ` ${loss},` : ''} and create it anew (Force=true).`;
  return { kind: loss ? 'data-loss' : 'replace', resource: ref, text, unseen: true };
}

/** With Force, an apply that the API server refuses deletes the object to get its way. */
export function forcing(evidence: Evidence, resource: ResourceEvidence, findings: readonly Finding[]): Concern[] {
  const { ref, status, live } = resource;
  const mode = modeOf(evidence, resource);
  if (status === 'Synced' || !isForced(configOf(evidence), resource) || mode === 'replace') return [];
  // A dry run applies on the server side, which refuses fields that a client-side apply only drops.
  const isStricter = findings.some(({ origin }) => isNeverStored(origin)) && mode === 'client-side';
  const outcome = dryRunOf(evidence, resource)?.outcome;
  if (outcome === 'accepted') return [];
  if ((outcome === 'refused' && !isStricter) || findings.some(({ path }) => live && isImmutable(live, path)))
    return [recreating(resource)];
  return [
    doubt(
      `If the change to ${describeResource(ref)} is refused, a sync would delete it and create it anew (Force=true).`,
    ),
  ];
}

export function replacing(evidence: Evidence, applied: readonly ResourceEvidence[]): Concern[] {
  const replaced = applied.filter((each) => modeOf(evidence, each) === 'replace');
  const isRecreated = (each: ResourceEvidence): boolean =>
    isForced(configOf(evidence), each) && !NEVER_RECREATED.includes(each.ref.kind);
  const concerns = replaced.filter(isRecreated).map(recreating);
  const [first, ...rest] = replaced.filter((each) => !isRecreated(each));
  if (!first) return concerns;
  const what = `${describeResource(first.ref)}${rest.length > 0 ? ` and ${count(rest.length, 'more object')}` : ''}`;
  const text = `A sync would replace ${what}, dropping all that git does not declare (Replace=true).`;
  return [...concerns, { kind: 'replace', resource: rest.length > 0 ? null : first.ref, text }];
}

/** Git's commit was deployed before, and then an older one by hand. */
export function undoingRollback({ application }: AppEvidence): Concern[] {
  const { history = [], sync } = application.status ?? {};
  const [earlier, last] = [history.slice(0, -1), history.at(-1)];
  const wasDeployed = (revisions: readonly string[]): boolean =>
    earlier.some((entry) => equal(revisionsOf(entry), revisions));
  if (
    !last ||
    last.initiatedBy?.automated ||
    sync?.status !== 'OutOfSync' ||
    equal(revisionsOf(last), revisionsOf(sync))
  )
    return [];
  if (!wasDeployed(revisionsOf(last)) || !wasDeployed(revisionsOf(sync))) return [];
  const by = last.initiatedBy?.username ? ` by ${last.initiatedBy.username}` : '';
  return [
    {
      kind: 'undo-edit',
      resource: null,
      unseen: true,
      text: `A sync would undo a rollback${by}, and deploy ${shortRevision(application)} again.`,
    },
  ];
}

export function hookRuns({ hooks }: AppEvidence): Concern[] {
  if (!hooks) return [doubt("The app's hooks were not read, so a sync may run one, such as a migration.")];

  return hooks
    .toSorted((a, b) => Number(runsCode(b)) - Number(runsCode(a)))
    .flatMap((hook): Concern[] => {
      const phase = phaseOf(hook);
      if (!phase) return [];
      const name = nameOfHook(hook);
      const ref = { ...refOf(hook), name };
      const loss = runsCode(hook) ? undefined : lossIn({ ref, target: hook, live: null });
      if (loss)
        return [
          {
            kind: 'data-loss',
            resource: ref,
            unseen: true,
            text: `A full sync would delete the ${phase} hook ${hook.kind} ${name} ${loss}, and create it anew.`,
          },
        ];
      const text = `A full sync would ${runsCode(hook) ? 'run' : 're-create'} the ${phase} hook ${hook.kind} ${name}.`;
      return [{ kind: 'hook', resource: ref, text }];
    });
}
