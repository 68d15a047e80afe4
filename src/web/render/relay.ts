import { setTimeout as sleep } from 'node:timers/promises';
import pLimit, { type LimitFunction } from 'p-limit';
import type { CDPSession, Protocol } from 'puppeteer-core';
import { LIMITS } from '../../base/limits.ts';
import { requestUrl } from '../../base/url.ts';
import { type Client, locationOf } from '../client.ts';
import type { Reply, Request } from '../exchange.ts';
import { allValues, lastValue } from '../headers.ts';
import { describeFailure, type Outcome, retryDelay } from '../retry.ts';
import { CONTENT, lossOf, type Paused, pollKey, type Role, roleOf } from './requests.ts';
import type { Activity } from './settle.ts';

/** As in any browser. */
const PER_HOST = 6;
const MAX_REQUESTS = 2000;
/** A page may ask twice for data that it needs. The third time is a poll. */
const POLL_AFTER = 2;
/** Ours are sent instead, so that a site sees one visitor, whichever browser is installed. */
const BROWSER_HEADERS = /^(user-agent|sec-ch-.*|accept-(encoding|language)|content-length|connection|host)$/;
const TRANSFER_HEADERS = /^(content-(encoding|length)|transfer-encoding)$/;
/** It never ends, or would not be shown. */
const UNWANTED = /^(text\/event-stream|video\/|audio\/)/i;

function requestOf({ request }: Paused, signal: AbortSignal): Request {
  const headers = Object.entries(request.headers).map(([name, value]) => [name.toLowerCase(), value] as const);
  const parts = request.postDataEntries?.map(({ bytes = '' }) => Buffer.from(bytes, 'base64'));
  return {
    url: new URL(request.url),
    method: request.method,
    headers: Object.fromEntries(headers.filter(([name]) => !BROWSER_HEADERS.test(name))),
    body: parts && Buffer.concat(parts),
    maxBytes: LIMITS.pageBytes,
    wantsBody: (_status, sent) => !UNWANTED.test(lastValue(sent, 'content-type') ?? ''),
    publicOnly: true,
    signal,
  };
}

function fulfilment(requestId: string, reply: Reply): Protocol.Fetch.FulfillRequestRequest {
  const headers = { ...reply.headers, location: locationOf(reply) ?? reply.headers.location };
  const responseHeaders = Object.keys(headers)
    .filter((name) => !TRANSFER_HEADERS.test(name))
    .flatMap((name) => allValues(headers, name).map((value) => ({ name, value })));
  const body = reply.body?.toString('base64') ?? '';
  // Chromium refuses a status that it has no phrase for.
  return { requestId, responseCode: reply.status, responsePhrase: 'Relayed', responseHeaders, body };
}

/** Without the query, which may hold a token. */
function addressOf({ url }: Request): string {
  return url.origin + url.pathname;
}

export interface RelayOptions {
  client: Client;
  session: CDPSession;
  mainFrame: string;
  mayNavigate(url: string): boolean;
  /** Aborted when the tab is done, and by the relay, with the reason, when the page cannot be had. */
  end: AbortController;
}

/** Answers a tab's requests through the source's client, whose headers, proxy, limits and guard then hold for them. */
export class Relay {
  readonly #options: RelayOptions;
  readonly #hosts = new Map<string, LimitFunction>();
  readonly #answered = new Map<string, number>();
  readonly #losses = new Map<string, { loss: 'certain' | 'possible'; address: string; failure: string }>();
  readonly #open = new Map<Request, Role>();
  #lastEnd = performance.now();
  #requests = 0;

  constructor(options: RelayOptions) {
    this.#options = options;
  }

