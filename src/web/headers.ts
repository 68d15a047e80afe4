/** Names are in lower case; a repeated header is a list. */
export type ResponseHeaders = Record<string, string | string[] | undefined>;

export interface Validators {
  etag?: string;
  lastModified?: string;
}

export const BOT_NAME = 'freshcorpus';
export const USER_AGENT = `Mozilla/5.0 (compatible; ${BOT_NAME})`;
/** Pinned, or a site's language would follow the machine that happens to crawl it. */
export const LOCALE = 'en-US';
export const DEFAULT_HEADERS = {
  'user-agent': USER_AGENT,
  accept: 'text/html,application/xhtml+xml,*/*;q=0.8',
  'accept-language': `${LOCALE},en;q=0.9`,
  'accept-encoding': 'gzip, br',
};

export function allValues(headers: ResponseHeaders, name: string): string[] {
  const value = headers[name] ?? [];
  return typeof value === 'string' ? [value] : value;
}

export function lastValue(headers: ResponseHeaders, name: string): string | undefined {
  return allValues(headers, name).at(-1);
}

export function conditionalHeaders({ etag, lastModified }: Validators = {}): Record<string, string> {
  const headers: Record<string, string> = {};
  if (etag) {
    // Apache adds the content coding to the ETag that it sends, and then matches only the bare one.
    const bare = etag.replace(/-(gzip|br|deflate)"$/, '"');
    headers['if-none-match'] = bare === etag ? etag : `${etag}, ${bare}`;
  }
  if (lastModified) headers['if-modified-since'] = lastModified;
  return headers;
}

/** In milliseconds. A date is measured against the server's own clock, which may differ from ours. */
export function retryAfter(headers: ResponseHeaders): number | undefined {
  const value = lastValue(headers, 'retry-after')?.trim();
  if (!value) return undefined;
  if (/^\d+(\.\d+)?$/.test(value)) return Number(value) * 1000;
  const wait = Date.parse(value) - (Date.parse(lastValue(headers, 'date') ?? '') || Date.now());
  return Number.isNaN(wait) ? undefined : Math.max(0, wait);
}

/** The header by which a bot-protection service marks its challenge, whatever the status. */
export function challengeMark(headers: ResponseHeaders): string | undefined {
  return ['cf-mitigated', 'x-vercel-mitigated', 'x-amzn-waf-action'].find((name) =>
    /challenge|captcha/i.test(lastValue(headers, name) ?? ''),
  );
}
