import { LIMITS } from '../base/limits.ts';
import { requestUrl } from '../base/url.ts';
import { Cookies } from './cookies.ts';
import type { Reply, Request, Traffic } from './exchange.ts';
import {
  allValues,
  challengeMark,
  conditionalHeaders,
  lastValue,
  type ResponseHeaders,
  type Validators,
} from './headers.ts';
import { Host } from './host.ts';
import type { Outcome } from './retry.ts';
import { type Manners, Throttle } from './throttle.ts';
import { openTransport, type Transport, type TransportOptions } from './transport.ts';

export interface ClientOptions extends TransportOptions {
  concurrency: number;
}

export interface GetOptions {
  validators?: Validators;
  mayFollow(url: string): boolean;
  /** `contentType` is the header as sent, parameters and all, or empty. */
  accepts(contentType: string, url: string): boolean;
  /** After decompression. */
  maxBytes: number;
  /** Treat a private address, other than the source's own host, as `mayFollow` refusing it. */
  publicOnly?: boolean;
}

type Result =
  | ({ kind: 'body'; body: Uint8Array; contentType: string; robots: string[]; language?: string } & Validators)
  | { kind: 'not-modified' }
  | { kind: 'status'; status: number }
  /** A redirect that was not followed: `url` is its target. */
  | { kind: 'left' }
  | { kind: 'unwanted'; contentType: string }
  | { kind: 'failed'; reason: string };

/** `url` is the last address reached. A redirect is permanent only if every hop was. */
export type Answer = Result & { url: string; redirect?: 'permanent' | 'temporary' };

/** Fetches for one source, during one crawl. */
export interface Client {
  /** Never rejects for network trouble. */
  get(url: string, options: GetOptions): Promise<Answer>;
  readonly traffic: Traffic;
  pace(msBetweenRequests: number): void;
  close(): Promise<void>;
  readonly options: ClientOptions;
  readonly cookies: Cookies;
  /** One hop, in its turn and with retries. */
  request(request: Request): Promise<Outcome>;
  /** One attempt at one hop, at once, and without the cookie jar: for a browser, which has its own. */
  send: Transport['send'];
}

const REDIRECTS = new Set([301, 302, 303, 307, 308]);
const isContent = (status: number): boolean => status === 200 || status === 203;
const contentTypeOf = (headers: ResponseHeaders): string => lastValue(headers, 'content-type') ?? '';
const failed = (reason: string): Result => ({ kind: 'failed', reason });

/** Where a reply redirects to, as the server spelled it. */
export function locationOf({ status, headers }: Reply): string | undefined {
  const location = REDIRECTS.has(status) && lastValue(headers, 'location');
  // Headers arrive one character a byte, and servers do put raw UTF-8 in this one.
  return location ? location.replace(/[\x80-\xff]/g, (byte) => `%${byte.charCodeAt(0).toString(16)}`) : undefined;
}

function resultOf({ status, headers, body }: Reply, conditional: boolean): Result {
  if (status === 304) {
    return conditional ? { kind: 'not-modified' } : failed('it answered HTTP 304 to a request for the whole page');
  }
  if (!isContent(status)) return { kind: 'status', status };
  const contentType = contentTypeOf(headers);
  if (!body) return { kind: 'unwanted', contentType };
  return {
    kind: 'body',
    body,
    contentType,
    etag: lastValue(headers, 'etag'),
    lastModified: lastValue(headers, 'last-modified'),
    robots: allValues(headers, 'x-robots-tag'),
    language: lastValue(headers, 'content-language'),
  };
}

async function follow(client: Client, address: string, options: GetOptions): Promise<Answer> {
  const { maxBytes, publicOnly } = options;
  let url = requestUrl(address);
  if (!url) return { ...failed('it is not a web address'), url: address };
  let target = new URL(address);
  let redirect: Answer['redirect'];
  for (let hops = 0; ; hops++) {
    const reached: string = url;
    const answer = (result: Result): Answer => ({ ...result, url: reached, ...(redirect && { redirect }) });
    const headers = hops ? {} : conditionalHeaders(options.validators);
    const wantsBody: Request['wantsBody'] = (status, sent) =>
      isContent(status) && options.accepts(contentTypeOf(sent), reached);
    const outcome = await client.request({ url: target, headers, maxBytes, publicOnly, wantsBody });
    if ('fault' in outcome) return answer(outcome.fault === 'private' ? { kind: 'left' } : failed(outcome.reason));

    const location = locationOf(outcome);
    if (!location) {
      const result = resultOf(outcome, Object.keys(headers).length > 0);
      if (result.kind === 'not-modified') client.traffic.notModified++;
      return answer(result);
    }
    const next = URL.parse(location, target.href);
    if (next && !location.includes('#')) next.hash = target.hash;
    url = next ? requestUrl(next.href) : undefined;
    if (!next || !url) return answer(failed('it redirects to something that is not a web address'));
    if (url.length > LIMITS.urlLength) {
      return answer(failed(`it redirects to an address longer than the limit of ${LIMITS.urlLength} characters`));
    }
    const permanent = redirect !== 'temporary' && (outcome.status === 301 || outcome.status === 308);
    redirect = permanent ? 'permanent' : 'temporary';
    if (!options.mayFollow(url)) return { kind: 'left', url, redirect };
    if (hops === LIMITS.redirects) return answer(failed(`it redirects more than the limit of ${hops} times`));
    target = next;
  }
}

export function openClient(options: ClientOptions): Client {
  const transport = openTransport(options);
  const cookies = new Cookies();
  const manners: Manners = { concurrency: options.concurrency, gap: 0 };
  const hosts = new Map<string, Host>();

  async function sendWithCookies(request: Request): Promise<Outcome> {
    const cookie = cookies.header(request.url);
    const outcome = await transport.send(cookie ? { ...request, headers: { cookie, ...request.headers } } : request);
    if ('fault' in outcome) return outcome;
    if (outcome.headers['set-cookie']) await cookies.keep(request.url, allValues(outcome.headers, 'set-cookie'));
    const mark = challengeMark(outcome.headers);
    return mark ? { fault: 'blocked', reason: `the site answered with a bot challenge (${mark})` } : outcome;
  }

  const client: Client = {
    options,
    cookies,
    traffic: transport.traffic,
    send: transport.send,
    get: (url, getOptions) => follow(client, url, getOptions),
    request(request: Request): Promise<Outcome> {
      const name = request.url.host;
      const host = hosts.get(name) ?? new Host(Throttle.join(name, manners), sendWithCookies);
      hosts.set(name, host);
      return host.request(request);
    },
    pace(msBetweenRequests: number): void {
      manners.gap = msBetweenRequests;
    },
    close(): Promise<void> {
      for (const name of hosts.keys()) Throttle.leave(name, manners);
      return transport.close();
    },
  };
  return client;
}
