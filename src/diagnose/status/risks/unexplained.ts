// Risks are read off the findings, so a difference that none of them covers must not pass for harmless.

import type { Evidence, ResourceEvidence } from '../../../evidence/evidence.ts';
import { differencesOf } from '../../../kube/differences.ts';
import { touchingAnyOf } from '../../../kube/many-paths.ts';
import { shortPath } from '../../../kube/path.ts';
import { describeResource } from '../../../kube/resource.ts';
import { schemaFor } from '../../../kube/schema.ts';
import type { Finding } from '../../finding.ts';
import { type Concern, doubt, unknownChange } from './risk.ts';

export function unexplained(evidence: Evidence, resource: ResourceEvidence, findings: readonly Finding[]): Concern[] {
  const { ref, status, target, live, compared } = resource;
  if (status !== 'OutOfSync' || !target || !live) return [];
  const name = describeResource(ref);
  if (findings.length === 0) return [unknownChange(name)];
  const isCovered = touchingAnyOf(
    findings.flatMap((finding) => [finding, ...finding.consequences]).map(({ path }) => path),
  );
  const schema = schemaFor(target, evidence.cluster?.schemas);
  const left = (compared ? differencesOf({ target, live }, compared, schema) : []).find(({ path }) => !isCovered(path));
  return left ? [doubt(`A sync may also change ${shortPath(left.path)} of ${name}.`)] : [];
}
