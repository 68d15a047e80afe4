import robotsParser from 'robots-parser';
import { FreshcorpusError } from '../base/errors.ts';
import { LIMITS } from '../base/limits.ts';
import { requestUrl } from '../base/url.ts';
import type { Client } from './client.ts';
import { BOT_NAME } from './headers.ts';
import { isTransientStatus } from './retry.ts';

export interface Robots {
  /** Addresses on other origins are not this file's to forbid. */
  allows(url: string): boolean;
  sitemaps: string[];
  /** In milliseconds. */
  crawlDelay?: number;
}

/** RFC 9309 asks for at least 500 KiB and five redirects, and reads a longer chain as no file. */
const MAX_LENGTH = 512 * 1024;
const MAX_REDIRECTS = 5;
/** Directives that take a value, whose colon does not mark a bot's name. */
const TAKES_VALUE = /^(unavailable_after|max-[a-z-]+)$/;

function parseRobots(url: string, whole: string): Robots {
  // Half of a rule would forbid more than the rule does.
  const text = whole.length > MAX_LENGTH ? whole.slice(0, whole.lastIndexOf('\n', MAX_LENGTH) + 1) : whole;
  // Addresses come to us with `~` unescaped.
  const rules = robotsParser(url, text.replace(/%7e/gi, '~'));
  const delay = rules.getCrawlDelay(BOT_NAME) ?? 0;
  const forbids = /^[ \t]*disallow[ \t]*:[ \t]*\S/im.test(text);
  return {
    allows: (page) => !forbids || rules.isAllowed(page, BOT_NAME) !== false,
    sitemaps: [...new Set(rules.getSitemaps().flatMap((link) => requestUrl(link, url) ?? []))],
    crawlDelay: delay > 0 && Number.isFinite(delay) ? delay * 1000 : undefined,
  };
}

/** A redirect may lead to any public host. One to a private host is not followed, and reads as no file. */
export async function loadRobots(client: Client, origin: string): Promise<Robots> {
  const url = `${origin}/robots.txt`;
  let redirects = 0;
  const answer = await client.get(url, {
    mayFollow: () => ++redirects <= MAX_REDIRECTS,
    accepts: () => true,
    maxBytes: LIMITS.pageBytes,
    publicOnly: true,
  });
  const named = answer.url === url ? url : `${url} (moved to ${answer.url})`;
  if (answer.kind === 'failed') {
    throw new FreshcorpusError(
      'site',
      `Cannot read ${named}: ${answer.reason}. Nothing was fetched or removed. ` +
        "Check that the site is up, and the source's url, headers and proxy.",
    );
  }
  if (answer.kind === 'status' && (answer.status >= 500 || isTransientStatus(answer.status))) {
    throw new FreshcorpusError(
      'site',
      `${named} answered HTTP ${answer.status}, so the site's rules for crawlers are unknown. ` +
        'Nothing was fetched or removed. Run again when the site has recovered.',
    );
  }
  return parseRobots(url, answer.kind === 'body' ? new TextDecoder().decode(answer.body) : '');
}

/** Reads `X-Robots-Tag` and robots meta values. A bot's name scopes what follows it within one value. */
export function robotsDirectives(values: string[]): { noindex: boolean; nofollow: boolean } {
  const ours = new Set<string>();
  for (const value of values) {
    let bot = BOT_NAME;
    for (const part of value.toLowerCase().split(/[,;]/)) {
      const [, name, rest = part] = /^([a-z*][\w*-]*)\s*:(.*)/s.exec(part.trim()) ?? [];
      if (name && TAKES_VALUE.test(name)) continue;
      bot = name ?? bot;
      // `max-image-preview: none` after a bot's name is not the directive `none`.
      if (rest.includes(':') || ![BOT_NAME, 'robots', '*'].includes(bot)) continue;
      for (const word of rest.split(/\s+/)) ours.add(word);
    }
  }
  return { noindex: ours.has('noindex') || ours.has('none'), nofollow: ours.has('nofollow') || ours.has('none') };
}
