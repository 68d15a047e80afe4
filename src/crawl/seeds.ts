import { DAY } from '../base/time.ts';
import { requestUrl } from '../base/url.ts';
import { folderOf, type Scope } from '../config/scope.ts';
import type { Source } from '../config/types.ts';
import type { SourceState } from '../corpus/state.ts';
import { readListings } from '../web/listings.ts';
import type { KnownPage } from './known.ts';
import type { Site } from './site.ts';

const FULL_PASS_EVERY = 7 * DAY;
const LISTING = /\.(xml(\.gz)?|rss|atom)$|\/llms\.txt$/i;

export type Listings = Awaited<ReturnType<typeof readListings>>;

export function isFullPassDue(state: SourceState, now: number): boolean {
  return now - (state.lastFullPass ?? Number.NEGATIVE_INFINITY) >= FULL_PASS_EVERY;
}

/** The configured addresses that are pages. The others are sitemaps or feeds. */
export function startPages(source: Source): string[] {
  return source.urls.filter((url) => !LISTING.test(url)).map((url) => requestUrl(url) ?? url);
}

/** Whether a page's contract could lapse within `horizon`, or there is reason to think it has changed. */
export function isDue(
  page: KnownPage,
  scope: Scope,
  state: SourceState,
  horizon: number,
  listed: number | undefined,
): boolean {
  if (!page.state || state.troubles.has(page.path)) return true;
  const { retrieved } = page.state;
  return Date.now() + horizon >= retrieved + scope.termsOf(page.url).maxAge || (listed ?? 0) > retrieved;
}

/** Reads these sitemaps and feeds, and with `remembered` also those that the config or convention names. */
export function readSiteListings(site: Site, announced: string[], remembered?: string[]): Promise<Listings> {
  const { source, scope } = site;
  const named = [...source.sitemaps, ...source.urls.filter((url) => LISTING.test(url))];
  const origins = new Set([scope.origin, ...named.map((url) => new URL(url).origin)]);
  const folders = new Set([...source.urls.map(folderOf).slice(0, 1), '/']);
  const conventional = [...folders].flatMap((folder) =>
    ['sitemap.xml', 'llms.txt'].map((name) => scope.origin + folder + name),
  );
  const mayFetch = (url: string): boolean =>
    named.includes(url) || (origins.has(new URL(url).origin) && (!url.startsWith(scope.origin) || site.allows(url)));
  return readListings(site.client, {
    urls: [...(remembered ? named : []), ...announced.filter(mayFetch)],
    guesses: remembered ? [...new Set([...remembered, ...conventional])].filter(mayFetch) : [],
    mayFetch,
    wants: (url) => scope.includes(url),
    maxEntries: source.maxPages + 1,
  });
}
