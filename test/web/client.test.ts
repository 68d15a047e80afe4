import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import { createServer as createTlsServer } from 'node:tls';
import { brotliCompressSync, deflateSync, gzipSync } from 'node:zlib';
import { describe, expect, it, onTestFinished } from 'vitest';
import type { Answer } from '../../src/web/client.ts';
import type { Route } from '../support/site.ts';
import { connect, listen, paths, pour, redirect, serve, startProxy, visit } from './support.ts';

const textOf = (answer: Answer) => (answer.kind === 'body' ? Buffer.from(answer.body).toString() : answer);
const failure = (reason: RegExp) => ({ kind: 'failed', reason: expect.stringMatching(reason) });
const encoded = (coding: string, body: Uint8Array): Route => ({ headers: { 'content-encoding': coding }, body });

describe('a page', () => {
  it('comes with what the crawler needs of its headers, and then as a 304', async () => {
    const lastModified = 'Tue, 01 Jan 2030 00:00:00 GMT';
    const headers = { 'x-robots-tag': ['otherbot: none', 'nofollow'], 'content-language': 'de' };
    const { site, client, get } = await visit({
      '/a?utm_source=x': { body: 'Hallo', headers: { ...headers, etag: 'W/"1"', 'last-modified': lastModified } },
    });
    const validators = { etag: 'W/"1"', lastModified };
    expect(await get('/a?utm_source=x#top')).toEqual({
      kind: 'body',
      url: `${site.url}/a`,
      body: Buffer.from('Hallo'),
      contentType: 'text/html; charset=utf-8',
      robots: headers['x-robots-tag'],
      language: 'de',
      ...validators,
    });
    expect(await get('/a?utm_source=x', { validators })).toEqual({ kind: 'not-modified', url: `${site.url}/a` });
    expect(site.log[1]!.headers).toMatchObject({
      'if-modified-since': lastModified,
      'user-agent': expect.stringContaining('freshcorpus'),
      'accept-language': expect.stringMatching(/^en-US/),
    });
    expect(client.traffic).toEqual({ requests: 2, bytes: 5, notModified: 1 });
  });

  it.each(['directly', 'through a proxy'])('is asked for in HTTP/1.1 alone, %s', async (way) => {
    const offers = new Set<string>();
    const server = createTlsServer({ ALPNCallback: ({ protocols }) => void offers.add(protocols.join()) });
    await once(server.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => void server.close());
    const url = `https://127.0.0.1:${(server.address() as AddressInfo).port}`;
    await connect({ url }, way === 'directly' ? {} : { proxy: (await startProxy()).url() }).get('/');
    expect([...offers]).toEqual(['http/1.1']);
  });

  it("is matched by either form of Apache's ETag", async () => {
    const { get } = await visit({ '/bare': { headers: { etag: '"1"' } }, '/full': { headers: { etag: '"1-gzip"' } } });
    for (const path of ['/bare', '/full']) {
      expect((await get(path, { validators: { etag: '"1-gzip"' } })).kind).toBe('not-modified');
    }
  });

  it('shares its connection with the next, whatever the answer', async () => {
    const site = await listen(({ url }, response) => {
      const status = Number(url!.slice(1));
      // Some servers give a 304 the length of the page that it stands for.
      response.writeHead(status, { 'content-length': 4 }).end('text');
    });
    const { get } = connect(site);
    for (let round = 0; round < 10; round++) {
      expect((await get('/200')).kind).toBe('body');
      expect((await get('/404')).kind).toBe('status');
    }
    expect(site.sockets.size).toBeLessThanOrEqual(2);
    expect((await get('/304', { validators: { etag: '"1"' } })).kind).toBe('not-modified');
  });

  it.each([
    ['gzip', gzipSync('text')],
    ['br', brotliCompressSync('text')],
    ['deflate', deflateSync('text')],
    ['gzip, br', brotliCompressSync(gzipSync('text'))],
    ['utf-8', Buffer.from('text')],
  ])('is decoded from %s', async (coding, body) => {
    const { get } = await visit({ '/': encoded(coding, body) });
    expect(textOf(await get('/'))).toBe('text');
  });

  it('is not downloaded if its type is unwanted', async () => {
    const { get } = await visit({ '/': (_request, response) => pour(response.setHeader('content-type', 'video/mp4')) });
    expect(await get('/', { accepts: () => false })).toMatchObject({ kind: 'unwanted', contentType: 'video/mp4' });
  });

  it.each<[string, Route, RegExp]>([
    ['is endless', (_request, response) => pour(response), /limit of 1 MiB/],
    ['inflates past the limit', encoded('gzip', gzipSync(Buffer.alloc(2 ** 20 + 1))), /limit of 1 MiB/],
    ['never begins', () => {}, /timeout of 1 s/],
    [
      'drips',
      (_request, response) => {
        const drip = setInterval(() => response.write('a'), 20);
        response.on('close', () => clearInterval(drip));
      },
      /timeout of 1 s/,
    ],
    ['is short of its length', ({ socket }) => socket.end('HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\na'), /closed/],
    ['is short of its last chunk', (_request, response) => response.write('a', () => response.destroy()), /closed/],
    ['is half a gzip stream', encoded('gzip', gzipSync('some text').subarray(0, 16)), /cut short/],
    ['is not HTTP', ({ socket }) => socket.end('hello\r\n\r\n'), /request failed/],
    ['is a challenge', { status: 403, headers: { 'cf-mitigated': 'challenge' } }, /bot challenge/],
    ['is a 304 that nobody asked for', { status: 304 }, /304/],
    ['redirects for ever', redirect('/'), /limit of 10 times/],
    ['redirects to a file', redirect('file:///page.html'), /not a web address/],
    ['redirects to an endless address', redirect(`/${'a'.repeat(3000)}`), /limit of 2048/],
  ])('fails if it %s', async (_name, route, reason) => {
    const { get } = await visit({ '/': route }, { timeout: 1000 });
    expect(await get('/')).toMatchObject(failure(reason));
  });
});

