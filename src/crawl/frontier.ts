import pLimit from 'p-limit';
import { requestUrl } from '../base/url.ts';
import type { Scope } from '../config/scope.ts';
import { pagePath } from '../corpus/paths.ts';
import { isRunaway } from './traps.ts';

export interface Address {
  url: string;
  path: string;
}

/** Not worth a request to learn their type. Endings that pages have too (`/node.js`, `/package.json`) are asked. */
const NOT_A_PAGE =
  /\.(png|jpe?g|gif|webp|avif|svg|ico|bmp|tiff?|woff2?|ttf|otf|eot|mp[34]|webm|mov|wav|ogg|zip|t?gz|bz2|xz|7z|rar|dmg|exe|msi|deb|rpm|iso|whl|epub|docx?|xlsx?|pptx?)(\?|$)|\/(robots|llms|llms-full)\.txt$|\/cdn-cgi\//i;
/** How far fetching may run ahead of the oldest page still unanswered. */
const WINDOW = 512;

/** The addresses of a crawl, each once, in the order they were found. */
export class Frontier {
  /** The paths that some page or listing has linked to. */
  readonly linked = new Set<string>();
  settled = 0;
  private readonly source: string;
  private readonly scope: Scope;
  private readonly queue: Address[] = [];
  private readonly claimed = new Set<string>();
  private readonly linksRead = new Set<string>();

  constructor(source: string, scope: Scope) {
    this.source = source;
    this.scope = scope;
  }

  get size(): number {
    return this.queue.length;
  }

  get waiting(): string[] {
    return this.queue.slice(this.settled).map(({ url }) => url);
  }

  /** False if the path has its turn already. */
  claim(path: string): boolean {
    return !this.claimed.has(path) && Boolean(this.claimed.add(path));
  }

  add(url: string, path: string = pagePath(this.source, url)): void {
    if (this.claim(path)) this.queue.push({ url, path });
  }

  /** The pages of this source among some links, less those that have their turn already. */
  unclaimed(links: string[]): Address[] {
    return links.flatMap((link) => {
      // Navigation repeats on every page, and parsing it again would cost more than all else here.
      const bare = link.replace(/#(?!!?\/).*/, '');
      if (this.linksRead.has(bare) || !bare.startsWith(this.scope.origin)) return [];
      const url = requestUrl(bare);
      if (url && this.scope.includes(url) && !NOT_A_PAGE.test(url) && !isRunaway(url)) {
        const path = pagePath(this.source, url);
        this.linked.add(path);
        if (!this.claimed.has(path)) return { url, path };
      }
      this.linksRead.add(bare);
      return [];
    });
  }

  /**
   * Visits addresses side by side but yields them in order, so that what the caller adds, and so the whole crawl,
   * is the same at any concurrency.
   */
  async *drain<T>(visit: (address: Address) => Promise<T>, concurrency: number): AsyncGenerator<T> {
    const limit = pLimit(concurrency);
    const running: Promise<T>[] = [];
    try {
      while (this.settled < this.queue.length) {
        for (const address of this.queue.slice(this.settled + running.length, this.settled + WINDOW)) {
          const visiting = limit(visit, address);
          // It is awaited in its turn, and must not count as unhandled before then.
          visiting.catch(() => {});
          running.push(visiting);
        }
        yield await (running.shift() as Promise<T>);
        this.settled++;
      }
    } finally {
      limit.clearQueue();
    }
  }
}
