import { diagnose } from '../../src/diagnosis/diagnose.ts';
import { planFixes } from '../../src/diagnosis/plan.ts';
import { createJq } from '../../src/jq/jq.ts';
import { recordedEvidence } from './recordings.ts';

export const jq = createJq();

export const planOf = async (evidence) => planFixes(await diagnose(evidence, { jq }), { jq });

export const recordedPlan = (id, access) => planOf(recordedEvidence(id, access));

export const recommended = (finding) => finding.fixes.find((fix) => fix.recommended);
export const fixOfKind = (finding, kind) => finding.fixes.find((fix) => fix.kind === kind);
