import { gzipSync } from 'node:zlib';
import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { parseListing } from '../../src/web/listing-formats.ts';
import { type ListingOptions, readListings } from '../../src/web/listings.ts';
import { html, type Route } from '../support/site.ts';
import { after, paths, redirect, visit } from './support.ts';

const BASE = 'https://example.com';
const MAY = Date.UTC(2024, 4, 1);
const entry = (loc: string, lastmod = '') => `<url><loc>${loc}</loc><lastmod>${lastmod}</lastmod></url>`;
const urlset = (...entries: string[]) => `<?xml version="1.0"?>\n<urlset>${entries.join('\n')}</urlset>`;
const sitemap = (...locs: string[]) => urlset(...locs.map((loc) => entry(loc)));
const index = (...locs: string[]) =>
  `<sitemapindex>${locs.map((loc) => `<sitemap><loc>${loc}</loc></sitemap>`).join('')}</sitemapindex>`;
const parse = (text: string) => parseListing(text, `${BASE}/docs/list`);

async function read(pages: Record<string, Route>, named: string[], guesses: string[] = [], more = {}) {
  const { site, client } = await visit(pages);
  const absolute = (path: string) => site.url + path;
  const options: ListingOptions = {
    urls: named.map(absolute),
    guesses: guesses.map(absolute),
    mayFetch: (url) => !url.includes('forbidden'),
    wants: (url) => !url.includes('unwanted'),
    maxEntries: 1000,
    ...more,
  };
  const result = await readListings(client, options);
  const relative = (url: string) => url.replace(site.url, '');
  return {
    site,
    times: [...result.entries.values()],
    pages: [...result.entries.keys()].map(relative),
    read: result.read.map(relative),
    problems: result.problems.map(({ url, reason }) => `${relative(url)}: ${reason}`),
  };
}

describe('a listing', () => {
  it.each([
    ['entities', urlset(entry(`\n ${BASE}/a?x=1&amp;y=2 `, '2024-05-01')), '/a?x=1&y=2', MAY],
    ['a bare ampersand', sitemap(`${BASE}/a?x=1&copy=2`), '/a?x=1&copy=2', undefined],
    ['CDATA', urlset(entry(`<![CDATA[${BASE}/a?x&y]]>`, '2024-05-01T02:00+02:00')), '/a?x&y', MAY],
    ['a time with no zone', urlset(entry('/a', '2024-05-01 00:00:00')), '/a', MAY],
    ['a date that is none', urlset(entry('/a', 'version 2')), '/a', undefined],
    ['a prefix', '<s:urlset><s:url><s:loc>/a</s:loc></s:url></s:urlset>', '/a', undefined],
    ['images', urlset('<url><image:image><loc>/i.png</loc></image:image><loc>/a</loc></url>'), '/a', undefined],
    ['comments', urlset(`<!-- ${entry('/old')} -->`, entry('/<!-- x -->a')), '/a', undefined],
    [
      'RSS',
      `<rss><channel><link>/</link><item><guid>7</guid></item>
       <item><link>/a</link><pubDate>Wed, 01 May 2024 00:00:00 GMT</pubDate></item></channel></rss>`,
      '/a',
      MAY,
    ],
    ['RSS with a permalink', `<rss><channel><item><guid>${BASE}/a</guid></item></channel></rss>`, '/a', undefined],
    ['RSS 1.0', '<rdf:RDF><item><link>/a</link><dc:date>2024-05-01</dc:date></item></rdf:RDF>', '/a', MAY],
    [
      'Atom',
      `<feed xml:base="/blog/"><link href="/"/><entry><link rel="edit" href="edit"/><link href="a"/>
       <updated>2024-05-01T00:00:00Z</updated><published>2020-01-01</published></entry></feed>`,
      '/blog/a',
      MAY,
    ],
    ['plain text', `\r\n${BASE}/a\r\n`, '/a', undefined],
    ['llms.txt', '# Acme\n\n## Docs\n- [A](a_(b).md "Title"): see [above](#top)', '/docs/a_(b).md', undefined],
    ['llms.txt with a bare address', `# Acme\n- ${BASE}/a\n`, '/a', undefined],
    ['llms.txt that ends in a link', '# Acme\n- [All](llms-full.txt)\n- [A](/a)', '/a', undefined],
  ])('is read with %s', (_name, text, path, modified) => {
    expect(parse(text)).toEqual({ pages: [{ url: BASE + path, modified }], listings: [] });
  });

  it('may be empty, which a page or an apology is not', () => {
    for (const text of ['<urlset/>', '<urlset a="b" />\n', urlset(), '# Acme']) {
      expect(parse(text)).toEqual({ pages: [], listings: [] });
    }
    for (const text of ['', 'Not found', '{"error":404}', html('Home', '')]) expect(parse(text)).toBeUndefined();
  });

  it.each([
    ['an entry with no address', urlset(entry('/a'), entry('')), /1 of its entries/],
    ['an unclosed entry', urlset('<url><loc>/a</loc>', entry('/b')), /entries cannot be read/],
    ['two addresses in an entry', urlset('<url><loc>/a</loc><loc>/b</loc></url>'), /entries cannot be read/],
    ['markup in an address', urlset(entry('/a'), entry('/b<i/>c')), /entries cannot be read/],
    ['an entity of its own', `<!DOCTYPE urlset [<!ENTITY e "b">]>${sitemap('/a', '/&e;')}`, /entries cannot be read/],
    ['a line that is no address', `${BASE}/a\nexample.com/b`, /1 of its entries/],
    ['endless entries', `${BASE}/a${'\n-'.repeat(200_000)}`, /limit of 200000/],
    ['deep nesting', urlset(entry('/a'), '<a>'.repeat(100_000)), /limit of 512/],
  ])('with %s says so, and gives the rest', (_name, text, problem) => {
    expect(parse(text)).toMatchObject({ pages: [{ url: `${BASE}/a` }], problem: expect.stringMatching(problem) });
  });

  it('that is cut anywhere never passes for whole, and invents no address', () => {
    const whole = urlset(entry('/alpha'), '<url><loc><![CDATA[/beta]]></loc><link/></url>', entry('/gamma'));
    const all = parse(whole)!.pages;
    for (let length = 0; length < whole.length - 1; length++) {
      const listing = parse(whole.slice(0, length));
      if (!listing) continue;
      expect(listing.problem, whole.slice(0, length)).toBeTruthy();
      expect(listing.pages).toEqual(all.slice(0, listing.pages.length));
    }
  });

  it('gives back any addresses that were written into it', async () => {
    const address = fc.webPath().map((path) => `${BASE}/x${path}?a=1&b=2`);
    const property = fc.property(fc.array(address, { minLength: 1 }), (urls) => {
      const fromXml = parse(sitemap(...urls.map((url) => url.replaceAll('&', '&amp;'))))!;
      expect(fromXml.pages).toHaveLength(urls.length);
      expect(fromXml).toEqual(parse(urls.join('\n')));
    });
    await fc.assert(property, { seed: 1 });
  });
});

