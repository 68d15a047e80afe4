import type { Reply } from './exchange.ts';
import type { Fault } from './faults.ts';
import { retryAfter } from './headers.ts';

export type Outcome = Reply | Fault;

/** A site that asks for a longer wait is left for the next run. */
const MAX_RETRY_AFTER = 60_000;
const FIRST_BACKOFF = 200;

export function isTransientStatus(status: number): boolean {
  return status === 408 || status === 429 || (status >= 500 && status !== 501);
}

/** Whether the server wants fewer requests. */
export function isRefusal(outcome: Outcome): outcome is Reply {
  return 'status' in outcome && (outcome.status === 429 || outcome.status === 503);
}

/** Whether this could be a sign of trouble with the whole host. */
export function isFailure(outcome: Outcome): boolean {
  if ('status' in outcome) return isTransientStatus(outcome.status);
  return outcome.fault !== 'oversized' && outcome.fault !== 'private';
}

export function describeFailure(outcome: Outcome): string {
  return 'status' in outcome ? `it answered HTTP ${outcome.status}` : outcome.reason;
}

/** The wait that the server asked for, if it is one that we will sit out. */
export function requestedPause(outcome: Outcome): number {
  const wait = (isRefusal(outcome) && retryAfter(outcome.headers)) || 0;
  return wait <= MAX_RETRY_AFTER ? wait : 0;
}

function allowedAttempts(outcome: Outcome): number {
  if ('fault' in outcome) return { network: 3, timeout: 2, blocked: 1, oversized: 1, private: 1 }[outcome.fault];
  if (!isTransientStatus(outcome.status) || (retryAfter(outcome.headers) ?? 0) > MAX_RETRY_AFTER) return 1;
  return outcome.status === 429 ? 6 : 3;
}

export function backoff(outcome: Outcome, attempts: number): number {
  return Math.max(requestedPause(outcome), FIRST_BACKOFF * 2 ** (attempts - 1));
}

/** How long to wait before the next attempt, or nothing if this outcome is final. */
export function retryDelay(outcome: Outcome, attempts: number): number | undefined {
  return attempts < allowedAttempts(outcome) ? backoff(outcome, attempts) : undefined;
}
