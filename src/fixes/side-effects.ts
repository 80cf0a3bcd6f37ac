// A sync applies whole objects, so it also settles findings that it was not proposed for, and others can block it.
import { describeWriter } from '../findings/attribution.ts';
import type { Finding } from '../findings/finding.ts';
import { findingsOn } from '../findings/lookup.ts';
import { refusesShared } from '../findings/tracking.ts';
import { brief } from '../findings/values.ts';
import { oncePer } from '../object/once-per.ts';
import { shortPath } from '../object/path.ts';
import { count } from '../text/words.ts';
import type { Proposal } from './fix.ts';
import type { Situation } from './stage.ts';

const MOST_NAMED = 3;

const isOverwritten = ({ writer, git, cause }: Finding): boolean =>
  (writer.type === 'person' || writer.type === 'controller') && git !== undefined && cause !== 'equivalent-form';

const overwrittenAmong = oncePer((findings: readonly Finding[]) => findings.filter(isOverwritten));

function describeEffect(finding: Finding): string {
  const { resource, path, git, writer } = finding;
  const field = `${shortPath(path)} of ${resource?.kind} ${resource?.name}`;
  return isOverwritten(finding)
    ? `The sync also puts ${field} back to ${brief(git)}, over what ${describeWriter(writer)} set. Settle that first.`
    : `The sync also deploys git's waiting change to ${field}.`;
}

/** One such finding fails a sync of the whole app before it applies anything. */
const blockersAmong = oncePer(({ evidence, findings }: Situation) =>
  findings.filter(
    ({ cause }) =>
      cause === 'not-permitted' || (cause === 'shared-resource' && refusesShared(evidence.app.application)),
  ),
);

function afterBlockers(situation: Situation, proposal: Proposal): Proposal {
  const [blocker, ...more] = blockersAmong(situation);
  if (!blocker) return proposal;
  const rest = more.length > 0 ? `, and ${more.length} more like it` : '';
  const text = `Settle what makes every sync of this app fail: ${blocker.summary}${rest}.`;
  return { ...proposal, first: [{ text }, ...(proposal.first ?? [])] };
}

export function withSideEffects(
  situation: Situation,
  settled: readonly [Finding, ...Finding[]],
  given: Proposal,
): Proposal {
  if (!given.sync) return given;
  const { findings } = situation;
  const [first] = settled;
  const proposal = first.cause === 'pending-change' ? afterBlockers(situation, given) : given;
  // A waiting commit goes out in a sync of the whole app.
  const others =
    first.cause === 'pending-change'
      ? overwrittenAmong(findings)
      : findingsOn(findings, first.resource).filter(
          (each) => (isOverwritten(each) || each.cause === 'pending-change') && !settled.includes(each),
        );
  if (others.length === 0) return proposal;
  const rest = others.length > MOST_NAMED ? [`It changes ${count(others.length - MOST_NAMED, 'more field')} too.`] : [];
  const warnings = [...(proposal.warnings ?? []), ...others.slice(0, MOST_NAMED).map(describeEffect), ...rest];
  return { ...proposal, warnings };
}
