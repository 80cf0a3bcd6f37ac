// The diagnosis takes a modelled sync for a real one. Here its findings are given the grounds that they really have.

import type { PlannedFinding } from '../diagnose/diagnosis.ts';
import type { Fact, Finding } from '../diagnose/finding.ts';
import type { Fix } from '../diagnose/fixes/fix.ts';
import { fact } from '../diagnose/writer/attribution.ts';
import { recordedDryRun, resourceIn } from '../evidence/lookup.ts';
import { describeResource, resourceKey } from '../kube/resource.ts';
import { oncePer } from '../util/once-per.ts';
import type { AfterSync } from './after-sync.ts';

export interface Grounds extends AfterSync {
  /** The findings of today's cluster whose writers are taken to act again, by id. */
  readonly seen: ReadonlyMap<string, Finding>;
  /** The keys of the objects that no sync has created yet. */
  readonly undeployed: ReadonlySet<string>;
}

function groundsFor({ origin, resource, writer }: Finding, { evidence, foreseen }: Grounds): Fact | undefined {
  if (origin.at === 'render') return fact(true, 'The render changes by itself', 'two renders of the checkout differ');
  if (origin.at === 'deletion') return undefined;
  const basis = resource && foreseen.get(resourceKey(resource));
  if (basis && ['controller', 'application'].includes(writer.type)) return fact(true, 'It is to be expected', basis);
  const run = recordedDryRun(evidence, resourceIn(evidence, resource)?.target ?? null);
  const isShown = origin.at === 'apply' ? run?.outcome === 'refused' : ['admission', 'storage'].includes(origin.at);
  return run && isShown && (origin.at === 'apply' || run.outcome === 'accepted')
    ? fact(true, 'A dry run shows it', '')
    : undefined;
}

/** Where the diagnosis would tell of a sync that has not been. */
function headlineOf({ origin, resource, headline }: Finding): string {
  const object = resource ? describeResource(resource) : 'the app';
  if (origin.at === 'apply' && origin.refusal.kind !== 'excluded')
    return `A sync would not apply ${object}: ${origin.refusal.message}.`;
  if (origin.at === 'tracking' && origin.how === 'other-app')
    return `The app ${origin.app} has ${object} too, so each sync would take it from the other.`;
  return origin.at === 'render' && origin.basis === 'other-name'
    ? `Each render gives ${object} another name, so one would always be missing.`
    : headline;
}

/** The steps that come first protect a live object. */
const forNewObject = oncePer((fix: Fix): Fix => ({ ...fix, first: undefined }));

export function asPrediction(finding: PlannedFinding, grounds: Grounds): PlannedFinding {
  const seen = grounds.seen.get(finding.id);
  const basis = groundsFor(finding, grounds);
  const { writer, resource } = finding;
  // A write that only the model has made proves nothing.
  const isModelled = writer.confidence === 'proven' && ['controller', 'application'].includes(writer.type);
  const isNew = resource !== null && grounds.undeployed.has(resourceKey(resource));
  return {
    ...finding,
    headline: headlineOf(finding),
    ...(seen?.cause === finding.cause && finding.writer.type === 'controller'
      ? { writer: seen.writer, facts: [fact(true, 'It does so already', seen.summary)] }
      : { writer: isModelled ? { ...writer, confidence: 'likely' } : writer, facts: basis ? [basis] : [] }),
    fixes: isNew ? finding.fixes.map(forNewObject) : finding.fixes,
  };
}
