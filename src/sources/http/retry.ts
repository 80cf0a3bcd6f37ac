import type { IncomingMessage } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { HttpError, NetworkError } from './errors.ts';

const ATTEMPTS = 3;
const LONGEST_RETRY_WAIT_MS = 10_000;

export function retryAfterOf({ headers }: IncomingMessage): number | undefined {
  const value = headers['retry-after'] ?? '';
  const wait = /^\d+$/.test(value) ? Number(value) * 1000 : Date.parse(value) - Date.now();
  return Number.isNaN(wait) ? undefined : Math.max(0, wait);
}

/** Every request here is a read or a dry run, so any may be sent again. */
function waitBeforeRetry(error: unknown, attempt: number): number | undefined {
  if (error instanceof NetworkError) return error.problem === 'reset' ? 0 : undefined;
  if (!(error instanceof HttpError) || (error.status !== 429 && error.status < 500)) return undefined;
  // A plain 500 is how both APIs report a fault that the next try would meet again.
  const wait = error.retryAfterMs ?? (error.status === 500 ? Infinity : 250 * 2 ** attempt);
  return wait <= LONGEST_RETRY_WAIT_MS ? wait : undefined;
}

export async function withRetries<Result>(
  send: () => Promise<Result>,
  signal: AbortSignal | undefined,
): Promise<Result> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await send();
    } catch (error) {
      const wait = attempt < ATTEMPTS ? waitBeforeRetry(error, attempt) : undefined;
      if (wait === undefined) throw error;
      await sleep(wait, undefined, { signal });
    }
  }
}
