import { execFileSync, spawn } from 'node:child_process';
import { hash } from 'node:crypto';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, it, onTestFinished, vi } from 'vitest';
import { openRenderer, type RendererOptions } from '../../src/web/browser.ts';
import type { ClientOptions } from '../../src/web/client.ts';
import { findBrowser } from '../../src/web/render/chromium.ts';
import { describeWith } from '../support/needs.ts';
import type { Route, Site } from '../support/site.ts';
import { after, connect, listen, paths, redirect, serve, startProxy } from './support.ts';

const PROSE = 'Every plan comes with support by e-mail, and you may change or cancel it at the end of any month.';

const app = (script: string, body = '') => `<!doctype html><title>App</title><main>${body}</main>
<script type="module">
const main = document.querySelector('main');
const show = (text) => main.append(Object.assign(document.createElement('p'), { textContent: text }));
const load = (url, init) => fetch(url, init).then((response) => response.text());
${script}
</script>`;

function browse(site: Pick<Site, 'url'>, options: Partial<RendererOptions & ClientOptions> = {}) {
  const { client, get } = connect(site, options);
  const mayNavigate = (url: string) => url.startsWith(`${site.url}/`) && !url.includes('/outside');
  const renderer = openRenderer(client, { env: process.env, timeout: 30_000, mayNavigate, ...options });
  onTestFinished(() => renderer.close());
  const render = (path: string) => renderer.render(site.url + path);
  /** What `main` holds, or why the page failed. */
  const content = async (path: string) => {
    const result = await render(path);
    return 'failed' in result ? `failed: ${result.failed}` : /<main>(.*?)<\/main>/s.exec(result.html)![1];
  };
  return { client, get, render, content, contents: (...all: string[]) => Promise.all(all.map(content)) };
}

function temporaryFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'render-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** The processes whose command line names this folder. */
const processesIn = (folder: string) =>
  execFileSync('ps', ['-Aww', '-o', 'pid=,args='], { encoding: 'utf8' })
    .split('\n')
    .filter((line) => line.includes(folder));

it('says what to install when there is no browser', async () => {
  const { content } = browse(await serve(), { env: { FRESHCORPUS_BROWSER: join(tmpdir(), 'no-such-browser') } });
  expect(await content('/')).toMatch(/^failed: it needs a browser.*install Chrome or Chromium/);
});

