/** Shares one reading among all who ask for it, at once or soon after. */
export interface Cache {
  /** A key must always stand for the same type. `read` takes no caller's signal, as others may be waiting on it. */
  get<Value>(key: string, read: () => Promise<Value>, freshMs?: number): Promise<Value>;
  clear(): void;
}

const FRESH_MS = 300_000;
/** For what changes by itself, such as an autoscaler's status. */
export const BRIEFLY_MS = 15_000;
/** Long enough that a fleet does not wait for an unreachable cluster once for each app. */
const FAILURE_MS = 30_000;

export function createCache(): Cache {
  const entries = new Map<string, Promise<unknown>>();
  return {
    get<Value>(key: string, read: () => Promise<Value>, freshMs = FRESH_MS): Promise<Value> {
      const known = entries.get(key);
      if (known) return known as Promise<Value>;
      const value = read();
      const keepFor = (milliseconds: number) => (): void => {
        setTimeout(() => entries.get(key) === value && entries.delete(key), milliseconds).unref();
      };
      value.then(keepFor(freshMs), keepFor(Math.min(freshMs, FAILURE_MS)));
      entries.set(key, value);
      return value;
    },
    clear: () => entries.clear(),
  };
}
