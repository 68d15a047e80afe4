import type { lookup } from 'node:dns';
import { setTimeout as sleep } from 'node:timers/promises';
import { type PrepareRequestFunctionOpts, type PrepareRequestFunctionResult, RequestError, Server } from 'proxy-chain';
import { assertPublic, publicLookup } from '../address.ts';
import type { Client } from '../client.ts';
import { isNamedHost } from '../transport.ts';

/** The browser may connect a moment before it tells us why. */
const NOTICE = { tries: 10, wait: 50 };

export interface Tunnel {
  /** For the browser's proxy setting. */
  address: string;
  expect(socketUrl: string): void;
  close(): Promise<void>;
}

/**
 * A tab's only way out, other than through us. WebSockets cannot be intercepted, so this proxy carries those that the
 * page is seen to open, by the same rule as other requests. It refuses all else.
 */
export async function openTunnel({ options, traffic }: Client): Promise<Tunnel> {
  const expected = new Map<string, URL>();

  async function admit({ hostname, port, isHttp }: PrepareRequestFunctionOpts): Promise<PrepareRequestFunctionResult> {
    const target = `${hostname}:${port}`;
    for (let tries = 0; !isHttp && !expected.has(target) && tries < NOTICE.tries; tries++) await sleep(NOTICE.wait);
    const url = expected.get(target);
    if (isHttp || !url) throw new RequestError('Not a WebSocket of the page', 403);
    const named = isNamedHost(url, options.origin);
    if (!named) await assertPublic(hostname);
    traffic.requests++;
    const dnsLookup = named || options.proxy ? undefined : (publicLookup as typeof lookup);
    return { upstreamProxyUrl: options.proxy, dnsLookup };
  }

  const server = new Server({ host: '127.0.0.1', port: 0, prepareRequestFunction: admit });
  server.on('connectionClosed', ({ stats }) => {
    traffic.bytes += stats?.trgRxBytes ?? 0;
  });
  await server.listen();
  return {
    address: `http://127.0.0.1:${server.port}`,
    expect(socketUrl: string): void {
      const url = new URL(socketUrl);
      expected.set(`${url.hostname}:${url.port || (url.protocol === 'wss:' ? 443 : 80)}`, url);
    },
    close: () => server.close(true),
  };
}
