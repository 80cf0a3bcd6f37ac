// What `diagnose -o markdown` prints.
import { isStandIn } from '../evidence/mask.ts';
import { titled } from './blocks/block.ts';
import { fleetBlocks } from './blocks/fleet.ts';
import { noteSection } from './blocks/note.ts';
import { renderMarkdown } from './render/markdown.ts';
import type { Report, ReportedApp } from './report.ts';
import { withheldFrom } from './withheld.ts';

const WITHHELD = 'Values that do not differ are withheld; --keep-values shows them.';

export function incidentNote(app: ReportedApp, keepValues = false): string {
  if (keepValues) return renderMarkdown([noteSection(app)], 2);
  const note = renderMarkdown([withheldFrom(app, noteSection)], 2);
  return isStandIn(note) ? `${note}\n${WITHHELD}\n` : note;
}

export function markdownReport(report: Report): string {
  const isOneApp = report.apps.length === 1 && report.failures.length === 0;
  const overview = isOneApp ? [] : [renderMarkdown([titled('Drift report', fleetBlocks(report))])];
  return [...overview, ...report.apps.map((app) => incidentNote(app, report.keepValues))].join('\n');
}
