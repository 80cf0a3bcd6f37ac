// The words and the ways out for an object of which no field can be seen to differ.

import { configOf } from '../../../argocd/compare/config.ts';
import { firstWith } from '../../../argocd/releases.ts';
import { shortRevision } from '../../../argocd/sync-history.ts';
import { qualifiedName } from '../../../evidence/application.ts';
import { shortPath } from '../../../kube/path.ts';
import { shellCommand } from '../../../util/escape.ts';
import { series, someOf } from '../../../util/words.ts';
import type { ObjectExplanation } from '../../explanation/explanation.ts';
import { suspectedDefaults, suspectedWrites } from '../../explanation/no-difference.ts';
import type { Proposal } from '../../fixes/fix.ts';
import { serverSideDiff } from '../../fixes/settings.ts';
import type { Subject } from '../../fixes/subject.ts';
import type { Wording } from '../cause.ts';
import { nameObject } from './wording.ts';

export const describeUnseenChange = ({ evidence, resource }: ObjectExplanation): Wording => ({
  summary: 'git is probably ahead',
  headline: `${nameObject(resource.ref)} shows no change since its last sync, and git has moved on to ${shortRevision(evidence.app.application)}.`,
  notes: ['What git changes cannot be seen without its side: pass --repo DIR.'],
});

export function describeWithoutGit({ evidence, resource }: ObjectExplanation): Wording {
  const { ref, live } = resource;
  const writes = live ? suspectedWrites({ live }) : [];
  const object = nameObject(ref);
  const defaults = suspectedDefaults(evidence, resource).map(shortPath);
  if (writes.length === 0 && defaults.length > 0)
    return {
      summary: `a default may count in ${object}`,
      headline: `${object} has the API server's default for ${someOf(defaults)}. If git leaves ${defaults.length > 1 ? 'one' : 'it'} out, that is the difference.`,
    };
  if (writes.length === 0)
    return {
      summary: `cannot tell why ${object} differs`,
      headline: `Cannot tell why ${object} differs: it shows no change since its last sync, and git has not moved.`,
      notes: ['The commit may render differently each time, or a webhook may have changed the object.'],
    };
  const written = writes.map(({ manager, paths }) => `${manager} has written ${someOf(paths.map(shortPath))}`);
  return {
    summary: `${series(
      writes.map(({ manager }) => manager),
      'or',
    )} may have changed ${object}`,
    headline: `In ${object}, ${series(written)}. If git declares that, it is the difference.`,
  };
}

export const seeGitsSide = ({ evidence }: Subject): Proposal => ({
  kind: 'action',
  title: "Look again with git's side",
  reason: "Argo CD's comparison could not be read, and the cluster does not record all that git declares.",
  steps: [
    {
      text: 'Run this in a checkout of the app, or log in with argocd.',
      command: shellCommand('whydrift', 'diagnose', qualifiedName(evidence.app.application), '--core', '--repo', '.'),
    },
  ],
});

export const describeNullTimestamp = ({ resource }: ObjectExplanation): Wording => ({
  summary: 'Argo CD and Kubernetes disagree on a null',
  headline: `Argo CD and Kubernetes disagree on creationTimestamp: null in the volumeClaimTemplates of ${nameObject(resource.ref)}.`,
  notes: [
    `Kubernetes stores it before 1.34. Argo CD adds it before ${firstWith('omitsNullTimestamp')}, along with any default, so no ignore rule can reach it.`,
  ],
});

export function waysPastNullTimestamp(subject: Subject): Proposal[] {
  const release = firstWith('omitsNullTimestamp');
  const upgrade: Proposal = {
    kind: 'action',
    title: `Upgrade Argo CD to ${release} or later`,
    reason: 'It then leaves the null out on both sides.',
    steps: [{ text: "Follow Argo CD's upgrade notes." }],
  };
  return [...serverSideDiff(subject), ...(configOf(subject.evidence).behaviour.omitsNullTimestamp ? [] : [upgrade])];
}
