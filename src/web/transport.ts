import { isIP, type LookupFunction } from 'node:net';
import type { Dispatcher } from 'undici';
import Agent from 'undici/lib/dispatcher/agent.js';
import { exchange, type Reply, type Request, type Traffic } from './exchange.ts';
import { type Fault, faultOf } from './faults.ts';
import { DEFAULT_HEADERS } from './headers.ts';

export interface TransportOptions {
  origin: string;
  /** With secrets expanded, as in `proxy`. */
  headers: Record<string, string>;
  proxy?: string;
  timeout: number;
}

/** A source's way onto the network. Every request passes here, so here its secrets and its reach are kept. */
export interface Transport {
  readonly traffic: Traffic;
  send(request: Request): Promise<Reply | Fault>;
  close(): Promise<void>;
}

/** Whether the user named this host. Another port is another service, but for http and https on their own ports. */
export function isNamedHost(url: URL, origin: string): boolean {
  return url.host === new URL(origin).host;
}

async function openDispatcher({ proxy, timeout }: TransportOptions, lookup?: LookupFunction): Promise<Dispatcher> {
  // `exchange` keeps the time. Content security policies outgrow the default 16 KiB of headers.
  // `faultOf` tells failures apart by the errors of HTTP/1.1.
  const options = { headersTimeout: 0, bodyTimeout: 0, maxHeaderSize: 256 * 1024, allowH2: false };
  // Node's own 250 ms for each of a host's addresses is too short for a distant server.
  const connect = { timeout, lookup, autoSelectFamilyAttemptTimeout: 2000 };
  if (!proxy) return new Agent({ ...options, connect });
  const { ProxyAgent } = (await import('undici')).default;
  // Many proxies tunnel only to port 443, so plain HTTP is forwarded instead.
  return new ProxyAgent({ ...options, uri: proxy, proxyTunnel: false });
}

/** Of two cookies with one name the later wins: a site may renew the session that was configured. */
function joinCookies(configured: string, collected: string): string {
  const nameOf = (cookie: string): string => cookie.split('=')[0] ?? '';
  const renewed = new Set(collected.split('; ').map(nameOf));
  return [...configured.split(/;\s*/).filter((cookie) => cookie && !renewed.has(nameOf(cookie))), collected].join('; ');
}

export function openTransport(options: TransportOptions): Transport {
  const traffic = { requests: 0, bytes: 0, notModified: 0 };
  const configured = Object.fromEntries(
    Object.entries(options.headers).map(([name, value]) => [name.toLowerCase(), value.trim()]),
  );
  let open: Promise<Dispatcher> | undefined;
  let guarded: Promise<Dispatcher> | undefined;
  let closed = false;

  function headersFor({ url, headers }: Request): Record<string, string> {
    if (url.origin !== options.origin) return { ...DEFAULT_HEADERS, ...headers };
    const all: Record<string, string> = { ...DEFAULT_HEADERS, ...headers, ...configured };
    if (configured.cookie && headers.cookie) all.cookie = joinCookies(configured.cookie, headers.cookie);
    return all;
  }

  async function dispatcherFor({ url, publicOnly }: Request): Promise<Dispatcher> {
    if (!publicOnly || isNamedHost(url, options.origin)) {
      open ??= openDispatcher(options);
      return open;
    }
    const { assertPublic, publicLookup } = await import('./address.ts');
    if (options.proxy || isIP(url.hostname) || url.hostname.startsWith('[')) await assertPublic(url.hostname);
    guarded ??= openDispatcher(options, publicLookup);
    return guarded;
  }

  return {
    traffic,
    async send(request: Request): Promise<Reply | Fault> {
      if (closed) return { fault: 'blocked', reason: 'the crawl had ended' };
      try {
        const dispatcher = await dispatcherFor(request);
        return await exchange(dispatcher, { ...request, headers: headersFor(request) }, options.timeout, traffic);
      } catch (error) {
        return faultOf(error, Boolean(options.proxy));
      }
    },
    async close(): Promise<void> {
      closed = true;
      await Promise.allSettled([open, guarded].map(async (dispatcher) => (await dispatcher)?.destroy()));
    },
  };
}
