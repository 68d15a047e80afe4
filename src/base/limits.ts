const MIB = 1024 * 1024;

/** Fixed limits. `docs/limits.md` states them, beside those that the config can change. */
export const LIMITS = {
  /** After decompression. */
  pageBytes: 20 * MIB,
  /** After decompression; the figure is the sitemap protocol's own. */
  sitemapBytes: 50 * MIB,
  sitemapsPerSource: 2000,
  nestingDepth: 512,
  /** In characters. Embedding services refuse long input, and no search gains from it. */
  queryLength: 2000,
  redirects: 10,
  urlLength: 2048,
  /** The longest `Crawl-delay` that we keep, in milliseconds. */
  crawlDelay: 30_000,
} as const;
