import { load } from 'cheerio/slim';
import { decodeBuffer } from 'encoding-sniffer';
import TurndownService from 'turndown';
import type { ContentRules } from '../config/types.ts';
import type { Extraction, Resource } from './extraction.ts';
import { formatOf } from './formats.ts';

export async function extract(
  resource: Resource,
  rules: ContentRules,
  _options: { explain?: boolean } = {},
): Promise<Extraction> {
  const text = decodeBuffer(Buffer.from(resource.body), { defaultEncoding: 'utf-8' });
  const blank = {
    title: '',
    links: [],
    feeds: [],
    robots: [],
    dropped: [],
    signals: { shell: false, selectMissed: false },
  };
  if (formatOf(resource.contentType, resource.url) !== 'html') return { ...blank, markdown: text };
  const $ = load(text);
  const base = URL.parse($('base').attr('href') ?? '', resource.url)?.href;
  const values = (selector: string, name: string): string[] =>
    $(selector)
      .toArray()
      .map((element) => $(element).attr(name) ?? '');
  const absolute = (links: string[]): string[] => [
    ...new Set(links.flatMap((link) => URL.parse(link, base)?.href ?? [])),
  ];
  const links = absolute([...values('a[href]', 'href'), ...values('frame[src],iframe[src]', 'src')]);
  const feeds = absolute(values('link[rel=sitemap],link[type*=rss],link[type*=atom]', 'href'));
  const robots = values('meta[name=robots],meta[name=freshcorpus]', 'content');
  const [forwardsTo] = absolute(
    values('meta[http-equiv=refresh]', 'content').flatMap((value) => /url=(.*)/i.exec(value)?.[1] ?? []),
  );
  const title = $('h1').first().text() || $('title').text();
  const scripted = $('script').length > 0;
  $(['head,script,style,nav,footer,noscript', ...rules.remove].join(',')).remove();
  const main = $(rules.select ?? 'main');
  const markdown = new TurndownService({ headingStyle: 'atx', codeBlockStyle: 'fenced' }).turndown(
    main.html() ?? $.html(),
  );
  const signals = { shell: scripted && !markdown, selectMissed: rules.select !== undefined && main.length === 0 };
  return {
    ...blank,
    title,
    lang: $('html').attr('lang'),
    markdown: markdown && `${markdown}\n`,
    links,
    feeds,
    robots,
    forwardsTo,
    signals,
  };
}
