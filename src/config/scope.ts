import picomatch from 'picomatch/posix.js';
import { FreshcorpusError } from '../base/errors.ts';
import { normalizeUrl } from '../base/url.ts';
import type { Config, Source } from './types.ts';

/** What a source's settings ask of one page. */
export interface PageTerms {
  maxAge: number;
  mustContain: string[];
  minLength: number;
}

export interface Scope {
  origin: string;
  includes(url: string): boolean;
  termsOf(url: string): PageTerms;
}

const PAGE_FILE = /\/[^/]*\.(x?html?|php|aspx?|jsp|md|txt|xml|rss|atom)$/i;

/** The path below which a start URL's pages lie. That of a file, such as `/docs/intro.html`, is its folder. */
export function folderOf(url: string): string {
  return new URL(normalizeUrl(url)).pathname.replace(PAGE_FILE, '/').replace(/\/?$/, '/');
}

function globMatcher(globs: string[]): (url: URL) => boolean {
  // `/docs/` reads as "that folder", though as a glob it would match one page. `*.pdf` reads as "in any folder".
  const asMeant = (glob: string): string =>
    glob
      .replace(/(?<=.)\/$/, '/**')
      .replace(/^\*\*/, '/**')
      .replace(/^\*/, '/**/*');
  // Both sides get a first segment, without which `/**/` would not match the top level.
  const isMatch = picomatch(
    globs.map((glob) => `root${asMeant(glob)}`),
    { dot: true },
  );
  return ({ pathname, search, hash }) => {
    const spellings = new Set([pathname, decoded(pathname), pathname.replace(/\/$/, '/index.html')]);
    const suffixes = search || hash ? ['', search + hash] : [''];
    return [...spellings].some((path) => suffixes.some((suffix) => isMatch(`root${path}${suffix}`)));
  };
}

export function decoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

export function scopeOf(source: Source): Scope {
  const { origin } = new URL(source.urls[0]);
  const starts = new Set(source.urls.map(normalizeUrl));
  const folders = [...new Set(source.urls.map(folderOf))];
  const isIncluded = source.include.length > 0 ? globMatcher(source.include) : (): boolean => true;
  const isExcluded = source.exclude.length > 0 ? globMatcher(source.exclude) : (): boolean => false;
  const rules = source.pages.map((rule) => ({ ...rule, matches: globMatcher([rule.glob]) }));
  return {
    origin,
    includes(address) {
      const url = URL.parse(address);
      if (url?.origin !== origin) return false;
      const isBelow = folders.some((folder) => `${url.pathname}/`.startsWith(folder));
      if (source.follow && isBelow && isIncluded(url) && !isExcluded(url)) return true;
      const normal = normalizeUrl(address);
      return starts.has(normal) || starts.has(normal.replace(/\/$/, ''));
    },
    termsOf(address) {
      const url = rules.length > 0 && new URL(address);
      const applying = url ? rules.filter((rule) => rule.matches(url)) : [];
      const maxAges = applying.flatMap((rule) => rule.maxAge ?? []);
      return {
        maxAge: maxAges.length > 0 ? Math.min(...maxAges) : source.maxAge,
        mustContain: [...source.mustContain, ...applying.flatMap((rule) => rule.mustContain)],
        minLength: applying.findLast((rule) => rule.minLength !== undefined)?.minLength ?? source.minLength,
      };
    },
  };
}

/** The sources whose scope holds this address. One outside them all is refused. */
export function sourcesOf(config: Pick<Config, 'sources'>, url: string): [Source, ...Source[]] {
  const [first, ...others] = config.sources.filter((source) => scopeOf(source).includes(url));
  if (first) return [first, ...others];
  const starts = config.sources.map((source) => source.urls[0]).join(', ');
  throw new FreshcorpusError('usage', `${url} is outside every source (${starts}). Check it, or add a source for it.`);
}

export function tightestMaxAge(sources: Source[]): number {
  return Math.min(
    ...sources.flatMap((source) => [source.maxAge, ...source.pages.flatMap((rule) => rule.maxAge ?? [])]),
  );
}
