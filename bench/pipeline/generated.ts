import { html, type Route } from '../../test/support/site.ts';

const SITEMAP_SIZE = 25_000;
const SYLLABLES = 'an ber ca del en fi gor han il jo ker lo man ne or pra qui ro sen ti ul ver wi xa yo zen'.split(' ');
const COMMON = 'the of a to is and in that for it with as be on are when by this can if not or from each you'.split(
  ' ',
);

/** Numbers in [0, 1) from a linear congruential generator, whose neighbouring seeds are first scattered. */
function seeded(seed: number): () => number {
  let state = Math.imul(seed ^ (seed >>> 7) ^ 0x5bd1e995, 0x9e3779b1);
  return () => {
    state = Math.imul(state, 1664525) + 1013904223;
    return (state >>> 0) / 2 ** 32;
  };
}

const WORDS = [...COMMON, ...SYLLABLES];
for (let index = SYLLABLES.length; WORDS.length < 15_000; index++)
  WORDS.push([...index.toString(SYLLABLES.length)].map((digit) => SYLLABLES[Number.parseInt(digit, 36)]).join(''));

export const pathOf = (number: number) => `/part-${Math.floor(number / 500)}/page-${number}.html`;

/** The same text at any size of site: two to four sections, in words whose frequencies follow Zipf's law. */
export function generatedPage(number: number, size: number): string {
  const random = seeded(number);
  const between = (least: number, most: number) => least + Math.floor(random() * (most - least + 1));
  const some = (least: number, most: number, make: () => string, gap = '') =>
    Array.from({ length: between(least, most) }, make).join(gap);
  const word = () => WORDS[Math.floor(WORDS.length ** random()) - 1]!;
  const phrase = (least: number, most: number) =>
    some(least, most, word, ' ').replace(/./, (letter) => letter.toUpperCase());
  const paragraph = () => `<p>${some(2, 3, () => `${phrase(8, 18)}.`, ' ')}</p>`;
  const extras = [
    paragraph,
    () => `<ul>${some(2, 4, () => `<li>${phrase(3, 7)}</li>`)}</ul>`,
    () => `<pre><code>${some(2, 4, () => `${word()} = ${between(1, 999)}`, '\n')}</code></pre>`,
    () => `<table><tr><th>Name<th>Use${some(2, 3, () => `<tr><td>${word()}<td>${phrase(2, 5)}`)}</table>`,
    () => `<p>${phrase(4, 9)} <a href="${pathOf(between(0, size - 1))}">${phrase(2, 3)}</a>.</p>`,
  ];
  const section = () => `<h2>${phrase(2, 4)}</h2>${paragraph()}${extras[between(0, extras.length - 1)]!()}`;
  const next = `<p><a href="${pathOf((number + 1) % size)}">Next</a></p>`;
  return html(phrase(3, 6), some(2, 4, section, '\n') + next);
}

/** Answers for a site of this many pages and its sitemaps, making each when it is asked for. */
export function generatedSite(origin: string, size: number): Route {
  const list = (outer: string, inner: string, length: number, path: (index: number) => string) => {
    const entries = Array.from({ length }, (_, index) => `<${inner}><loc>${origin}${path(index)}</loc></${inner}>`);
    return `<${outer} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">${entries.join('\n')}</${outer}>`;
  };
  return (request, response) => {
    const [, kind, digits] = /\/(page|sitemap)-?(\d*)\.\w+$/.exec(request.url!) ?? [];
    const send = (type: string, body: string) => response.setHeader('content-type', type).end(body);
    const first = Number(digits) * SITEMAP_SIZE;
    if (kind === 'page') {
      response.setHeader('etag', '"generated"');
      if (request.headers['if-none-match']?.includes('"generated"')) response.writeHead(304).end();
      else send('text/html; charset=utf-8', generatedPage(Number(digits), size));
    } else if (!kind) response.writeHead(404).end();
    else if (digits)
      send(
        'application/xml',
        list('urlset', 'url', Math.min(SITEMAP_SIZE, size - first), (at) => pathOf(first + at)),
      );
    else
      send(
        'application/xml',
        list('sitemapindex', 'sitemap', Math.ceil(size / SITEMAP_SIZE), (at) => `/sitemap-${at}.xml`),
      );
  };
}
