import { unescape as percentDecode } from 'node:querystring';
import { LIMITS } from '../base/limits.ts';
import { dropTracking } from '../base/url.ts';
import { oneLine } from './text.ts';

const CACHE_BUSTER = /^(_|cb|cache_?bust(er)?|no_?cache|_dc)=/i;
/** On a page these can choose the content (`watch?v=`); on a file they only defeat a cache or sign the request. */
const FILE_STAMP =
  /^([vt]|ver|version|ts|time(stamp)?|rev|hash|build|dpl|itok|modificationDate|token|jwt|hmac|sig|signature|expires|policy|key-pair-id|x-(amz|goog)-[\w-]+)=|^[\da-f]+$/i;
const FILE = /\.(png|jpe?g|gif|svg|webp|avif|ico|css|m?js|woff2?|pdf|zip|t?gz|mp[34]|webm)$/i;
/** Anchors that a generator numbers afresh at each build. */
const GENERATED_ANCHOR = /^#((ftn\.)?id[mp-]?\d[\d.]*|(index|d\d+e)-?\d+|.*(:r\w+:|_r_\w+_).*)$/i;
const SCHEMES = new Set(['http:', 'https:', 'mailto:', 'tel:', 'ftp:']);

/** Resolves the addresses of one document, each once. */
export class Targets {
  private readonly resolved = new Map<string, string | undefined>();
  private readonly page: string;
  private readonly base: string;

  constructor(url: string, baseHref = '') {
    this.page = withoutFragment(clean(url, url, false) ?? url);
    const base = URL.parse(baseHref, url)?.href;
    this.base = base?.startsWith('http') && base.length <= LIMITS.urlLength ? base : url;
  }

  /** The absolute address, less what differs between visits, or nothing if a reader could not follow it. */
  absolute(href: string): string | undefined {
    if (!this.resolved.has(href)) this.resolved.set(href, clean(href, this.base, false));
    return this.resolved.get(href);
  }

  /** The addresses that a crawler can request, once each. */
  web(hrefs: string[]): string[] {
    return [...new Set(hrefs.flatMap((href) => this.absolute(href) ?? []))].filter((url) => url.startsWith('http'));
  }

  /** The target to write for a link. */
  link(href: string): string | undefined {
    const target = href === '#' ? undefined : this.absolute(href);
    const hash = target?.indexOf('#') ?? -1;
    if (!target || hash < 0 || !GENERATED_ANCHOR.test(target.slice(hash))) return target;
    return this.isSamePage(href) ? undefined : target.slice(0, hash);
  }

  image(src: string): string | undefined {
    return src.trim() ? clean(src, this.base, true) : undefined;
  }

  isSamePage(href: string): boolean {
    if (/#!?\//.test(href)) return false;
    return href.startsWith('#') || withoutFragment(this.absolute(href) ?? '') === this.page;
  }
}

function withoutFragment(url: string): string {
  return url.replace(/#.*/, '');
}

function clean(href: string, base: string, isImage: boolean): string | undefined {
  const url = URL.parse(href, base);
  if (!url || !SCHEMES.has(url.protocol) || url.href.length > LIMITS.urlLength) return undefined;
  dropTracking(url);
  if (url.search) {
    const isFile = isImage || FILE.test(url.pathname);
    const isStamp = (parameter: string): boolean =>
      CACHE_BUSTER.test(parameter) || (isFile && FILE_STAMP.test(parameter));
    const parameters = url.search.slice(1).split('&');
    url.search = parameters.filter((parameter) => !isStamp(parameter)).join('&');
  }
  if (url.username || url.password) url.username = url.password = '';
  return url.href;
}

/** A title for a document that has none: its file's name. */
export function nameOf(url: string): string {
  const { pathname, host } = new URL(url);
  return oneLine(percentDecode(pathname.split('/').findLast(Boolean) ?? host));
}
