import { describeResource, type ResourceRef } from '../object/resource.ts';
import { series } from '../text/words.ts';

/** "a, b, c and 4 more". */
export const someOf = (items: readonly string[], most = 3): string =>
  series(items.length > most + 1 ? [...items.slice(0, most), `${items.length - most} more`] : items);

/** A finding's headline, with the object that it is about. A name at its start keeps its case. */
export const within = (resource: ResourceRef, headline: string): string =>
  `In ${describeResource(resource)}, ${headline.replace(/^Someone |^Git /, (word) => word.toLowerCase())}`;
