// What stands in for a value that must not be shown.
import type { Json } from '../util/json.ts';

/** Argo CD and whydrift both mask with a run of plus signs. Different values get runs of different lengths. */
const MASK = /\+{8}/;

/** Whether all or part of this text was masked. Such a value must never reach a dry run or a patch. */
export const isMasked = (value: Json | undefined): boolean => typeof value === 'string' && MASK.test(value);

/** Whether the value, or any part of it, passes the test. */
export const holds = (value: Json | undefined, test: (part: Json | undefined) => boolean): boolean =>
  test(value) ||
  (typeof value === 'object' && value !== null && Object.values(value).some((each) => holds(each, test)));

export const holdsMask = (value: Json | undefined): boolean => holds(value, isMasked);

/** A snapshot has a digest in place of each free-form value that the diagnosis did not need. */
export const DIGEST_LEAD = 'withheld+';
export const DIGESTS = /withheld\+[\da-f]{11}(?:\+{8})?(?:\/{4})*/g;

/** Whether all or part of this text is a digest. Its value is not known, so it must never reach a patch or a render. */
export const isWithheld = (value: Json | undefined): boolean => typeof value === 'string' && value.search(DIGESTS) >= 0;

export const holdsWithheld = (value: Json | undefined): boolean => holds(value, isWithheld);

/** JSON and notes have these words in place of a value, or of a digest. */
export const standInFor = (number?: number): string => `(withheld${number ? ` ${number}` : ''})`;

/** Whether all or part of this text stands in for a value. */
export const isStandIn = (value: Json | undefined): boolean =>
  isWithheld(value) || (typeof value === 'string' && /\(withheld(?: \d+)?\)/.test(value));
