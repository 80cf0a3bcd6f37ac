// A sync applies whole objects, so it also settles findings that it was not proposed for.
import { describeWriter } from '../findings/attribution.ts';
import type { Finding } from '../findings/finding.ts';
import { brief } from '../findings/values.ts';
import { groupBy } from '../object/group-by.ts';
import { shortPath } from '../object/path.ts';
import { resourceKey } from '../object/resource.ts';
import { count } from '../text/words.ts';
import type { Proposal } from './fix.ts';
import type { Situation } from './stage.ts';

const MOST_NAMED = 3;

const isOverwritten = ({ writer, git, cause }: Finding): boolean =>
  (writer.type === 'person' || writer.type === 'controller') && git !== undefined && cause !== 'equivalent-form';

interface Affected {
  readonly overwritten: readonly Finding[];
  readonly byResource: ReadonlyMap<string, readonly Finding[]>;
}

const indexes = new WeakMap<readonly Finding[], Affected>();
const keyOf = ({ resource }: Finding): string => resourceKey(resource ?? {});

function affectedAmong(findings: readonly Finding[]): Affected {
  const known = indexes.get(findings);
  if (known) return known;
  const affected = findings.filter((each) => isOverwritten(each) || each.cause === 'pending-change');
  const byResource = new Map(groupBy(affected, keyOf).map((group) => [keyOf(group[0]), group]));
  const index = { overwritten: affected.filter(isOverwritten), byResource };
  indexes.set(findings, index);
  return index;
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
  const { overwritten, byResource } = affectedAmong(findings);
  const [first] = settled;
  // A waiting commit goes out in a sync of the whole app.
  const others =
    first.cause === 'pending-change'
      ? overwritten
      : (byResource.get(keyOf(first)) ?? []).filter((each) => !settled.includes(each));
  if (others.length === 0) return proposal;
  const rest = others.length > MOST_NAMED ? [`It changes ${count(others.length - MOST_NAMED, 'more field')} too.`] : [];
  const warnings = [...(proposal.warnings ?? []), ...others.slice(0, MOST_NAMED).map(describeEffect), ...rest];
  return { ...proposal, warnings };
}
