import { once, setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Browser, BrowserContext, CDPSession, Protocol } from 'puppeteer-core';
import type { Cookie } from 'tough-cookie';
import { LIMITS } from '../../base/limits.ts';
import { requestUrl } from '../../base/url.ts';
import type { Client } from '../client.ts';
import { oversized, timedOut } from '../faults.ts';
import { LOCALE } from '../headers.ts';
import { look, prepare, type Sight, serialize } from './in-page.ts';
import { Relay } from './relay.ts';
import { isSettled, isThin } from './settle.ts';
import { openTunnel, type Tunnel } from './tunnel.ts';

const LOOK_EVERY = 100;
/** How long a page that lost its data has to ask again, before we stop watching its spinner. */
const SECOND_CHANCE = 2000;

interface TabOptions {
  timeout: number;
  mayNavigate(url: string): boolean;
}

export interface Snapshot {
  html: string;
  /** Where the page ended up, which its script may have changed without navigating. */
  url: string;
  /** The scripts and data that it did not get. They may or may not have been content. */
  unserved: string[];
}

interface Tab {
  session: CDPSession;
  relay: Relay;
  end: AbortController;
}

const ignore = (): undefined => undefined;

function cookieParam({ key, value, domain, path, hostOnly, secure, httpOnly }: Cookie): Protocol.Network.CookieParam {
  const scope = hostOnly ? { url: `${secure ? 'https' : 'http'}://${domain}/` } : { domain: `.${domain}` };
  return { name: key, value, path: path ?? '/', secure, httpOnly, ...scope };
}

/** Nothing if the page was navigating, or its script broke ours. Unlike `page.evaluate`, this is no user's gesture. */
async function evaluate<A extends number[], T>(
  session: CDPSession,
  script: (...args: A) => T,
  ...args: A
): Promise<T | undefined> {
  const expression = `(${script})(${args})`;
  const evaluation = await session.send('Runtime.evaluate', { expression, returnByValue: true }).catch(ignore);
  return evaluation?.exceptionDetails ? undefined : evaluation?.result.value;
}

async function openTab(
  context: BrowserContext,
  tunnel: Tunnel,
  client: Client,
  { mayNavigate }: TabOptions,
  end: AbortController,
): Promise<Tab> {
  const page = await context.newPage();
  const session = await page.createCDPSession();
  const { frameTree } = await session.send('Page.getFrameTree');
  const relay = new Relay({ client, session, mainFrame: frameTree.frame.id, mayNavigate, end });
  page.on('dialog', (dialog) => dialog.dismiss().catch(ignore));
  page.on('error', () => end.abort(new Error('it crashed its browser tab')));
  page.on('close', () => end.abort(new Error('its browser tab closed')));
  // Answering fails when the page has withdrawn its request.
  session.on('Fetch.requestPaused', (paused) => relay.answer(paused).catch(ignore));
  session.on('Network.requestWillBeSent', (announced) => relay.noteIntent(announced));
  session.on('Network.webSocketCreated', ({ url }) => tunnel.expect(url));
  session.on('Network.webSocketHandshakeResponseReceived', () => relay.noteActivity());
  const cookies = await client.cookies.all();
  await Promise.all([
    session.send('Fetch.enable'),
    session.send('Network.enable', { maxTotalBufferSize: 0, maxResourceBufferSize: 0 }),
    session.send('Emulation.setTimezoneOverride', { timezoneId: 'UTC' }),
    session.send('Emulation.setLocaleOverride', { locale: LOCALE }),
    page.emulateMediaFeatures([
      { name: 'prefers-reduced-motion', value: 'reduce' },
      { name: 'prefers-color-scheme', value: 'light' },
    ]),
    page.evaluateOnNewDocument(`(${prepare})()`),
    ...cookies.map((cookie) => session.send('Network.setCookie', cookieParam(cookie)).catch(ignore)),
  ]);
  return { session, relay, end };
}

async function waitForContent({ session, relay, end }: Tab, timeout: number): Promise<Sight> {
  const start = performance.now();
  let changed = start;
  let signature: number | undefined;
  for (;;) {
    await sleep(LOOK_EVERY, undefined, { signal: end.signal });
    const sight = await evaluate(session, look);
    const now = performance.now();
    if (!sight?.loaded) relay.noteActivity();
    // What a timer sets off needs its own time to show.
    if (sight?.signature !== signature || sight?.timers) changed = now;
    signature = sight?.signature;
    const lost = relay.lost('certain');
    if (lost && relay.activity.own === 0 && relay.activity.idle > SECOND_CHANCE) throw new Error(lost);
    const times = { age: now - start, still: now - changed };
    if (sight && isSettled({ ...sight, ...relay.activity, ...times }, timeout)) return sight;
  }
}

async function capture(tab: Tab, url: string, timeout: number): Promise<Snapshot> {
  const { session, relay, end } = tab;
  const { errorText } = await session.send('Page.navigate', { url });
  if (errorText) throw new Error(`the browser could not open it (${errorText})`);
  const deadline = setTimeout(() => {
    end.abort(new Error(relay.lost('certain') ?? relay.lost('possible') ?? `${timedOut(timeout).reason} to render`));
  }, timeout);
  end.signal.addEventListener('abort', () => clearTimeout(deadline));

  const sight = await waitForContent(tab, timeout);
  const lost = relay.lost('certain') ?? (isThin(sight) ? relay.lost('possible') : undefined);
  if (lost) throw new Error(lost);
  const { unserved } = relay;
  const snapshot = await evaluate(session, serialize, LIMITS.pageBytes);
  const reached = snapshot && requestUrl(snapshot.url);
  if (!reached) throw new Error('it left the page before it could be read');
  if (typeof snapshot.html !== 'string') throw new Error(`once rendered ${oversized(LIMITS.pageBytes).reason}`);
  return { html: snapshot.html, url: reached, unserved };
}

/** Renders in a profile of its own, so that nothing one page stores can change another. Throws the reason it failed. */
export async function renderInTab(
  browser: Browser,
  client: Client,
  url: string,
  options: TabOptions,
): Promise<Snapshot> {
  const end = new AbortController();
  setMaxListeners(0, end.signal);
  const onCrash = (): void => end.abort(new Error('the browser crashed'));
  const ended = once(end.signal, 'abort').then(() => Promise.reject(end.signal.reason));
  ended.catch(ignore);
  const tunnel = await openTunnel(client);
  let context: BrowserContext | undefined;
  browser.on('disconnected', onCrash);
  try {
    context = await browser.createBrowserContext({
      proxyServer: tunnel.address,
      proxyBypassList: ['<-loopback>'],
      downloadBehavior: { policy: 'deny' },
    });
    const captured = openTab(context, tunnel, client, options, end).then((tab) => capture(tab, url, options.timeout));
    return await Promise.race([ended, captured]);
  } catch (error) {
    throw end.signal.reason ?? error;
  } finally {
    end.abort();
    browser.off('disconnected', onCrash);
    await Promise.allSettled([context?.close(), tunnel.close()]);
  }
}
