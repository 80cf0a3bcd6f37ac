import { diagnose } from '../../src/diagnosis/diagnose.ts';
import { planFixes } from '../../src/diagnosis/plan.ts';
import { createJq } from '../../src/jq/jq.ts';
import { recordedEvidence } from '../support/recordings.ts';

export const jq = createJq();

export const planFrom = async (evidence) => planFixes(await diagnose(evidence, { jq }), { jq });

/** The plan of a recorded case, after `alter` has changed a copy of what is known about its app. */
export function planOf(id, alter = (_app) => {}) {
  const evidence = recordedEvidence(id);
  const app = structuredClone(evidence.app);
  alter(app);
  return planFrom({ ...evidence, app });
}

export const reportOf = (apps, more = {}) => ({
  apps,
  failures: [],
  origin: { kind: 'argocd', name: 'argocd.example.com' },
  examined: apps.length,
  sourceFlags: [],
  filterFlags: [],
  ...more,
});
