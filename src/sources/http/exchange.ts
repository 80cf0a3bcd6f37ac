// One request and its reply, under a deadline.
import { type IncomingMessage, request as plainRequest } from 'node:http';
import { request as secureRequest } from 'node:https';
import type { Route } from './route.ts';

/** A list is sent as one header for each of its items. */
export type Headers = Readonly<Record<string, string | string[]>>;

export interface Exchange {
  readonly url: URL;
  readonly method: string;
  readonly headers: Headers;
  readonly body?: string;
  readonly signal?: AbortSignal;
  /** The longest wait for the reply to begin, and then for each further byte. */
  readonly timeoutMs: number;
  /** For a stream, the longest silence once it has begun. */
  readonly quietMs?: number;
  readonly timedOut: (milliseconds: number) => Error;
}

/** A reply that drips in for ever is given up after this many timeouts. */
const TIMEOUTS_FOR_A_WHOLE_REPLY = 10;

export function exchange(route: Route, asked: Exchange): Promise<IncomingMessage> {
  const { url, method, headers, body, signal, timeoutMs, quietMs, timedOut } = asked;
  return new Promise((resolve, reject) => {
    const request = (url.protocol === 'https:' ? secureRequest : plainRequest)(url, {
      ...route,
      method,
      headers,
      signal,
    });
    const giveUp = (): void => {
      // Destroying a request that still waits for a proxy raises no error by itself.
      reject(timedOut(timeoutMs));
      request.destroy();
    };
    let isWaiting = true;
    // After a busy spell, timers run before the replies that came meanwhile are read.
    const waiting = setTimeout(() => setImmediate(() => isWaiting && giveUp()), timeoutMs);
    request.on('error', (error) => {
      clearTimeout(waiting);
      reject(error);
    });
    request.on('response', (response) => {
      isWaiting = false;
      clearTimeout(waiting);
      const cutOffAfter = (milliseconds: number) => (): void => void response.destroy(timedOut(milliseconds));
      const silence = quietMs ?? timeoutMs;
      const whole = timeoutMs * TIMEOUTS_FOR_A_WHOLE_REPLY;
      const dripping = quietMs === undefined ? setTimeout(cutOffAfter(whole), whole).unref() : undefined;
      request.setTimeout(silence, cutOffAfter(silence));
      response.on('close', () => clearTimeout(dripping));
      resolve(response);
    });
    request.end(body);
  });
}