describe('a redirect', () => {
  it('is followed as spelled, without validators, and is permanent only if every hop is', async () => {
    const { site, get } = await visit({
      '/a': redirect('/b', 308),
      '/b': redirect('%7Ec?sessionid=1', 301),
      '/%7Ec?sessionid=1': 'end',
      '/temporary': redirect('/a'),
      '/stale': redirect('/304'),
      '/304': { status: 304 },
      '/raw': ({ socket }) => socket.end('HTTP/1.1 302 Found\r\nLocation: /größe\r\nContent-Length: 0\r\n\r\n'),
    });
    const validators = { etag: '"1"' };
    expect(await get('/a', { validators })).toMatchObject({
      kind: 'body',
      url: `${site.url}/~c`,
      redirect: 'permanent',
    });
    expect(site.log.map(({ headers }) => headers['if-none-match'])).toEqual(['"1"', undefined, undefined]);
    expect(await get('/temporary#/route')).toMatchObject({ url: `${site.url}/~c#/route`, redirect: 'temporary' });
    expect(await get('/stale', { validators })).toMatchObject(failure(/304/));
    expect((await get('/raw')).url).toBe(`${site.url}/gr%C3%B6%C3%9Fe`);
  });

  it('is not followed where the caller refuses, nor, on request, to a private host', async () => {
    const other = await serve({ '/': 'private' });
    const byName = other.url.replace('127.0.0.1', 'localhost');
    const { get } = await visit({ '/': redirect(other.url, 301), '/name': redirect(byName) });
    const left = { kind: 'left', url: `${other.url}/`, redirect: 'permanent' };
    expect(await get('/', { mayFollow: () => false })).toEqual(left);
    expect(await get('/', { publicOnly: true })).toEqual(left);
    expect((await get('/name', { publicOnly: true })).kind).toBe('left');
    expect(other.log).toEqual([]);
  });
});

describe("a source's secrets", () => {
  it('go only to its origin', async () => {
    const other = await serve({ '/': 'other' });
    const headers = { Authorization: 'Bearer key\n', Cookie: 'a=1', 'User-Agent': 'mine' };
    const { site, get } = await visit({ '/': redirect(other.url) }, { headers });
    expect(textOf(await get('/'))).toBe('other');
    expect(site.log[0]!.headers).toMatchObject({ authorization: 'Bearer key', cookie: 'a=1', 'user-agent': 'mine' });
    expect(JSON.stringify(other.log)).not.toMatch(/key|a=1|mine/);
  });

  it('are joined by the cookies that the site sets, on redirects too', async () => {
    const pages: Record<string, Route> = {
      '/': { status: 302, headers: { location: '/echo', 'set-cookie': ['session=new', 'b=2', 'c=3; Path=/c'] } },
      '/echo': (request, response) => response.end(request.headers.cookie),
      '/flood': { headers: { 'set-cookie': Array.from({ length: 500 }, (_, index) => `n${index}=1`) } },
    };
    const { site, get } = await visit(pages, { headers: { Cookie: 'a=1; session=old' } });
    expect(textOf(await get('/'))).toBe('a=1; session=new; b=2');
    expect(textOf(await connect(site).get('/echo'))).toBe('');
    await get('/flood');
    expect(String(textOf(await get('/echo'))).match(/n\d+=/g)).toHaveLength(180);
  });

  it('open the proxy, and appear in no reason', async () => {
    const proxy = await startProxy();
    const { site, get } = await visit({ '/': 'text' }, { proxy: proxy.url() });
    expect(textOf(await get('/'))).toBe('text');
    expect(proxy.seen).toEqual([`${site.url}/`]);
    const secure = { url: site.url.replace('http', 'https') };
    const answers = await Promise.all([
      connect(site, { proxy: proxy.url('secret') }).get('/'),
      connect(secure, { proxy: proxy.url('secret') }).get('/'),
      connect(secure, { proxy: proxy.url() }).get('/'),
      connect(site, { proxy: 'user secret' }).get('/'),
      connect(site, { headers: { Authorization: 'secret\nsecret' } }).get('/'),
    ]);
    expect(answers).toMatchObject([/407/, /407/, /TLS/, /proxy/, /authorization header/].map(failure));
    expect(JSON.stringify(answers)).not.toMatch(/secret|p%40ss/);
    expect(paths(site)).toEqual(['/']);
  });
});
