// Where a field that the schema lacks stops the whole comparison, Argo CD's error names the field but not its object.
import { unknownFields } from '../compare/server/decode.ts';
import type { Evidence } from '../evidence/evidence.ts';
import { isCalledUndeclared } from '../findings/comparison-errors.ts';
import { differencesOf } from '../findings/differences.ts';
import { isPaired } from '../findings/facts.ts';
import type { Finding } from '../findings/finding.ts';
import type { Jq } from '../jq/jq.ts';
import { withValueAt } from '../object/path.ts';
import { schemaFor } from '../object/schema.ts';
import { fieldFindings } from './resource.ts';

export async function undeclaredFindings(evidence: Evidence, jq: Jq): Promise<Finding[]> {
  const { application, resources } = evidence.app;
  if (!isCalledUndeclared(application)) return [];
  const found = await Promise.all(
    resources.filter(isPaired).map((resource) => {
      const { target } = resource;
      const schema = schemaFor(target, evidence.cluster?.schemas);
      const storable = unknownFields(target, schema)
        .filter((path) => isCalledUndeclared(application, path))
        .reduce((object, path) => withValueAt(object, path, undefined), target);
      const fields = differencesOf(resource, { normalizedLive: storable, predictedLive: target }, schema);
      return fieldFindings(evidence, resource, fields, jq);
    }),
  );
  return found.flat().filter(({ cause }) => cause === 'invalid-field');
}
