// A sync applies whole objects, so it also settles findings that it was not proposed for.
import { describeWriter } from '../findings/attribution.ts';
import type { Finding } from '../findings/finding.ts';
import { findingsOn } from '../findings/lookup.ts';
import { brief } from '../findings/values.ts';
import { shortPath } from '../object/path.ts';
import { count } from '../text/words.ts';
import type { Proposal } from './fix.ts';
import type { Situation } from './stage.ts';

const MOST_NAMED = 3;

const isOverwritten = ({ writer, git, cause }: Finding): boolean =>
  (writer.type === 'person' || writer.type === 'controller') && git !== undefined && cause !== 'equivalent-form';

const overwrittenIn = new WeakMap<readonly Finding[], readonly Finding[]>();

function overwrittenAmong(findings: readonly Finding[]): readonly Finding[] {
  const overwritten = overwrittenIn.get(findings) ?? findings.filter(isOverwritten);
  overwrittenIn.set(findings, overwritten);
  return overwritten;
}

function describeEffect(finding: Finding): string {
  const { resource, path, git, writer } = finding;
  const field = `${shortPath(path)} of ${resource?.kind} ${resource?.name}`;
  return isOverwritten(finding)
    ? `The sync also puts ${field} back to ${brief(git)}, over what ${describeWriter(writer)} set. Settle that first.`
    : `The sync also deploys git's waiting change to ${field}.`;
}

export function withSideEffects(
  { findings }: Situation,
  settled: readonly [Finding, ...Finding[]],
  proposal: Proposal,
): Proposal {
  if (!proposal.sync) return proposal;
  const [first] = settled;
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
