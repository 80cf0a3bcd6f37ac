// The parts of a prediction that text and Markdown word alike.

import type { AuditFinding } from '../../audit/result.ts';
import { type Block, blocks, examples, labelled } from '../blocks/block.ts';
import { limitsOfApp, type PredictedApp } from './report.ts';

const MOST = 4;

function some(label: string, texts: readonly string[], tone: Parameters<typeof labelled>[2]): Block[] {
  const [shown, rest] = examples(texts, MOST);
  const more = rest.length > 0 ? [`and ${rest.length} more; -o json has them all.`] : [];
  return [...shown, ...more].map((text) => labelled(label, text, tone));
}

/** The location is in the Application, so it does not help with a manifest's field. */
const describeRisk = ({ headline, change, location, resource }: AuditFinding): string =>
  `${location && !resource ? `${location.file}:${location.line}: ` : ''}${headline} ${change.text}`;

export const lossBlocks = ({ revision }: PredictedApp): Block[] => some('data loss:', revision.losses, 'bad');

/** All that is said of an app besides its findings and its losses. `shared` has been said of every app. */
export function remarkBlocks(app: PredictedApp, shared: readonly string[]): Block[] {
  const { risks, revision } = app;
  return blocks(
    some('warning:', risks.map(describeRisk), 'warning'),
    some('cured:', revision.cured, 'good'),
    some('as before:', revision.unchanged, 'quiet'),
    some(
      'note:',
      limitsOfApp(app).filter((limit) => !shared.includes(limit)),
      'quiet',
    ),
  );
}