  get activity(): Activity {
    const own = [...this.#open.values()].filter((role) => role === 'own').length;
    return { own, foreign: this.#open.size - own, idle: performance.now() - this.#lastEnd };
  }

  /** Why the page lacks, or may lack, some of its content. */
  lost(kind: 'certain' | 'possible'): string | undefined {
    const found = [...this.#losses.values()].find(({ loss }) => loss === kind);
    return found && `its request for ${found.address} failed: ${found.failure}`;
  }

  /** The addresses of the scripts and data that the page has asked for and not got. */
  get unserved(): string[] {
    const failed = [...this.#losses.values()].map(({ address }) => address);
    const open = [...this.#open].flatMap(([request, role]) => (role === 'incidental' ? [] : addressOf(request)));
    return [...new Set([...failed, ...open])].sort();
  }

  noteActivity(): void {
    this.#lastEnd = performance.now();
  }

  /** On a busy machine, a request reaches us well after the page has made it. This notice does not lag. */
  noteIntent({ request, type = 'Other' }: Protocol.Network.RequestWillBeSentEvent): void {
    if (CONTENT.has(type) && (this.#answered.get(pollKey(request)) ?? 0) < POLL_AFTER) this.noteActivity();
  }

  async answer(paused: Paused): Promise<void> {
    const { session, end, mainFrame } = this.#options;
    const { requestId } = paused;
    if (++this.#requests > MAX_REQUESTS) {
      return end.abort(new Error(`it makes more than the limit of ${MAX_REQUESTS} requests`));
    }
    const isPage = paused.resourceType === 'Document' && paused.frameId === mainFrame;
    const outcome = await (isPage ? this.#navigate(paused) : this.#fetchPart(paused));
    if (outcome && 'status' in outcome) await session.send('Fetch.fulfillRequest', fulfilment(requestId, outcome));
    else await session.send('Fetch.failRequest', { requestId, errorReason: 'Aborted' });
  }

  async #navigate(paused: Paused): Promise<Outcome | undefined> {
    const { client, end, mayNavigate } = this.#options;
    const url = requestUrl(paused.request.url + (paused.request.urlFragment ?? ''));
    if (!url || !mayNavigate(url)) {
      end.abort(new Error(`it leads to ${url ?? 'another kind of address'}, outside the source`));
      return undefined;
    }
    this.#losses.clear();
    this.#answered.clear();
    // Without the signal: a tab that closes is no sign of trouble with the host.
    const request = { ...requestOf(paused, end.signal), signal: undefined };
    const outcome = await this.#awaited(request, 'own', client.request(request));
    if ('fault' in outcome || outcome.status >= 400) end.abort(new Error(describeFailure(outcome)));
    return outcome;
  }

  async #fetchPart(paused: Paused): Promise<Outcome | undefined> {
    const role = roleOf(paused, this.#options.client.options.origin);
    if (role === 'needless') return undefined;
    const request = requestOf(paused, this.#options.end.signal);
    const key = pollKey(paused.request);
    const answers = this.#answered.get(key) ?? 0;
    if (answers >= POLL_AFTER) return this.#send(request, 'incidental');
    const outcome = await this.#awaited(request, role, this.#send(request, role));
    const loss = lossOf(paused, role, outcome);
    if (loss) this.#losses.set(key, { loss, address: addressOf(request), failure: describeFailure(outcome) });
    else {
      this.#losses.delete(key);
      if ('status' in outcome && !locationOf(outcome)) this.#answered.set(key, answers + 1);
    }
    return outcome;
  }

  async #send(request: Request, role: Role): Promise<Outcome> {
    const turns = this.#hosts.get(request.url.host) ?? pLimit(PER_HOST);
    this.#hosts.set(request.url.host, turns);
    for (let attempts = 1; ; attempts++) {
      const outcome = await turns(this.#options.client.send, request);
      const delay = role === 'own' && request.method === 'GET' ? retryDelay(outcome, attempts) : undefined;
      if (delay === undefined) return outcome;
      await sleep(delay, undefined, { signal: request.signal });
    }
  }

  async #awaited(request: Request, role: Role, outcome: Promise<Outcome>): Promise<Outcome> {
    this.#open.set(request, role);
    this.noteActivity();
    try {
      return await outcome;
    } finally {
      this.#open.delete(request);
      this.noteActivity();
    }
  }
}
