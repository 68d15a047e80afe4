import { randomUUID } from 'node:crypto';
import { FreshcorpusError } from '../base/errors.ts';
import { LIMITS } from '../base/limits.ts';
import { isRoute } from '../base/url.ts';
import { folderOf, type Scope, scopeOf } from '../config/scope.ts';
import { type Access, accessOf } from '../config/secrets.ts';
import type { Environment, Source } from '../config/types.ts';
import type { Extraction } from '../extract/extraction.ts';
import { formatOf } from '../extract/formats.ts';
import { openRenderer, type Renderer } from '../web/browser.ts';
import { type Answer, type Client, type GetOptions, openClient } from '../web/client.ts';
import { loadRobots, type Robots } from '../web/robots.ts';
import type { Converter } from './converter.ts';

export type Body = Extract<Answer, { kind: 'body' }>;

export interface Reading {
  page: Extraction;
  isRendered: boolean;
  /** Differs from the answer's where a script navigated. */
  url: string;
  /** The scripts and data that a rendered page asked for in vain. */
  unserved?: string[];
}

/** One source's site for the length of a crawl: what may be asked of it, and how its answers become Markdown. */
export class Site {
  readonly source: Source;
  readonly scope: Scope;
  readonly client: Client;
  private readonly access: Access;
  private readonly converter: Converter;
  private readonly renderer: Renderer;
  private robots?: Robots;
  private probe?: Promise<Extraction | undefined>;

  constructor(source: Source, env: Environment, converter: Converter) {
    const { concurrency, timeout } = source;
    this.source = source;
    this.scope = scopeOf(source);
    this.access = accessOf(source, env);
    this.converter = converter;
    const { headers, proxy } = this.access;
    this.client = openClient({ origin: this.scope.origin, headers, proxy, concurrency, timeout });
    this.renderer = openRenderer(this.client, { env, timeout, mayNavigate: (url) => this.mayFetch(url) });
  }

  /** Must come first: until then nothing is allowed. Throws if the site is out of reach. */
  async readRobots(): Promise<Robots> {
    this.robots = await loadRobots(this.client, this.scope.origin);
    if (this.robots.crawlDelay) this.client.pace(Math.min(this.robots.crawlDelay, LIMITS.crawlDelay));
    return this.robots;
  }

  allows(url: string): boolean {
    return this.robots?.allows(url) ?? false;
  }

  mayFetch(url: string): boolean {
    return this.scope.includes(url) && this.allows(url);
  }

  redact(text: string): string {
    return this.access.redact(text);
  }

  async get(url: string, options: Partial<GetOptions> = {}): Promise<Answer> {
    const answer = await this.client.get(url, {
      mayFollow: (target) => this.mayFetch(target),
      accepts: (contentType, address) => formatOf(contentType, address) !== undefined,
      maxBytes: LIMITS.pageBytes,
      ...options,
    });
    // A redirect may carry a secret in its address.
    return answer.redirect ? { ...answer, url: this.redact(answer.url) } : answer;
  }

  /** Extracts an answer, through the browser if it needs one. Throws a `site` error for what cannot be read. */
  async read(answer: Body, explain = false): Promise<Reading> {
    const { render } = this.source;
    const { url, contentType, body } = answer;
    const mayRender = render !== 'never' && formatOf(contentType, url) === 'html';
    if (!mayRender || (render === 'auto' && !isRoute(new URL(url).hash))) {
      const page = await this.converter.extract({ url, contentType, body }, this.source, explain);
      const awaitsScript = page.signals.shell && !page.forwardsTo;
      if (!mayRender || !awaitsScript) return { page: this.withoutSecrets(page), isRendered: false, url };
    }
    const rendered = await this.renderer.render(url);
    if ('failed' in rendered) throw new NotRendered('site', rendered.failed);
    const dom = { url: rendered.url, contentType: 'text/html; charset=utf-8', body: Buffer.from(rendered.html) };
    const page = await this.converter.extract(dom, this.source, explain);
    const unserved = rendered.unserved.map((address) => this.redact(address));
    return { page: this.withoutSecrets(page), isRendered: true, url: rendered.url, unserved };
  }

  /** What the site shows, with a 200, for an address that cannot exist. Asked once. */
  notFoundPage(): Promise<Extraction | undefined> {
    const ask = async (): Promise<Extraction | undefined> => {
      const url = `${this.scope.origin}${folderOf(this.source.urls[0])}freshcorpus-${randomUUID().slice(0, 8)}`;
      if (!this.source.follow || !this.allows(url)) return undefined;
      const answer = await this.get(url, { mayFollow: () => false });
      if (answer.kind !== 'body') return undefined;
      return (await this.read(answer).catch(() => undefined))?.page;
    };
    this.probe ??= ask();
    return this.probe;
  }

  async close(): Promise<void> {
    await this.renderer.close();
    await this.client.close();
  }

  private withoutSecrets(page: Extraction): Extraction {
    const isClean = (link: string): boolean => this.redact(link) === link;
    return {
      ...page,
      title: this.redact(page.title),
      markdown: this.redact(page.markdown),
      links: page.links.filter(isClean),
      feeds: page.feeds.filter(isClean),
    };
  }
}

export class NotRendered extends FreshcorpusError {}

/** As a clause. */
export function whyNoBody(answer: Exclude<Answer, Body>): string {
  switch (answer.kind) {
    case 'status':
      return `it answers ${answer.status}`;
    case 'unwanted':
      return `its type is ${answer.contentType || 'not given'}, which is not a page`;
    case 'left':
      return `it redirects to ${answer.url}`;
    case 'failed':
      return answer.reason;
    case 'not-modified':
      return 'it sent no content';
  }
}
