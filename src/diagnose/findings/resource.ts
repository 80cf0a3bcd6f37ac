// The findings in one resource.

import { compareResource } from '../../argocd/compare/reproduce.ts';
import type { Jq } from '../../argocd/jq/jq.ts';
import type { Evidence, ResourceEvidence } from '../../evidence/evidence.ts';
import { type Difference, differencesOf } from '../../kube/differences.ts';
import { schemaFor } from '../../kube/schema.ts';
import { factsAbout, isPaired, type PairedResource } from '../explanation/facts.ts';
import { explainFields } from '../explanation/field.ts';
import { refusedInLastSync } from '../explanation/in-apply.ts';
import { explainNoDifference } from '../explanation/no-difference.ts';
import { explainObject } from '../explanation/object.ts';
import type { Finding } from '../finding.ts';
import { differenceIn, findingOf } from './build.ts';
import { type Told, withConsequences } from './consequences.ts';

/** By Argo CD's own two sides, or by the model's where it gave none or they hide the difference, as a Secret's can. */
export function differencesIn(evidence: Evidence, resource: PairedResource, jq: Jq): Difference[] {
  const schema = schemaFor(resource.target, evidence.cluster?.schemas);
  const { compared } = resource;
  const shown = compared?.normalizedLive && compared.predictedLive ? differencesOf(resource, compared, schema) : [];
  if (shown.length > 0) return shown;
  const modelled = compareResource(evidence, resource, { jq });
  return modelled.verdict === 'OutOfSync' ? differencesOf(resource, modelled, schema) : [];
}

function findingWith([first, ...consequences]: Told): Finding {
  if (first.origin.at !== 'apply') return { ...findingOf(first), consequences: consequences.map(differenceIn) };
  // The server refuses an object as a whole.
  const { evidence, resource, origin, writer: who, settledBySync } = first;
  const whole = findingOf({ scope: 'object', evidence, resource, origin, writer: who, settledBySync });
  return { ...whole, consequences: [first, ...consequences].map(differenceIn) };
}

export async function fieldFindings(
  evidence: Evidence,
  resource: PairedResource,
  differences: readonly Difference[],
  jq: Jq,
): Promise<Finding[]> {
  const fields = differences.map((difference) => factsAbout(evidence, resource, difference));
  return withConsequences(await explainFields(fields, jq)).map(findingWith);
}

export async function findingsIn(evidence: Evidence, resource: ResourceEvidence, jq: Jq): Promise<Finding[]> {
  const differences = isPaired(resource) ? differencesIn(evidence, resource, jq) : [];
  if (isPaired(resource) && differences.length === 0 && resource.status !== 'OutOfSync') return [];
  const whole = explainObject(evidence, resource);
  if (whole) return [{ ...findingOf(whole), consequences: differences }];
  if (!isPaired(resource)) return [];
  if (differences.length > 0) return fieldFindings(evidence, resource, differences, jq);
  // A change that was refused leaves no trace in what was last applied.
  const refusal = resource.isStandIn && refusedInLastSync(evidence, resource);
  return [findingOf({ ...explainNoDifference(evidence, resource), ...refusal })];
}
