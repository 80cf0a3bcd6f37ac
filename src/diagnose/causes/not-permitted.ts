import type { Refusal } from '../../argocd/refusal.ts';
import { sourcesOf } from '../../evidence/application.ts';
import type { Evidence } from '../../evidence/evidence.ts';
import type { ResourceRef } from '../../kube/resource.ts';
import { shellCommand } from '../../util/escape.ts';
import { stringifyJson } from '../../util/json-text.ts';
import type { AppExplanation, ObjectExplanation } from '../explanation/explanation.ts';
import type { InApply } from '../explanation/origin.ts';
import type { Proposal } from '../fixes/fix.ts';
import { REVERT } from '../fixes/propose.ts';
import type { Subject } from '../fixes/subject.ts';
import { fact } from '../writer/attribution.ts';
import type { Cause } from './cause.ts';
import { nameObject } from './shared/wording.ts';

const projectOf = ({ app }: Evidence): string => app.application.spec.project ?? 'default';

/** The one entry that would let just this through. */
function narrowestEntry(
  { limit, forbidden }: Refusal,
  { app: { application } }: Evidence,
  ref: ResourceRef | null,
): string {
  const { destination = {} } = application.spec;
  if (limit === 'repository')
    return `${sourcesOf(application.spec)
      .map(({ repoURL }) => repoURL)
      .join(', ')} in sourceRepos`;
  const kind = ref ?? forbidden;
  if (limit === 'kind' && kind) {
    // With no object of the app's to go by, it is the namespace that CreateNamespace would make.
    const scope = ref?.namespace ? 'namespace' : 'cluster';
    return `${stringifyJson({ group: kind.group, kind: kind.kind })} in ${scope}ResourceWhitelist, or out of ${scope}ResourceBlacklist`;
  }
  return `${stringifyJson({ ...destination, namespace: ref?.namespace || destination.namespace })} in destinations`;
}

function request({ evidence, findings: [{ origin, resource }] }: Subject<InApply>): Proposal {
  const project = projectOf(evidence);
  if (origin.refusal.kind === 'rbac') {
    const reason = 'The message names the account, the verb and the resource.';
    return { kind: 'argocd', title: "Ask for that permission for Argo CD's account", reason, needsDecision: true };
  }
  if (origin.refusal.selector) {
    const reason = 'Or ask for a wider selector in resource.selectors of argocd-cm.';
    return {
      kind: 'git',
      title: `Label it so that it matches ${origin.refusal.selector}`,
      reason,
      needsDecision: true,
    };
  }
  if (origin.refusal.kind === 'excluded') {
    const reason = `Take ${resource?.kind} out of resource.exclusions in argocd-cm, or add it to resource.inclusions.`;
    const drawback = `Argo CD then watches every ${resource?.kind} in every cluster, which can be many.`;
    return {
      kind: 'argocd',
      title: `Ask for Argo CD to manage ${resource?.kind}`,
      reason,
      warnings: [drawback],
      needsDecision: true,
    };
  }
  return {
    kind: 'argocd',
    title: `Ask the owner of project ${project} to allow it`,
    reason: `The narrowest change is ${narrowestEntry(origin.refusal, evidence, resource)}.`,
    steps: [{ text: 'See what it allows.', command: shellCommand('argocd', 'proj', 'get', project, '-o', 'yaml') }],
    warnings: ['The limit may be there on purpose, and lifting it holds for every app of the project.'],
    needsDecision: true,
  };
}

export const notPermitted: Cause<ObjectExplanation<InApply> | AppExplanation<InApply>> = {
  id: 'not-permitted',
  describe(explanation) {
    const { kind, limit, message } = explanation.origin.refusal;
    const project = projectOf(explanation.evidence);
    const who = kind === 'rbac' ? "the cluster's RBAC" : kind === 'excluded' ? 'argocd-cm' : `project ${project}`;
    const app = limit === 'repository' ? "this app's repository" : 'this app';
    const what = explanation.scope === 'object' ? nameObject(explanation.resource.ref) : app;
    return {
      summary: `${who} does not allow ${what}`,
      headline: `Argo CD may not ${limit === 'repository' ? 'use' : 'manage'} ${what}: ${who} does not allow it.`,
      facts: [fact(false, 'Argo CD may manage it', message)],
      notes: kind === 'excluded' ? ['Git declares it, but no sync applies it, and the app can still say Synced.'] : [],
      ...(kind === 'project' && { command: shellCommand('argocd', 'proj', 'get', project) }),
    };
  },
  whyUnchecked: () => "it depends on the project and on Argo CD's permissions",
  propose(subject) {
    const [{ origin, resource: ref }] = subject.findings;
    if (!ref) return [request(subject)];
    const removal: Proposal = {
      kind: 'git',
      title: `Take ${nameObject(ref)} out of this app`,
      reason: 'Move it to an app that may manage it, or have its owner create it.',
      ...(subject.resource && { edits: [{ resource: ref, op: 'remove', path: [] }] }),
      needsDecision: true,
      undo: REVERT,
    };
    // A project's limit is someone's decision, so widening it is never the default.
    return origin.refusal.kind === 'project' ? [removal, request(subject)] : [request(subject), removal];
  },
};
