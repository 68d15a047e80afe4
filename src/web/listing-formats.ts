import { Parser } from 'htmlparser2';
import { LIMITS } from '../base/limits.ts';
import { requestUrl } from '../base/url.ts';

export interface Listing {
  pages: { url: string; modified?: number }[];
  /** Further listings that this one names. */
  listings: string[];
  /** Why it could be read only in part. */
  problem?: string;
}

interface XmlFormat {
  entry: string;
  link: string;
  dates: string[];
}

/** By root element. */
const XML_FORMATS = new Map<string, XmlFormat>([
  ['urlset', { entry: 'url', link: 'loc', dates: ['lastmod'] }],
  ['sitemapindex', { entry: 'sitemap', link: 'loc', dates: [] }],
  ['feed', { entry: 'entry', link: 'link', dates: ['updated', 'published'] }],
  ['rss', { entry: 'item', link: 'link', dates: ['atom:updated', 'dc:date', 'pubdate'] }],
  ['rdf', { entry: 'item', link: 'link', dates: ['dc:date'] }],
]);
/** Four times what the sitemap protocol allows, which large sites overstep. */
const MAX_ENTRIES = 200_000;
const TOO_MANY = `it has more than the limit of ${MAX_ENTRIES} entries`;
const W3C_DATE = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?) ?(Z|[+-]\d\d:?\d\d)?)?$/i;
const RFC822_DATE = /^(\w{3}, )?\d\d? \w{3} \d{2,4} [\d:]+ ([A-Z]{1,3}|[+-]\d{4})$/;
const MARKDOWN_LINK = /\]\(<?((?:[^\s<>()]|\([^\s<>()]{0,200}\)){1,2048})>?[\s)]|^[-* ]{0,8}(https?:\/\/\S+)[ \t]*$/gm;
/** Two lines, stray markup, an entity that we do not expand, or bytes that were not UTF-8. */
const GARBLED = /[\n<\uFFFD]|&\w+;/;
const BARE_URL = /^https?:\/\/\S+$/i;

/** `Date.parse` alone would read a time with no zone as local, and almost any text as some date. */
function parseDate(text = ''): number | undefined {
  const [, day, time = '00:00', zone = 'Z'] = W3C_DATE.exec(text) ?? [];
  if (!day && !RFC822_DATE.test(text)) return undefined;
  return Date.parse(day ? `${day}T${time}${zone}` : text) || undefined;
}

function resolve(link: string | undefined, base: string): string | undefined {
  return link && link.length <= LIMITS.urlLength && !GARBLED.test(link) ? requestUrl(link, base) : undefined;
}

function unreadableEntries(count: number): string | undefined {
  return count ? `${count} of its entries cannot be read` : undefined;
}

/** Thrown from a handler, to spare the parser the rest. */
class Stop extends Error {}

