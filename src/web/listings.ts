import { pMapIterable } from 'p-map';
import { LIMITS } from '../base/limits.ts';
import { requestUrl } from '../base/url.ts';
import type { Answer, Client } from './client.ts';
import { decompress } from './exchange.ts';
import type { Listing } from './listing-formats.ts';
import { isTransientStatus } from './retry.ts';

export interface ListingOptions {
  /** Listings that the user or robots.txt names. */
  urls: string[];
  /** Conventional addresses, which need not exist. */
  guesses: string[];
  mayFetch(url: string): boolean;
  wants(url: string): boolean;
  maxEntries: number;
}

export interface Listings {
  /** Each page, with the latest time of change that any listing gives. The order does not depend on timing. */
  entries: Map<string, number | undefined>;
  /** Those of `urls` and `guesses` that exist. */
  read: string[];
  problems: { url: string; reason: string }[];
}

/** `absent` means that there is plainly no listing here, as against one that we failed to get. */
interface Unread {
  reason: string;
  absent: boolean;
}

/** Each may hold `LIMITS.sitemapBytes` in memory. */
const IN_FLIGHT = 3;
const NOT_A_LISTING: Unread = { reason: 'it is not a sitemap, a feed or an llms.txt', absent: true };

function whyUnread(answer: Answer): Unread {
  if (answer.kind === 'failed') return { reason: answer.reason, absent: false };
  if (answer.kind === 'left') return { reason: `it redirects to ${answer.url}, outside the source`, absent: true };
  if (answer.kind !== 'status') return NOT_A_LISTING;
  return { reason: `it answered HTTP ${answer.status}`, absent: !isTransientStatus(answer.status) };
}

async function fetchListing(client: Client, url: string, { mayFetch }: ListingOptions): Promise<Listing | Unread> {
  if (!mayFetch(url)) return { reason: 'it is outside what this source may fetch', absent: true };
  const answer = await client.get(url, {
    mayFollow: mayFetch,
    accepts: (contentType) => !/^(image|audio|video|font)\//i.test(contentType),
    maxBytes: LIMITS.sitemapBytes,
  });
  if (answer.kind !== 'body') return whyUnread(answer);
  const gzipped = answer.body[0] === 0x1f && answer.body[1] === 0x8b;
  const bytes = gzipped ? decompress(Buffer.from(answer.body), ['gzip'], LIMITS.sitemapBytes) : answer.body;
  if ('fault' in bytes) return { reason: bytes.reason, absent: false };
  const { parseListing } = await import('./listing-formats.ts');
  return parseListing(new TextDecoder().decode(bytes), answer.url) ?? NOT_A_LISTING;
}

/** Returns whether there was room for them all. */
function addPages({ entries }: Listings, { pages }: Listing, options: ListingOptions): boolean {
  for (const { url, modified } of pages) {
    if (!options.wants(url)) continue;
    if (!entries.has(url) && entries.size >= options.maxEntries) return false;
    const earlier = entries.get(url);
    entries.set(url, earlier !== undefined && earlier > (modified ?? 0) ? earlier : modified);
  }
  return true;
}

/** Reads listings and those they name, level by level. One that cannot be read takes nothing from the others. */
export async function readListings(client: Client, options: ListingOptions): Promise<Listings> {
  const result: Listings = { entries: new Map(), read: [], problems: [] };
  const identity = (url: string): string => requestUrl(url) ?? url;
  const required = new Set(options.urls.map(identity));
  const seen = new Set<string>();
  let level: string[] = [];

  function enqueue(urls: string[]): void {
    for (const url of urls) {
      if (seen.has(identity(url)) || seen.size > LIMITS.sitemapsPerSource) continue;
      seen.add(identity(url));
      if (seen.size <= LIMITS.sitemapsPerSource) level.push(url);
      else result.problems.push({ url, reason: `it is past the limit of ${LIMITS.sitemapsPerSource} sitemaps` });
    }
  }

  enqueue([...options.urls, ...options.guesses]);
  for (let top = true; level.length; top = false) {
    const read = async (url: string): Promise<[string, Listing | Unread]> => [
      url,
      await fetchListing(client, url, options),
    ];
    const fetched = pMapIterable(level, read, { concurrency: IN_FLIGHT });
    level = [];
    for await (const [url, listing] of fetched) {
      if ('reason' in listing) {
        if (!listing.absent || !top || required.has(identity(url)))
          result.problems.push({ url, reason: listing.reason });
        continue;
      }
      if (top) result.read.push(url);
      if (listing.problem) result.problems.push({ url, reason: listing.problem });
      if (!addPages(result, listing, options)) {
        result.problems.push({ url, reason: `it lists more than the limit of ${options.maxEntries} pages` });
        return result;
      }
      enqueue(listing.listings);
    }
  }
  return result;
}
