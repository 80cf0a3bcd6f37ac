// A sync applies whole objects, so it also settles findings that it was not proposed for, and others can block it.

import { obstaclesOf } from '../../argocd/gates/gates.ts';
import { automationOf } from '../../evidence/application.ts';
import type { Evidence } from '../../evidence/evidence.ts';
import { awaitsPrune } from '../../evidence/lookup.ts';
import { samePath, shortPath } from '../../kube/path.ts';
import { oncePer } from '../../util/once-per.ts';
import { count } from '../../util/words.ts';
import { argocdApp, syncResource } from '../commands.ts';
import { inContext } from '../contexts.ts';
import { awaitsSync, type Finding } from '../finding.ts';
import { findingsOn, unfolded } from '../findings/lookup.ts';
import type { Situation } from '../simulate/scenario.ts';
import { risksOf } from '../status/risks/all.ts';
import { REPLICAS } from '../status/risks/pods.ts';
import { brief } from '../values.ts';
import { describeWriter } from '../writer/attribution.ts';
import type { Check, Proposal } from './fix.ts';

const MOST_NAMED = 3;

const isOverwritten = ({ writer, git, shape }: Finding): boolean =>
  (writer.type === 'person' || writer.type === 'controller') && git !== undefined && shape !== 'respelt';

const overwrittenAmong = oncePer((findings: readonly Finding[]) => unfolded(findings).filter(isOverwritten));

function describeEffect(finding: Finding): string {
  const { resource, path, git, writer } = finding;
  const field = `${shortPath(path)} of ${resource?.kind} ${resource?.name}`;
  return isOverwritten(finding)
    ? `The sync also puts ${field} back to ${brief(git)}, over what ${describeWriter(writer)} set. Settle that first.`
    : `The sync also deploys git's waiting change to ${field}.`;
}

/** What is in the way of every sync comes first. */
function afterObstacle({ evidence }: Situation, settled: Finding, proposal: Proposal): Proposal {
  const obstacle = obstaclesOf(evidence).find(
    ({ outcome, gate }) => outcome === 'stops' && (gate !== 'apply' || awaitsSync(settled)),
  );
  if (!obstacle) return proposal;
  const { remedy, reason } = obstacle;
  const step = remedy
    ? { text: remedy.text, command: argocdApp(remedy.verb, evidence.app.application) }
    : { text: `Settle what stops every sync of this app: ${reason}.` };
  return { ...proposal, first: [step, ...(proposal.first ?? [])] };
}

const worstHarm = oncePer(({ evidence, findings }: Situation) =>
  risksOf(evidence, findings).find(
    (risk) =>
      risk.kind !== 'unknown' &&
      (risk.unseen ||
        (risk.kind === 'scale' &&
          !findingsOn(findings, risk.resource).some((each) => awaitsSync(each) && samePath(each.path, REPLICAS)))),
  ),
);

/** So does harm that a sync of the whole app would do beside its purpose. */
function afterHarm(situation: Situation, proposal: Proposal): Proposal {
  const harm = proposal.change ? undefined : worstHarm(situation);
  return harm
    ? { ...proposal, first: [{ text: `Settle this before any sync. ${harm.text}` }, ...(proposal.first ?? [])] }
    : proposal;
}

const hasObjectsToPrune = oncePer(({ app }: Evidence) => app.resources.some(awaitsPrune));

/** A commit that leaves the app OutOfSync until a sync says so. While objects await a prune, a sync of the whole app ends in an error. */
export function withSyncStep(evidence: Evidence, proposal: Proposal, { beforeSync, afterSync }: Check): Proposal {
  const { application } = evidence.app;
  const [edit] = proposal.edits ?? [];
  if (
    !edit ||
    proposal.steps?.length ||
    automationOf(application) ||
    beforeSync !== 'OutOfSync' ||
    afterSync !== 'Synced'
  )
    return proposal;
  const command = hasObjectsToPrune(evidence)
    ? syncResource(application, edit.resource)
    : argocdApp('sync', application);
  return { ...proposal, steps: [{ text: 'Sync, once the commit is in.', command: inContext(evidence, command) }] };
}

export function withSideEffects(
  situation: Situation,
  settled: readonly [Finding, ...Finding[]],
  given: Proposal,
): Proposal {
  if (!given.sync) return given;
  const { findings } = situation;
  const [first] = settled;
  const own = new Set(settled);
  const proposal = afterObstacle(situation, first, awaitsSync(first) ? afterHarm(situation, given) : given);
  // A waiting commit goes out in a sync of the whole app.
  const others = awaitsSync(first)
    ? overwrittenAmong(findings)
    : findingsOn(findings, first.resource).filter(
        (each) => (isOverwritten(each) || awaitsSync(each)) && !own.has(each),
      );
  if (others.length === 0) return proposal;
  const rest = others.length > MOST_NAMED ? [`It changes ${count(others.length - MOST_NAMED, 'more field')} too.`] : [];
  const warnings = [...(proposal.warnings ?? []), ...others.slice(0, MOST_NAMED).map(describeEffect), ...rest];
  return { ...proposal, warnings };
}
