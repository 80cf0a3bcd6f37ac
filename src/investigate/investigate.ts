// The loop between a source and the diagnosis: gather, diagnose, run the experiments that are wanted, diagnose again.
import { diagnose } from '../diagnosis/diagnose.ts';
import type { Diagnosis, Plan } from '../diagnosis/diagnosis.ts';
import { planFixes } from '../diagnosis/plan.ts';
import type { Application } from '../evidence/application.ts';
import type { Evidence } from '../evidence/evidence.ts';
import type { Jq } from '../jq/jq.ts';
import type { Depth, Source } from '../sources/source.ts';

export interface Progress {
  readonly step: string;
  /** From what is known so far. It may name fewer writers, and less surely, than the final one. */
  readonly diagnosis?: Diagnosis;
}

export interface InvestigateOptions {
  readonly jq: Jq;
  readonly depth?: Depth;
  /** Also build and check the fixes. */
  readonly plan?: boolean;
  readonly onProgress?: (progress: Progress) => void;
  readonly signal?: AbortSignal;
}

type Tools = Pick<InvestigateOptions, 'jq' | 'onProgress' | 'signal'>;

/** The result of one experiment can suggest another, but not for ever. */
const MOST_ROUNDS = 3;
/** An early diagnosis is worth its cost only where the rest keeps the user waiting. */
const PATIENCE_MS = 200;

async function settle<Result extends Diagnosis>(
  source: Source,
  first: Result,
  again: (evidence: Evidence) => Promise<Result>,
  { onProgress, signal }: Tools,
): Promise<Result> {
  let result = first;
  for (let round = 0; round < MOST_ROUNDS && result.wanted.length > 0; round++) {
    signal?.throwIfAborted();
    onProgress?.({ step: 'Trying dry runs', diagnosis: result });
    result = await again(await source.run(result.evidence, result.wanted, signal));
  }
  return result;
}

async function gatherReporting(
  source: Source,
  application: Application,
  options: InvestigateOptions,
): Promise<Evidence> {
  const { jq, depth, onProgress, signal } = options;
  if (!onProgress) return source.gather(application, { depth, signal });
  let waiting: NodeJS.Timeout | undefined;
  let isGathering = true;
  const reportEarly = (step: string, evidence: Evidence): Promise<void> =>
    diagnose(evidence, { jq }).then(
      (diagnosis) => (isGathering ? onProgress({ step, diagnosis }) : undefined),
      // The final diagnosis will meet the same fault, and report it.
      () => {},
    );
  try {
    return await source.gather(application, {
      depth,
      signal,
      onProgress({ step, evidence }) {
        if (!isGathering) return;
        onProgress({ step });
        if (!evidence) return;
        clearTimeout(waiting);
        waiting = setTimeout(reportEarly, PATIENCE_MS, step, evidence);
      },
    });
  } finally {
    isGathering = false;
    clearTimeout(waiting);
  }
}

/** Builds and checks the fixes for a diagnosis, with the dry runs that their checks want. */
export function completePlan(source: Source, diagnosis: Diagnosis, tools: Tools): Promise<Plan> {
  const { jq } = tools;
  return settle(
    source,
    planFixes(diagnosis, { jq }),
    // Dry runs of fixes have no bearing on the findings.
    async (evidence) =>
      planFixes(diagnosis.wanted.length > 0 ? await diagnose(evidence, { jq }) : { ...diagnosis, evidence }, { jq }),
    tools,
  );
}

export function investigate(
  source: Source,
  application: Application,
  options: InvestigateOptions & { plan: true },
): Promise<Plan>;
export function investigate(source: Source, application: Application, options: InvestigateOptions): Promise<Diagnosis>;
export async function investigate(
  source: Source,
  application: Application,
  options: InvestigateOptions,
): Promise<Diagnosis> {
  const again = (evidence: Evidence): Promise<Diagnosis> => diagnose(evidence, { jq: options.jq });
  const diagnosis = await settle(
    source,
    await again(await gatherReporting(source, application, options)),
    again,
    options,
  );
  return options.plan ? completePlan(source, diagnosis, options) : diagnosis;
}
