/** Shares one reading among all who ask for it, at once or soon after. */
export interface Cache {
  /** A key must always stand for the same type. `read` takes no caller's signal, as others may be waiting on it. */
  get<Value>(key: string, read: () => Promise<Value>): Promise<Value>;
  clear(): void;
}

const FRESH_MS = 300_000;
/** Long enough that a fleet does not wait for an unreachable cluster once for each app. */
const FAILURE_MS = 30_000;

export function createCache(): Cache {
  const entries = new Map<string, { value: Promise<unknown>; until: number }>();
  return {
    get<Value>(key: string, read: () => Promise<Value>): Promise<Value> {
      const known = entries.get(key);
      if (known && known.until > Date.now()) return known.value as Promise<Value>;
      const entry = { value: read(), until: Infinity };
      const keepFor = (milliseconds: number) => (): void => {
        entry.until = Date.now() + milliseconds;
      };
      entry.value.then(keepFor(FRESH_MS), keepFor(FAILURE_MS));
      entries.set(key, entry);
      return entry.value;
    },
    clear: () => entries.clear(),
  };
}