function parseXml(text: string, address: string): Listing | undefined {
  const listing: Listing = { pages: [], listings: [] };
  const open: { name: string; base: string }[] = [];
  let format: XmlFormat | undefined;
  let prefix = '';
  /** The open entry's depth, and the text of its children. Deeper elements, such as an image's `loc`, are not its own. */
  let entry: { depth: number; fields: Map<string, string> } | undefined;
  let content = '';
  let entries = 0;
  let unreadable = 0;
  let complete = false;

  function closeEntry({ link, dates }: XmlFormat, fields: Map<string, string>, base: string): void {
    if (++entries > MAX_ENTRIES) throw new Stop(TOO_MANY);
    const url = resolve(fields.get(link) || fields.get('guid'), base);
    const modified = dates.map((name) => parseDate(fields.get(name))).find(Boolean);
    // An item of a feed need not have a page.
    if (!url) unreadable += Number(link === 'loc');
    else if (open[0]?.name === 'sitemapindex') listing.listings.push(url);
    else listing.pages.push({ url, modified });
  }

  const parser = new Parser(
    {
      onopentag(tag, attributes): void {
        if (!format) prefix = tag.slice(0, tag.indexOf(':') + 1);
        const name = tag.startsWith(prefix) ? tag.slice(prefix.length) : tag;
        format ??= XML_FORMATS.get(name);
        if (!format) throw new Stop();
        if (open.length >= LIMITS.nestingDepth) {
          throw new Stop(`it nests deeper than the limit of ${LIMITS.nestingDepth}`);
        }
        const outer = open.at(-1)?.base ?? address;
        const base = resolve(attributes['xml:base'], outer) ?? outer;
        open.push({ name, base });
        // Markup within a field garbles it.
        content = entry && open.length > entry.depth + 1 ? '<' : '';
        if (!entry && name === format.entry) entry = { depth: open.length, fields: new Map() };
        else if (name === format.entry || (!entry && name === 'loc')) unreadable++;
        else if (entry?.depth === open.length - 1 && name === 'link' && !entry.fields.get(name)) {
          const { href, rel = 'alternate' } = attributes;
          if (rel === 'alternate') entry.fields.set(name, resolve(href, base) ?? '');
        }
      },
      ontext(part): void {
        content += part;
      },
      onclosetag(tag, implied): void {
        const depth = open.length;
        const { name = tag, base = address } = open.pop() ?? {};
        if (depth === 1) complete = !implied || (parser.endIndex < text.length && text[parser.endIndex - 1] === '/');
        else if (format && entry?.depth === depth) {
          closeEntry(format, entry.fields, base);
          entry = undefined;
        } else if (entry?.depth === depth - 1 && !implied) {
          const value = content.trim();
          if (name === 'loc' && entry.fields.has(name)) unreadable++;
          if (!entry.fields.get(name) && (name !== 'guid' || BARE_URL.test(value))) entry.fields.set(name, value);
        }
      },
    },
    { xmlMode: true, lowerCaseTags: true },
  );
  try {
    parser.end(text);
  } catch (error) {
    if (!(error instanceof Stop)) throw error;
    listing.problem = error.message;
  }
  if (!complete) listing.problem ??= 'it is cut short';
  listing.problem ??= unreadableEntries(unreadable);
  return format && listing;
}

/** A sitemap of one address a line. */
function parseLines(text: string, address: string): Listing | undefined {
  const pages: Listing['pages'] = [];
  let lines = 0;
  for (const [line] of text.matchAll(/^[ \t]*[^#\s].*/gm)) {
    if (++lines > MAX_ENTRIES) break;
    const url = BARE_URL.test(line.trim()) && resolve(line.trim(), address);
    if (url) pages.push({ url });
  }
  const problem = lines > MAX_ENTRIES ? TOO_MANY : unreadableEntries(lines - pages.length);
  return pages.length ? { pages, listings: [], problem } : undefined;
}

/** An `llms.txt`, which may name others for the parts of a site. */
function parseMarkdown(text: string, address: string): Listing | undefined {
  const listing: Listing = { pages: [], listings: [] };
  const folder = new URL('.', address).href;
  let links = 0;
  for (const [, marked, bare] of text.matchAll(MARKDOWN_LINK)) {
    if (++links > MAX_ENTRIES) return { ...listing, problem: TOO_MANY };
    const url = marked?.startsWith('#') ? undefined : resolve(marked ?? bare, address);
    if (url?.endsWith('/llms.txt')) {
      if (url.startsWith(folder)) listing.listings.push(url);
      // `llms-full.txt` repeats the whole site in one file.
    } else if (url && !url.endsWith('/llms-full.txt')) listing.pages.push({ url });
  }
  return links || text.startsWith('# ') ? listing : undefined;
}

/** Goes by the text alone, since names and content types mislead. Nothing if it is not a listing. */
export function parseListing(text: string, address: string): Listing | undefined {
  const trimmed = text.trim();
  if (trimmed.startsWith('<')) return parseXml(trimmed, address);
  const isMarkdown = trimmed.startsWith('# ') || trimmed.includes('](');
  return isMarkdown ? parseMarkdown(trimmed, address) : parseLines(trimmed, address);
}
