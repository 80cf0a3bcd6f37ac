// The lines of a file that a diff must not quote, not even as context.
import { LAST_APPLIED } from '../object/resource.ts';
import { splitDocuments } from './yaml/documents.ts';
import { type Entry, layoutOf, lineNumber } from './yaml/layout.ts';

/** A Helm value or a generator's literal, such as `password: hunter2`. A name or a reference is no secret. */
const CREDENTIAL =
  /(password|passwd|token|secret_?(access_?)?key|client_?secret|api_?key|private_?key)["']?\s*[:=]\s*(?!\s|["']{2}|["']?\{\{|(null|~|true|false|\{\})?\s*(#|$))/i;

function secretEntries(text: string, entry: Entry): Entry[] {
  const entries = entry.node?.entries ?? [];
  const isSecret = entries.some(
    ({ key, node }) => key === 'kind' && node && /^["']?Secret["']?$/.test(text.slice(node.start, node.end)),
  );
  return entries.flatMap((each) => {
    const holdsValues = (isSecret && (each.key === 'data' || each.key === 'stringData')) || each.key === LAST_APPLIED;
    if (!holdsValues) return secretEntries(text, each);
    return each.node?.entries.length ? each.node.entries : [each];
  });
}

/** Numbered from 1. */
export function secretLines(text: string): Set<number> {
  const lines = new Set(text.split('\n').flatMap((line, index) => (CREDENTIAL.test(line) ? [index + 1] : [])));
  let above = 0;
  for (const document of splitDocuments(text)) {
    const root = document.includes('Secret') ? layoutOf(document) : undefined;
    for (const { node } of root ? secretEntries(document, root) : []) {
      if (!node || /^(""|''|\{\}|["']?\{\{.*)$/s.test(document.slice(node.start, node.end))) continue;
      for (let line = lineNumber(document, node.start); line <= lineNumber(document, node.end); line++)
        lines.add(above + line);
    }
    above += lineNumber(document, document.length) - 1;
  }
  return lines;
}
