import { setTimeout as sleep } from 'node:timers/promises';
import pLimit from 'p-limit';
import { isFailure, isRefusal, type Outcome, requestedPause } from './retry.ts';

/** Good answers needed to win back one request in flight. */
const RECOVERY = 16;

/** What one client asks of a host's throttle. */
export interface Manners {
  concurrency: number;
  /** Milliseconds from the start of one request to the start of the next. */
  gap: number;
}

const throttles = new Map<string, Throttle>();

/** Queues all of this process's requests to one host, by the strictest manners of those who are crawling it. */
export class Throttle {
  readonly #members = new Set<Manners>();
  readonly #queue = pLimit(1);
  #window = Number.POSITIVE_INFINITY;
  #lastStart = Number.NEGATIVE_INFINITY;
  #pausedUntil = 0;

  static join(host: string, manners: Manners): Throttle {
    const throttle = throttles.get(host) ?? new Throttle();
    throttles.set(host, throttle);
    throttle.#members.add(manners);
    throttle.#resize();
    return throttle;
  }

  static leave(host: string, manners: Manners): void {
    const throttle = throttles.get(host);
    if (!throttle) return;
    throttle.#members.delete(manners);
    if (throttle.#members.size) throttle.#resize();
    else throttles.delete(host);
  }

  /** Runs a task when the host has room for it. */
  withSlot<T>(task: () => Promise<T>): Promise<T> {
    return this.#queue(task);
  }

  /** Sends once any pause is over, and learns from the outcome. */
  async send(request: () => Promise<Outcome>): Promise<Outcome> {
    for (let wait = this.#wait(); wait > 0; wait = this.#wait()) await sleep(wait);
    this.#lastStart = performance.now();
    const outcome = await request();
    if (isRefusal(outcome)) {
      this.#window = Math.max(1, this.#queue.concurrency / 2);
      this.#pausedUntil = Math.max(this.#pausedUntil, performance.now() + requestedPause(outcome));
    } else if (!isFailure(outcome)) this.#window += 1 / RECOVERY;
    this.#resize();
    return outcome;
  }

  #wait(): number {
    let start = this.#pausedUntil;
    for (const { gap } of this.#members) start = Math.max(start, this.#lastStart + gap);
    return start - performance.now();
  }

  #resize(): void {
    let size = Math.floor(this.#window);
    for (const { concurrency } of this.#members) size = Math.min(size, concurrency);
    if (size !== this.#queue.concurrency) this.#queue.concurrency = size;
  }
}
