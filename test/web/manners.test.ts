import { describe, expect, it } from 'vitest';
import type { Answer } from '../../src/web/client.ts';
import { retryAfter } from '../../src/web/headers.ts';
import type { Route } from '../support/site.ts';
import { connect, serve, visit } from './support.ts';

const many = (count: number, get: (path: string) => Promise<Answer>, folder = '') =>
  Promise.all(Array.from({ length: count }, (_, index) => get(`${folder}/${index}`)));
const kinds = (answers: Answer[]) => [...new Set(answers.map(({ kind }) => kind))];

/** Answers slowly, notes how many requests were open at each arrival, and refuses those past its capacity. */
function busyServer(wait = 15) {
  let open = 0;
  const server = { capacity: Number.POSITIVE_INFINITY, loads: [] as number[], refused: 0 };
  const route: Route = (_request, response) => {
    if (open >= server.capacity) {
      server.refused++;
      return response.writeHead(429).end();
    }
    server.loads.push(++open);
    setTimeout(() => {
      open--;
      response.end();
    }, wait);
  };
  return Object.assign(server, { route });
}

describe('a host', () => {
  it('gets no more requests at once than its strictest source allows, and the queue is not timed', async () => {
    const server = busyServer(60);
    const site = Object.assign(await serve(), { fallback: server.route });
    const clients = [3, 8].map((concurrency) => connect(site, { concurrency, timeout: 1000 }));
    const answers = await Promise.all(clients.map(({ get }) => many(30, get)));
    expect(kinds(answers.flat())).toEqual(['body']);
    expect(site.log).toHaveLength(60);
    expect(Math.max(...server.loads)).toBe(3);
  });

  it('gets fewer while it refuses, and more again afterwards', async () => {
    const server = Object.assign(busyServer(), { capacity: 2 });
    const { site, get } = await visit({}, { concurrency: 8 });
    site.fallback = server.route;
    expect(kinds(await many(80, get))).toEqual(['body']);
    expect(server.refused).toBeLessThan(20);
    server.capacity = Number.POSITIVE_INFINITY;
    await many(200, get);
    expect(Math.max(...server.loads)).toBe(8);
  });

  it('gets none until its Retry-After has passed', async () => {
    const { site, get } = await visit({}, { concurrency: 1 });
    let reopens: number | undefined;
    site.fallback = (_request, response) => {
      reopens ??= Date.now() + 900;
      response.writeHead(Date.now() < reopens ? 429 : 200, { 'retry-after': '1' }).end();
    };
    expect(kinds(await many(5, get))).toEqual(['body']);
    expect(site.log).toHaveLength(6);
  });

  it('is paced on request', async () => {
    const { client, get } = await visit({});
    client.pace(50);
    const start = performance.now();
    await many(5, get);
    expect(performance.now() - start).toBeGreaterThanOrEqual(200);
  });

  it('is asked again after a passing fault, but not after a plain answer or a demand to wait an hour', async () => {
    const faults: Route[] = [({ socket }) => socket.destroy(), { status: 502 }];
    const { site, get } = await visit({ '/later': { status: 503, headers: { 'retry-after': '3600' } } });
    Object.defineProperty(site.pages, '/flaky', { get: () => faults.shift() ?? 'text' });
    expect(await get('/later')).toMatchObject({ status: 503 });
    expect(await get('/missing')).toMatchObject({ status: 404 });
    expect((await get('/flaky')).kind).toBe('body');
    expect(site.log).toHaveLength(5);
  });

  it('is left alone once it is plainly down', async () => {
    const { site, client, get } = await visit({ '/': 'up' });
    await get('/');
    await site.close();
    const answers = await many(20_000, get);
    expect(kinds(answers)).toEqual(['failed']);
    expect(answers.at(-1)).toMatchObject({ reason: expect.stringMatching(/kept failing.*refused/) });
    expect(client.traffic.requests).toBeLessThan(30);
  });

  it('is left alone when nothing but robots.txt works', async () => {
    const { site, get } = await visit({ '/robots.txt': '' });
    site.fallback = { status: 502 };
    await many(5000, get);
    expect(site.log.length).toBeLessThan(600);
  });

  it('is waited for through a restart', async () => {
    const { site, get } = await visit({});
    site.fallback = { status: 502 };
    setTimeout(() => Object.assign(site, { fallback: 'up' }), 1000);
    expect(kinds(await many(50, get))).toEqual(['body']);
  });

  it.each<[string, Route]>([
    ['errors', { status: 503 }],
    ['dropped connections', ({ socket }) => socket.destroy()],
  ])('keeps its healthy pages behind a whole section of %s', async (_name, broken) => {
    const { site, get } = await visit({ '/': 'up' });
    await get('/');
    site.fallback = broken;
    expect(kinds(await many(100, get, '/broken'))).not.toContain('body');
    site.fallback = 'fine';
    expect(kinds(await many(20, get))).toEqual(['body']);
  });
});

it("reads Retry-After as seconds, or as a date by the server's clock", () => {
  const date = 'Tue, 01 Jan 2002 00:00:00 GMT';
  const values = ['2', 'Tue, 01 Jan 2002 00:00:30 GMT', 'soon'];
  expect(values.map((value) => retryAfter({ date, 'retry-after': value }))).toEqual([2000, 30_000, undefined]);
});
