export function groupsOf<Item>(items: Iterable<Item>, keyOf: (item: Item) => unknown): Map<unknown, [Item, ...Item[]]> {
  const groups = new Map<unknown, [Item, ...Item[]]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

/** In the order of each group's first item. Node 20 has no Map.groupBy. */
export const groupBy = <Item>(items: Iterable<Item>, keyOf: (item: Item) => unknown): [Item, ...Item[]][] => [
  ...groupsOf(items, keyOf).values(),
];

/** Finds a list's items by key. Each list is indexed once, so asking for every item costs no more than the list. */
export function lookupBy<Item>(
  keyOf: (item: Item) => string,
): (items: readonly Item[] | undefined, key: string) => readonly Item[] {
  const indexes = new WeakMap<readonly Item[], Map<unknown, Item[]>>();
  return (items, key) => {
    if (!items) return [];
    if (!indexes.has(items)) indexes.set(items, groupsOf(items, keyOf));
    return indexes.get(items)?.get(key) ?? [];
  };
}
