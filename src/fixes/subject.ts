import type { Evidence, ResourceEvidence } from '../evidence/evidence.ts';
import { type FieldFacts, factsAbout, isPaired } from '../findings/facts.ts';
import type { Finding } from '../findings/finding.ts';
import type { Jq } from '../jq/jq.ts';
import { shortPath } from '../object/path.ts';
import { count, series } from '../text/words.ts';

/** Findings that one fix settles together: they share a resource, a cause and a writer. */
export interface Subject {
  readonly evidence: Evidence;
  /** Absent for the whole app. */
  readonly resource: ResourceEvidence | undefined;
  readonly findings: readonly [Finding, ...Finding[]];
  readonly jq: Jq;
}

export const fieldsOf = ({ evidence, resource, findings }: Subject): FieldFacts[] =>
  resource && isPaired(resource)
    ? findings.filter(({ path }) => path.length > 0).map((finding) => factsAbout(evidence, resource, finding))
    : [];

/** "spec.replicas", "requests.cpu and requests.memory", "6 fields". */
export const nameFields = (fields: readonly Pick<Finding, 'path'>[]): string =>
  fields.length > 2 ? count(fields.length, 'field') : series(fields.map(({ path }) => shortPath(path)));
