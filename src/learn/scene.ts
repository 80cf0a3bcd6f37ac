// The recorded apps that the lessons are about, diagnosed like any other.
import { diagnose } from '../diagnosis/diagnose.ts';
import type { Diagnosis } from '../diagnosis/diagnosis.ts';
import type { Evidence, ResourceEvidence } from '../evidence/evidence.ts';
import { resourceIn } from '../evidence/lookup.ts';
import { packageFile } from '../explain/package-files.ts';
import type { Finding } from '../findings/finding.ts';
import { createJq, type Jq } from '../jq/jq.ts';
import { readSnapshot } from '../sources/snapshot/read.ts';
import { unpackSnapshot } from '../sources/snapshot/snapshot.ts';
import { UserError } from '../text/errors.ts';

export interface Scene {
  readonly diagnosis: Diagnosis;
  readonly jq: Jq;
}

const jq = createJq();
let fleet: Evidence[] | undefined;

export async function sceneOf(app: string): Promise<Scene> {
  fleet ??= unpackSnapshot(readSnapshot(packageFile('lessons/evidence.json.gz')));
  const evidence = fleet.find((each) => each.app.application.metadata.name === app);
  if (!evidence) throw new UserError(`The lessons' evidence has no app named ${app}.`);
  return { diagnosis: await diagnose(evidence, { jq }), jq };
}

/** What an exercise is about: the findings at or below a pointer, and their resource. */
export function subjectOf({ diagnosis }: Scene, field = ''): { findings: Finding[]; resource: ResourceEvidence } {
  const findings = diagnosis.findings.filter(({ pointer }) => pointer.startsWith(field));
  const resource = findings[0] && resourceIn(diagnosis.evidence, findings[0].resource);
  if (!resource) throw new Error(`The exercise is about a difference that the app does not have: "${field}".`);
  return { findings, resource };
}
