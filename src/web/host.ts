import { setTimeout as sleep } from 'node:timers/promises';
import type { Request } from './exchange.ts';
import type { Fault } from './faults.ts';
import { backoff, describeFailure, isFailure, type Outcome, retryDelay } from './retry.ts';
import type { Throttle } from './throttle.ts';

/** Failed attempts in a row after which we check whether the host is up at all. */
const CHECK_EVERY = 8;
/** Failed attempts in a row after which pages get one attempt each. */
const STOP_RETRYING = 24;
/** A host can serve robots.txt from a cache while all else fails, so passing the check buys only so much. */
const GIVE_UP = { failures: 500, after: 5 * 60_000 };
/** How long a check goes on: enough for a restart, or for a limit of requests a minute to lapse. */
const PATIENCE = { outage: 5000, rateLimit: 60_000 };

/**
 * One client's dealings with one host: it retries, and gives up on a host that is down. A run of failures cannot tell
 * a dead host from a broken section, so it asks again for an address that worked, and holds all else meanwhile.
 */
export class Host {
  readonly #throttle: Throttle;
  readonly #send: (request: Request) => Promise<Outcome>;
  #lastGood: Request | undefined;
  #failures = 0;
  #failingSince = 0;
  #check: Promise<void> | undefined;
  #down: Fault | undefined;

  constructor(throttle: Throttle, send: (request: Request) => Promise<Outcome>) {
    this.#throttle = throttle;
    this.#send = send;
  }

  async request(request: Request): Promise<Outcome> {
    for (let attempts = 1; ; attempts++) {
      const outcome = await this.#throttle.withSlot(() => this.#attempt(request));
      const delay = retryDelay(outcome, attempts);
      if (delay === undefined || this.#down || this.#failures >= STOP_RETRYING) return outcome;
      await sleep(delay);
    }
  }

  async #attempt(request: Request): Promise<Outcome> {
    if (this.#check) await this.#check;
    if (this.#down) return this.#down;
    const outcome = await this.#throttle.send(() => this.#send(request));
    if (isFailure(outcome)) this.#noteFailure(request, outcome);
    else {
      this.#failures = 0;
      this.#lastGood = request;
    }
    return outcome;
  }

  #noteFailure(request: Request, outcome: Outcome): void {
    if (this.#failures++ === 0) this.#failingSince = performance.now();
    const tooLong = this.#failures >= STOP_RETRYING && performance.now() - this.#failingSince > GIVE_UP.after;
    if (tooLong || this.#failures >= GIVE_UP.failures) this.#giveUp(outcome);
    else if (this.#failures % CHECK_EVERY === 0) {
      const witness = this.#lastGood ?? { ...request, url: new URL('/robots.txt', request.url), headers: {} };
      this.#check ??= this.#checkWith({ ...witness, wantsBody: () => false }).finally(() => {
        this.#check = undefined;
      });
    }
  }

  async #checkWith(witness: Request): Promise<void> {
    const start = performance.now();
    for (let attempts = 1; ; attempts++) {
      const outcome = await this.#throttle.send(() => this.#send(witness));
      if (!isFailure(outcome) || this.#failures === 0) return;
      const patience = 'status' in outcome && outcome.status === 429 ? PATIENCE.rateLimit : PATIENCE.outage;
      const left = start + patience - performance.now();
      if (left <= 0 || retryDelay(outcome, 1) === undefined) return this.#giveUp(outcome);
      await sleep(Math.min(left, backoff(outcome, attempts)));
    }
  }

  #giveUp(outcome: Outcome): void {
    this.#down = { fault: 'blocked', reason: `the site kept failing and was left alone (${describeFailure(outcome)})` };
  }
}
