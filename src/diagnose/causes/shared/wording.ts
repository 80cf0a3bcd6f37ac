import type { Refusal, RefusalKind } from '../../../argocd/refusal.ts';
import type { Difference } from '../../../kube/differences.ts';
import { isItemStep, shortPath, tinyPath } from '../../../kube/path.ts';
import type { ResourceRef } from '../../../kube/resource.ts';
import type { ObjectExplanation } from '../../explanation/explanation.ts';
import type { Writer } from '../../finding.ts';
import { brief } from '../../values.ts';
import { asSubject } from '../../writer/attribution.ts';
import { factOfRecord } from '../../writer/other-writer.ts';
import type { Wording } from '../cause.ts';

export const nameObject = ({ kind, name }: ResourceRef): string => `${kind} ${name}`;

/** A headline's subject as the start of a list row, which has no capital. */
export const inRow = (sentence: string): string =>
  sentence.replace(/^(The|A|An|One|Webhook|Policy|Someone|Something|Git) /, (word) => word.toLowerCase());

/** What a writer did to a field. `verbs` are its words for setting, adding and removing. */
export function describeChange(
  who: Writer | string,
  { path, git, live, reordered }: Difference,
  [sets, adds, removes]: readonly [string, string, string],
): Wording {
  const field = shortPath(path);
  const verb = reordered ? 'reorders' : live === undefined ? removes : git === undefined ? adds : sets;
  const isOpen = typeof who !== 'string' && who.confidence === 'possible' && who.candidates.length < 2;
  const does = `${typeof who === 'string' ? who : asSubject(who)} ${isOpen ? 'probably ' : ''}${verb}`;
  const act = `${does} ${field}`;
  const summary = inRow(`${does} ${tinyPath(path)}`);
  if (reordered) return { summary, headline: `${act}, and nothing shows that the order does not matter.` };
  if (live === undefined) return { summary, headline: `${act}, which git declares.` };
  if (git === undefined)
    return {
      summary,
      headline: `${act}${isItemStep(path.at(-1)) ? '' : ` (${brief(live)})`}, which git does not declare.`,
    };
  const isShowable = brief(live) !== brief(git);
  return {
    summary,
    headline: isShowable ? `${act} to ${brief(live)}; git says ${brief(git)}.` : `${act}.`,
  };
}

export function describeDeletion({ writer, resource, write }: ObjectExplanation): Wording {
  const act = `${asSubject(writer)} deleted ${nameObject(resource.ref)}`;
  return {
    summary: inRow(act),
    headline: `${act}, which git declares.`,
    facts: write && [factOfRecord(write, 'deleted it')],
  };
}

/** Goes before the name of the object that is refused. */
export function whatRefuses({ kind, by }: Refusal): string {
  if (kind === 'webhook-down') return `webhook ${by?.name} is down and blocks`;
  if (by) return `${by.type === 'webhook' ? 'webhook' : 'policy'} ${by.name} refuses`;
  const obstacles: Partial<Record<RefusalKind, string>> = {
    immutable: 'an immutable field blocks',
    quota: 'a quota blocks',
    'missing-kind': 'the cluster lacks the kind of',
    'missing-namespace': 'the cluster lacks the namespace of',
    'too-large': 'last-applied has no room for',
    force: 'Force=true under server-side apply blocks',
    exclusive: 'fields that exclude each other block',
    'wrong-type': 'a value of the wrong type blocks',
    passing: 'a passing fault stopped',
  };
  return obstacles[kind] ?? 'the API server refuses';
}
