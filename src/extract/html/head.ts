import type { Element } from 'domhandler';
import type { Extraction } from '../extraction.ts';
import { Targets } from '../targets.ts';
import { isoTime } from '../text.ts';
import { ancestorsOf, rawText, textOf } from './dom.ts';

/** What a page says about itself and where it leads, read before anything is taken out of it. */
export interface Head extends Pick<Extraction, 'lang' | 'modifiedTime' | 'links' | 'feeds' | 'forwardsTo' | 'robots'> {
  title: string;
  siteName?: string;
  targets: Targets;
  /** The address or source of each script that runs. */
  scripts: string[];
}

const MODIFIED = ['article:modified_time', 'og:updated_time', 'datemodified', 'dcterms.modified', 'last-modified'];
const FEED = /^application\/(rss|atom)\+xml/i;
/** A longer wait means a page that is meant to be read, such as one that signs an idle reader out. */
const LONGEST_FORWARD_SECONDS = 10;

export function readHead(elements: Element[], url: string): Head {
  const named = (pattern: RegExp): Element[] => relevant.filter(({ name }) => pattern.test(name));
  const relevant = elements.filter(({ name }) => /^(a|area|i?frame|base|link|meta|script|title|time)$/.test(name));
  const targets = new Targets(url, named(/^base$/).find(({ attribs }) => attribs.href)?.attribs.href);
  const metas = named(/^(meta|time)$/).map(({ attribs }) => ({
    name: (attribs.name ?? attribs.property ?? attribs.itemprop ?? attribs['http-equiv'] ?? '').toLowerCase(),
    content: attribs.content ?? attribs.datetime ?? '',
  }));
  const meta = (...names: string[]): string[] =>
    metas.filter(({ name }) => names.includes(name)).map(({ content }) => content);
  const scripts = named(/^script$/);
  const linkedData = scripts.filter(({ attribs }) => attribs.type === 'application/ld+json').map(rawText);
  const title = named(/^title$/).find((element) => !ancestorsOf(element).some(({ name }) => name === 'svg'));
  const root = elements[0]?.attribs ?? {};
  const lang = (root.lang ?? root['xml:lang'] ?? meta('content-language')[0])?.trim().replaceAll('_', '-');
  const feeds = named(/^link$/).filter(
    ({ attribs }) => /sitemap/i.test(attribs.rel ?? '') || FEED.test(attribs.type ?? ''),
  );
  return {
    title: title ? textOf(title) : (meta('og:title')[0] ?? ''),
    siteName: meta('og:site_name', 'application-name')[0],
    lang: lang && /^[a-z]{2,3}(-[a-z\d]{1,8})*$/i.test(lang) ? lang : undefined,
    modifiedTime: isoTime(meta(...MODIFIED)[0] ?? /"dateModified"\s*:\s*"([^"]+)"/.exec(linkedData.join())?.[1]),
    links: targets.web(named(/^(a|area|i?frame)$/).flatMap(({ attribs }) => attribs.href ?? attribs.src ?? [])),
    feeds: targets.web(feeds.flatMap(({ attribs }) => attribs.href ?? [])),
    forwardsTo: forwardOf(named(/^meta$/), targets),
    robots: meta('robots', 'freshcorpus'),
    targets,
    scripts: scripts
      .filter(({ attribs }) => /^$|script|module/i.test(attribs.type ?? ''))
      .map((script) => script.attribs.src ?? rawText(script)),
  };
}

function forwardOf(metas: Element[], targets: Targets): string | undefined {
  const refresh = metas.find(({ attribs }) => attribs['http-equiv']?.toLowerCase() === 'refresh');
  const [, seconds, href] =
    /^\s*([\d.]+)\s*[;,]\s*(?:url\s*=\s*)?['"]?([^'"]+)/i.exec(refresh?.attribs.content ?? '') ?? [];
  if (!href || Number(seconds) > LONGEST_FORWARD_SECONDS || targets.isSamePage(href)) return undefined;
  return targets.web([href])[0];
}
