// A label selector in the form that kubectl's -l takes.

import { UserError } from '../util/errors.ts';
import { type Json, textAt } from '../util/json.ts';

type Labels = Json | undefined;

const EXISTS = /^(!?)\s*([\w./-]+)$/;
const COMPARES = /^([\w./-]+)\s*(==|=|!=)\s*([\w.-]*)$/;
const IS_AMONG = /^([\w./-]+)\s+(in|notin)\s*\(([\w.,\s-]*)\)$/;

function parseTerm(term: string): (labels: Labels) => boolean {
  const [, negation, present] = EXISTS.exec(term) ?? [];
  if (present) return (labels) => (textAt(labels, present) === undefined) === (negation === '!');
  const [, key, operator, listed = ''] = COMPARES.exec(term) ?? IS_AMONG.exec(term) ?? [];
  if (!key) {
    throw new UserError(
      `"${term}" is not a label selector.`,
      'Write key=value, key!=value, key, !key, "key in (a,b)" or "key notin (a,b)", with commas between.',
    );
  }
  const values: unknown[] = listed.split(',').map((value) => value.trim());
  return (labels) => values.includes(textAt(labels, key)) !== (operator === '!=' || operator === 'notin');
}

export function parseLabelSelector(selector: string): (labels: Labels) => boolean {
  const terms = selector.trim() ? selector.split(/,(?![^()]*\))/).map((term) => parseTerm(term.trim())) : [];
  return (labels) => terms.every((matches) => matches(labels));
}
