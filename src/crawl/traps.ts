import { LIMITS } from '../base/limits.ts';

/** A calendar or a facet may show this many pages that say nothing new before we stop following it. */
const PATIENCE = 25;
const DATED = /(?<!\d)(19|20|21)\d\d([/-]\d\d?(?!\d)|\/?$)/;
const DATE_WORDS =
  /\b(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\b|\b(mon|tues?|wed(nes)?|thu(rs)?|fri|sat(ur)?|sun)(day)?\b/gi;

/** An address that is malformed in a way that only a loop of relative links produces. */
export function isRunaway(url: string): boolean {
  return url.length > LIMITS.urlLength || /((?:\/[^/?]+){1,3})\1{3}(?=[/?]|$)/.test(url);
}

/** Addresses of the kinds that a site can make without end share a shape: their path less its numbers and query. */
function shapeOf(url: string): string | undefined {
  const { pathname, search } = new URL(url);
  return search || DATED.test(pathname) ? pathname.replace(/\d+/g, '*') : undefined;
}

/** Notices link spaces that never end. It judges by what pages say, so long listings and archives are followed whole. */
export class Traps {
  /** Where following stopped. */
  readonly cut = new Set<string>();
  private readonly earlier: Set<string>;
  private readonly folderTexts = new Map<string, string>();
  private readonly words = new Set<string>();
  /** By shape: how many more of its pages brought nothing new than brought something. */
  private readonly barren = new Map<string, number>();

  /** Takes the places where earlier crawls stopped. */
  constructor(earlier: string[]) {
    this.earlier = new Set(earlier);
  }

  /** A page of an earlier crawl, which this one may not fetch whole. */
  remember(url: string, textHash: string): void {
    if (url.endsWith('/')) this.folderTexts.set(url, textHash);
  }

  /** Whether a page repeats a folder above it, and links as far below itself again. */
  isEcho(url: string, textHash: string, links: string[]): boolean {
    if (!url.endsWith('/')) return false;
    for (let end = url.indexOf('/'); end < url.length - 1; end = url.indexOf('/', end + 1)) {
      const folder = url.slice(0, end + 1);
      if (this.folderTexts.get(folder) === textHash && links.includes(url + url.slice(end + 1))) {
        this.cut.add(new URL(folder).pathname);
        return true;
      }
    }
    this.folderTexts.set(url, textHash);
    return false;
  }

  /** Those of a page's new links that are worth following. `isUnchanged`: an earlier crawl stored it as it is. */
  prune(url: string, markdown: string, links: string[], isUnchanged: boolean): string[] {
    const shape = shapeOf(url);
    if (!shape) return links;
    const isFamiliar = (link: string): boolean => this.barren.has(shapeOf(link) ?? '');
    const isBarren = !this.addsWords(markdown) && links.every(isFamiliar);
    this.barren.set(shape, Math.max(0, (this.barren.get(shape) ?? 0) + (isBarren ? 1 : -1)));

    return links.filter((link) => {
      const target = shapeOf(link);
      if (!target) return true;
      // Else every full pass would take up a calendar where the last one left it.
      if (isUnchanged && this.earlier.has(target)) return false;
      if (!isBarren || (this.barren.get(target) ?? 0) <= PATIENCE) return true;
      this.cut.add(target);
      return false;
    });
  }

  /** Whether a page holds a word that no other of these has, numbers and dates aside. */
  private addsWords(markdown: string): boolean {
    const before = this.words.size;
    const prose = markdown.replace(/\]\([^\s)]*\)/g, '').replace(DATE_WORDS, '');
    for (const word of prose.toLowerCase().match(/\p{L}+/gu) ?? []) this.words.add(word);
    return this.words.size > before;
  }
}
