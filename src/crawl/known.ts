import pMap from 'p-map';
import { digest } from '../base/hash.ts';
import type { Source } from '../config/types.ts';
import { type Page, parsePage } from '../corpus/page.ts';
import { isPagePath, pagePath } from '../corpus/paths.ts';
import type { PageState, SourceState } from '../corpus/state.ts';
import { EXTRACTOR_VERSION } from '../extract/formats.ts';
import type { Blobs } from '../git/blobs.ts';
import type { Files } from '../git/trees.ts';

/** A page that an earlier crawl wrote. */
export interface KnownPage {
  path: string;
  /** Where to fetch it now. */
  url: string;
  /** What its file says, which differs from `url` after the site has moved. */
  storedUrl: string;
  blob: string;
  contentHash: string;
  /** Present only if it describes the content that the file has. */
  state?: PageState;
}

/** A hash of all that decides what a fetch yields and where its links lead. */
export function rulesOf(source: Source): string {
  const { urls, follow, include, exclude, content, render, headers, proxy, respectNoindex } = source;
  const gate = [source.mustContain, source.minLength, source.pages.map(({ maxAge: _, ...rule }) => rule)];
  const rules = [
    EXTRACTOR_VERSION,
    urls,
    follow,
    include,
    exclude,
    content,
    render,
    headers,
    proxy,
    respectNoindex,
    gate,
  ];
  return digest(JSON.stringify(rules)).slice(0, 12);
}

/** A source's files as the crawl finds them. The state stands in for their front matter wherever it can. */
export class KnownPages {
  readonly files: Files;
  private readonly source: Source;
  private readonly origin: string;
  private readonly states: SourceState['pages'];
  private readonly blobs: Blobs;
  private reads = 0;

  constructor(source: Source, files: Files, state: SourceState, blobs: Blobs) {
    this.source = source;
    this.origin = new URL(source.urls[0]).origin;
    this.files = files;
    this.states = state.pages;
    this.blobs = blobs;
  }

  /** Nothing if there is no such file, or it is a person's. */
  async get(path: string): Promise<KnownPage | undefined> {
    const blob = this.files.get(path);
    if (!blob || !isPagePath(path)) return undefined;
    const state = this.states.get(path);
    const isCached = state?.blob === blob;
    const { url: storedUrl, contentHash } = (isCached ? state : await this.read(path)) ?? {};
    if (!storedUrl || !contentHash) return undefined;
    // A crawled file that someone copied elsewhere is theirs.
    if (!isCached && pagePath(this.source.name, storedUrl) !== path) return undefined;
    const url = storedUrl.replace(/^\w+:\/\/[^/]+/, this.origin);
    const counts = state?.contentHash === contentHash && state.url === storedUrl;
    return { path, url, storedUrl, blob, contentHash, state: counts ? { ...state, blob } : undefined };
  }

  async all(): Promise<KnownPage[]> {
    const pages = await pMap([...this.files.keys()].sort(), (path) => this.get(path), { concurrency: 1000 });
    return pages.filter((page) => page !== undefined);
  }

  async read(path: string): Promise<Page | undefined> {
    const blob = this.files.get(path);
    if (!blob) return undefined;
    // Where this many have changed, more will have, and one round trip for all of them is quicker.
    if (++this.reads === Math.max(8, Math.ceil(this.files.size / 1000))) this.blobs.expect([...this.files.values()]);
    return parsePage(path, await this.blobs.read(blob));
  }
}
