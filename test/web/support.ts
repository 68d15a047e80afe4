import { once } from 'node:events';
import { createServer, type RequestListener, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { Server as ProxyServer } from 'proxy-chain';
import { onTestFinished } from 'vitest';
import { type ClientOptions, type GetOptions, openClient } from '../../src/web/client.ts';
import { type Route, type Site, startSite } from '../support/site.ts';

export const ANYTHING: GetOptions = { mayFollow: () => true, accepts: () => true, maxBytes: 2 ** 20 };

export async function serve(pages: Record<string, Route> = {}) {
  const site = await startSite(pages);
  onTestFinished(() => site.close());
  return site;
}

export function connect(site: Pick<Site, 'url'>, options: Partial<ClientOptions> = {}) {
  const client = openClient({ origin: site.url, headers: {}, concurrency: 4, timeout: 10_000, ...options });
  onTestFinished(() => client.close());
  const get = (path: string, more: Partial<GetOptions> = {}) => client.get(site.url + path, { ...ANYTHING, ...more });
  return { client, get };
}

/** A site, and a client for it. */
export async function visit(pages: Record<string, Route>, options: Partial<ClientOptions> = {}) {
  const site = await serve(pages);
  return { site, ...connect(site, options) };
}

export const paths = (site: Site) => site.log.map(({ path }) => path);

export const redirect = (location: string, status = 302): Route => ({ status, headers: { location } });

export const after =
  (wait: number, body: string): Route =>
  (_request, response) => {
    setTimeout(() => response.end(body), wait);
  };

export function pour(response: ServerResponse) {
  const write = () => response.write(Buffer.alloc(65_536, 'a'));
  response.on('drain', write);
  write();
}

/** A real proxy that wants the password `p@ss`, and notes where it was asked to go. */
export async function startProxy() {
  const seen: string[] = [];
  const server = new ProxyServer({
    host: '127.0.0.1',
    port: 0,
    prepareRequestFunction({ request, password }) {
      if (password === 'p@ss') seen.push(request.url!);
      return { requestAuthentication: password !== 'p@ss' };
    },
  });
  await server.listen();
  onTestFinished(() => server.close(true));
  return { seen, url: (password = 'p%40ss') => `http://user:${password}@127.0.0.1:${server.port}` };
}

/** A bare server, which counts its connections. */
export async function listen(listener: RequestListener) {
  const server = createServer(listener);
  const sockets = new Set<{ destroy(): void }>();
  server.on('connection', (socket) => sockets.add(socket.on('error', () => {})));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    server.close();
    for (const socket of sockets) socket.destroy();
  });
  const { port } = server.address() as AddressInfo;
  return { server, sockets, port, url: `http://127.0.0.1:${port}` };
}