describeWith(findBrowser(process.env), 'Chrome or Chromium')('rendering', () => {
  it('waits for content, however it arrives, and not for polls or animations', async () => {
    const site = await serve({
      '/slow': app(`show(await load('/slow.json'))`, PROSE),
      '/slow.json': after(1200, 'slow'),
      '/timer': app(`setTimeout(async () => show(await load('/data', { method: 'POST', body: 'late' })), 1200)`, PROSE),
      '/data': (request, response) => request.pipe(response),
      '/spinner': app(`setInterval(() => { main.innerHTML = 'spun' }, 1200)`, `${PROSE}<p>Loading…</p>`),
      '/poll': app(`show('polls'); setInterval(() => load('/tick?t=' + Date.now()), 50)`),
      '/ticker': app(`setInterval(() => { main.textContent = 'at ' + Date.now() }, 50)`),
      '/dialog': app(`alert('Hello'); new EventSource('/hang'); show('dismissed')`),
      '/hang': () => {},
      '/worker': app(`new Worker('/worker.js').onmessage = ({ data }) => show(data)`),
      '/worker.js': {
        headers: { 'content-type': 'text/javascript' },
        body: `fetch('/slow.json').then((response) => response.text()).then(postMessage)`,
      },
    });
    expect(
      await browse(site).contents('/ticker', '/slow', '/timer', '/spinner', '/poll', '/dialog', '/worker'),
    ).toEqual([
      expect.stringMatching(/^at \d+$/),
      `${PROSE}<p>slow</p>`,
      `${PROSE}<p>late</p>`,
      'spun',
      '<p>polls</p>',
      '<p>dismissed</p>',
      '<p>slow</p>',
    ]);
  });

  it('reads routes, shadow DOM and fresh data, in a pinned locale, with nothing kept between pages', async () => {
    const price = (body: string): Route => ({ headers: { 'cache-control': 'max-age=999' }, body });
    const site = await serve({
      '/': app(`show([location.hash, await load('/price'), localStorage.seen, document.cookie].join('|'));
        localStorage.seen = 1; document.cookie = 'seen=1'`),
      '/price': price('$19'),
      '/shadow': app(
        `main.firstChild.attachShadow({ mode: 'open' }).innerHTML = '<h2><slot name="a"></slot></h2><slot>none</slot>'`,
        '<x-card><b slot="a">Title</b><i slot="unused">Hidden</i></x-card>',
      ),
      '/locale': app(
        `show([navigator.language, new Date(0).getHours(), (1234.5).toLocaleString()].join(' '))`,
        '<img src="/a.png"><video src="/a.mp4"></video>',
      ),
    });
    const { client, render, content, contents } = browse(site);
    expect(await render('/#/a')).toEqual({
      url: `${site.url}/#/a`,
      unserved: [],
      html: expect.stringContaining('<p>#/a|$19||</p>'),
    });
    site.pages['/price'] = price('$91');
    expect(await content('/#!/b')).toBe('<p>#!/b|$91||</p>');
    expect(await contents('/shadow', '/locale')).toEqual([
      '<x-card><h2><b slot="a">Title</b></h2>none</x-card>',
      expect.stringContaining('en-US 0 1,234.5'),
    ]);
    expect(paths(site).sort()).toEqual(['/', '/', '/locale', '/price', '/price', '/shadow']);
    expect(client.traffic.requests).toBe(6);
  });

  it('fails a page that lacks its own data, but not one whose telemetry or sign-in check fails', async () => {
    const site = await serve({
      '/500': app(`await load('/broken?token=secret')`, PROSE),
      '/cut': app(`await load('/reset')`, PROSE),
      '/fine': app(`load('/me'); load('/analytics', { method: 'POST' })`, PROSE),
      '/chunk': app(`await import('/gone.js')`),
      '/broken?token=secret': { status: 500 },
      '/analytics': { status: 500 },
      '/me': { status: 401 },
      '/reset': (request) => request.socket.destroy(),
    });
    expect(await browse(site).contents('/chunk', '/500', '/cut', '/fine', '/missing')).toEqual([
      `failed: its request for ${site.url}/gone.js failed: it answered HTTP 404`,
      `failed: its request for ${site.url}/broken failed: it answered HTTP 500`,
      expect.stringMatching(/^failed: its request for .*reset failed: the connection closed/),
      PROSE,
      'failed: it answered HTTP 404',
    ]);
  });

  it('gives up on a page that never finishes, and goes on to the next', async () => {
    const site = await serve({ '/loop': app('for (;;);'), '/spin': app('', 'Loading…'), '/': app(`show('next')`) });
    const { content, contents } = browse(site, { timeout: 3000 });
    const late = 'failed: it took longer than the timeout of 3 s to render';
    expect(await contents('/loop', '/spin')).toEqual([late, late]);
    expect(await content('/')).toBe('<p>next</p>');
  });

  it.skipIf(process.platform === 'win32')('starts another browser after a crash', async () => {
    const folder = temporaryFolder();
    vi.stubEnv('TMPDIR', folder);
    onTestFinished(() => void vi.unstubAllEnvs());
    const site = await serve({ '/': app(`show('again')`), '/crash': app(`await load('/kill')`) });
    site.pages['/kill'] = () => {
      const browser = processesIn(folder).find((line) => line.includes('-pipe') && !line.includes('--type='));
      process.kill(Number.parseInt(browser!, 10), 'SIGKILL');
    };
    const { content } = browse(site);
    expect(await content('/crash')).toMatch(/^failed: /);
    expect(await content('/')).toBe('<p>again</p>');
  });

  it("uses the source's headers, cookies and proxy", async () => {
    const proxy = await startProxy();
    const site = await serve({
      '/login': { headers: { 'set-cookie': 'jar=1' } },
      '/': app(`await load('/more'); show(document.cookie); show(await load('/echo'))`),
      '/more': { headers: { 'set-cookie': 'page=2' } },
      '/echo': ({ headers }, response) => response.end(`${headers.authorization} ${headers.cookie}`),
    });
    const { get, content } = browse(site, { headers: { Authorization: 'key', Cookie: 'own=0' }, proxy: proxy.url() });
    await get('/login');
    expect(await content('/')).toBe('<p>jar=1; page=2</p><p>key own=0; jar=1; page=2</p>');
    expect(proxy.seen).toEqual(paths(site).map((path) => site.url + path));
  });

  it("carries a WebSocket to the source's own host", async () => {
    const page = app(`new WebSocket('ws://' + location.host).onmessage = ({ data }) => show(data)`);
    const site = await listen((_request, response) => response.setHeader('content-type', 'text/html').end(page));
    site.server.on('upgrade', ({ headers }, socket) => {
      const accept = hash('sha1', `${headers['sec-websocket-key']}258EAFA5-E914-47DA-95CA-C5AB0DC85B11`, 'base64');
      socket.write(`HTTP/1.1 101 OK\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n`);
      socket.write(`Sec-WebSocket-Accept: ${accept}\r\n\r\n\x81\x04live`, 'latin1');
    });
    expect(await browse(site).content('/')).toBe('<p>live</p>');
  });

  it('lets a page reach no other private host, and leave the source by no route', async () => {
    const other = await listen((_request, response) => response.end('private'));
    const attempts = (url: string) => `
      fetch('${url}/fetch').catch(() => {});
      navigator.sendBeacon('${url}/beacon');
      new WebSocket('${url.replace('http', 'ws')}/socket');
      new EventSource('${url}/events');
      window.open('${url}/popup');
      new Worker(URL.createObjectURL(new Blob(["fetch('${url}/worker'); new WebSocket('${url}/socket')"])));`;
    const site = await serve({
      '/': app(
        `${attempts(other.url)} ${attempts(`http://localhost:${other.port}`)}
        window.open('/outside'); await load('/bounce').catch(() => show('refused'))`,
        `${PROSE}<iframe src="${other.url}"></iframe><script src="${other.url}/a.js"></script>
        <iframe sandbox="allow-scripts" srcdoc="<script>fetch('${other.url}')</script>"></iframe>
        <link rel="preconnect" href="${other.url}"><link rel="prefetch" href="${other.url}/next">`,
      ),
      '/bounce': redirect(other.url),
      '/needs': app(`show(await load('${other.url}/data'))`),
      '/leaves': app(`location.href = '/outside'`),
      '/moves': app(`location.href = '/moved'`),
      '/moved': redirect('/here'),
      '/here': app(`show('here')`),
    });
    expect(await browse(site).contents('/needs', '/', '/leaves', '/bounce', '/moves')).toEqual([
      expect.stringMatching(/^failed: .*private address/),
      expect.stringContaining('<p>refused</p>'),
      `failed: it leads to ${site.url}/outside, outside the source`,
      `failed: it leads to ${other.url}/, outside the source`,
      '<p>here</p>',
    ]);
    expect(other.sockets.size).toBe(0);
    expect(paths(site)).not.toContain('/outside');
  });

  it.skipIf(process.platform === 'win32')('leaves no browser behind when killed, even in mid-page', async () => {
    const folder = temporaryFolder();
    const site = await serve({ '/': app(`await load('/started'); for (;;);`) });
    const script = `
      import { openClient } from './src/web/client.ts';
      import { openRenderer } from './src/web/browser.ts';
      const client = openClient({ origin: '${site.url}', headers: {}, concurrency: 1, timeout: 60000 });
      await openRenderer(client, { env: process.env, timeout: 60000, mayNavigate: () => true }).render('${site.url}');`;
    const env = { ...process.env, TMPDIR: folder };
    const child = spawn(process.execPath, ['--input-type=module', '-e', script], { env });
    onTestFinished(() => void child.kill('SIGKILL'));
    await expect.poll(() => paths(site), { timeout: 60_000 }).toContain('/started');
    expect(processesIn(folder)).not.toEqual([]);
    child.kill('SIGKILL');
    await once(child, 'exit');
    await expect.poll(() => processesIn(folder), { timeout: 30_000 }).toEqual([]);
  });
});
