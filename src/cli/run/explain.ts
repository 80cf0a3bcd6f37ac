import { allPages } from '../../explain/pages.ts';
import { findPages } from '../../explain/search.ts';
import { pageText, topicsText } from '../../report/explanation.ts';
import { layoutOf } from '../../report/terminal.ts';
import { UserError } from '../../text/errors.ts';
import { printable } from '../../text/escape.ts';
import { shortened } from '../../text/words.ts';

export function runExplain(topic: string): void {
  const layout = layoutOf(process.stdout);
  const pages = topic.trim() ? findPages(topic) : allPages();
  const [first] = pages;
  const quoted = `"${shortened(topic, 60)}"`;
  if (!first) throw new UserError(`No page explains ${quoted}.`, 'Run `whydrift explain` for the list of topics.');
  if (pages.length === 1) {
    process.stdout.write(pageText(first, layout));
    return;
  }
  if (topic.trim()) process.stdout.write(`Several topics fit ${printable(quoted)}.\n\n`);
  process.stdout.write(`${topicsText(pages, layout)}\nRead one with: whydrift explain ${first.id}\n`);
}