describe('reading listings', () => {
  it('follows indexes once, in their own order, whatever the parts are called', async () => {
    const result = await read(
      {
        '/index.xml': index('/slow.xml', '/packed.xml', '/plain.xml.gz', '/index.xml', '/lost.xml', '/forbidden.xml'),
        '/slow.xml': after(100, urlset(entry('/a', '2024-05-01'), entry('/unwanted'))),
        '/packed.xml': { body: gzipSync(`\uFEFF${urlset(entry('/b'), entry('/a', '2020-01-01'))}`) },
        '/plain.xml.gz': sitemap('/c?utm_source=map', '/a'),
      },
      ['/index.xml'],
      ['/index.xml'],
    );
    expect(result).toMatchObject({
      pages: ['/a', '/b', '/c'],
      times: [MAY, undefined, undefined],
      read: ['/index.xml'],
      problems: ['/lost.xml: it answered HTTP 404', '/forbidden.xml: it is outside what this source may fetch'],
    });
    expect(paths(result.site)).toHaveLength(5);
  });

  it('minds an absent listing only if it was named', async () => {
    const pages = { '/page': html('Home', ''), '/away': redirect('/forbidden'), '/down': { status: 501 } };
    const all = ['/missing', '/forbidden', ...Object.keys(pages)];
    expect(await read(pages, [], all)).toMatchObject({ read: [], problems: [] });
    expect((await read(pages, all)).problems).toHaveLength(all.length);
    expect((await read({ '/down': { status: 502 } }, [], ['/down'])).problems).toEqual(['/down: it answered HTTP 502']);
  });

  it('follows an llms.txt to those of its sections', async () => {
    const pages = { '/llms.txt': '# Acme\n- [API](/api/llms.txt)\n', '/api/llms.txt': '# API\n- [Keys](keys.md)\n' };
    expect(await read(pages, [], ['/llms.txt'])).toMatchObject({ pages: ['/api/keys.md'], problems: [] });
  });

  it('stops at each limit, and says which', async () => {
    const parts = Array.from({ length: 2100 }, (_, part) => `/forbidden/${part}`);
    const pages = {
      '/bomb': { body: gzipSync(Buffer.alloc(51 * 2 ** 20), { level: 1 }) },
      '/index': index(...parts),
      '/map': sitemap('/a', '/b', '/c'),
    };
    expect(await read(pages, ['/bomb', '/map'], [], { maxEntries: 2 })).toMatchObject({
      pages: ['/a', '/b'],
      problems: ['/bomb: it is larger than the limit of 50 MiB', '/map: it lists more than the limit of 2 pages'],
    });
    expect((await read(pages, ['/index'])).problems).toContain(
      '/forbidden/1999: it is past the limit of 2000 sitemaps',
    );
  });
});
