import { load } from 'cheerio';
import * as fc from 'fast-check';
import MarkdownIt from 'markdown-it';
import { expect, test } from 'vitest';
import { extractFrom, markdownOf } from './support.ts';

const RUNS = { seed: 7, numRuns: Number(process.env.PROPERTY_RUNS ?? 300) };
const renderer = new MarkdownIt({ html: true });

const word = fc.constantFrom(
  'clay',
  'glaze',
  'fire',
  'shelf',
  'cone',
  'cookie',
  'menu',
  'header',
  'days',
  '19',
  '2026',
);
const words = (minLength: number, maxLength: number) =>
  fc.array(word, { minLength, maxLength }).map((list) => list.join(' '));
const links = fc
  .array(words(1, 2), { minLength: 3, maxLength: 9 })
  .map((labels) => labels.map((label, index) => `<li><a href="/${index}">${label}</a>`).join(''));
const furniture = fc.record({
  menu: links,
  side: links,
  tagline: words(1, 4),
  year: fc.integer({ min: 1995, max: 2040 }),
});
type Furniture = typeof furniture extends fc.Arbitrary<infer Value> ? Value : never;

const layout = fc.constantFrom<(content: string, around: Furniture) => string>(
  (content, { menu, side, tagline, year }) =>
    `<header>${tagline}<nav>${menu}</nav></header><main>${content}</main><aside>${side}</aside><footer>${year}</footer>`,
  (content, { menu, side, tagline, year }) =>
    `<div id=header>${tagline}<ul>${menu}</ul></div><div id=content>${content}</div><ul class=sidebar>${side}</ul><div id=footer>${year}</div>`,
  (content, { menu, side, tagline, year }) =>
    `<div>${tagline}</div><ul>${menu}</ul><div>${content}</div><ul>${side}</ul><p>© ${year} ${tagline}`,
  (content, { menu, tagline, year }) =>
    `<table><tr><td><ul>${menu}</ul><td>${content}</table>Copyright ${year} ${tagline}`,
);

const block = fc
  .tuple(
    fc.constantFrom(
      '<p>@</p>',
      '<h2>@</h2>',
      '<ul><li>@</ul>',
      '<pre>@</pre>',
      '<p><a href="/a">@</a></p>',
      '<aside>@</aside>',
      '<div class=header>@</div>',
      '<dl><dt>@<dd>clay</dl>',
      '<details><summary>clay</summary>@</details>',
      '<table><tr><th>clay<th>fire<tr><td>cone<td>@</table>',
    ),
    words(1, 20),
  )
  .map(([markup, text]) => markup.replace('@', text));
const content = fc
  .tuple(words(14, 30), fc.array(block, { maxLength: 8 }))
  .map(([lead, blocks]) => `<h1>Firing</h1><p>${lead}</p>${blocks.join('')}`);
const markdownOfPage = async (body: string) => (await extractFrom(`<title>Firing | Kiln</title>${body}`)).markdown;

test('changing the furniture never changes the Markdown', () =>
  fc.assert(
    fc.property(layout, content, furniture, furniture, async (page, text, before, after) => {
      expect(await markdownOfPage(page(text, after))).toBe(await markdownOfPage(page(text, before)));
    }),
    RUNS,
  ));

test('changing a word or number of the content always does', () =>
  fc.assert(
    fc.property(layout, content, furniture, fc.nat(), async (page, text, around, pick) => {
      const places = [...text.matchAll(/\w+(?![^<]*>)/g)];
      const { index } = places[pick % places.length]!;
      const edited = `${text.slice(0, index)}7${text.slice(index + 1)}`;
      expect(await markdownOfPage(page(edited, around))).not.toBe(await markdownOfPage(page(text, around)));
    }),
    RUNS,
  ));

test('text reads the same once the Markdown is rendered, whatever it looks like', () => {
  const piece = fc.constantFrom(...'*_`~[]()<>!#-+=|\\&.:é a1', 'amp;', '<b>', '1. ', '](x)', '  ');
  const text = fc
    .array(piece, { minLength: 1, maxLength: 5 })
    .map((pieces) => pieces.join('').replaceAll('&', '&amp;').replaceAll('<', '&lt;'));
  const { inline } = fc.letrec<{ inline: string }>((tie) => ({
    inline: fc
      .array(
        fc.oneof(
          { maxDepth: 3 },
          text,
          fc
            .tuple(fc.constantFrom('b', 'i', 's', 'code', 'a'), tie('inline'))
            .map(([tag, inner]) => `<${tag} href="/a">${inner}</${tag}>`),
        ),
        { minLength: 1, maxLength: 3 },
      )
      .map((parts) => parts.join('')),
  }));
  const place = fc.constantFrom(
    '<p>@</p>',
    '<h2>@</h2>',
    '<ul><li>@</ul>',
    '<table><tr><th>a<th>b<tr><td>@<td>c</table>',
  );
  const read = (html: string) => load(html).text().replace(/\s/g, '');
  return fc.assert(
    fc.property(place, inline, async (markup, inner) => {
      const html = markup.replace('@', () => inner);
      expect(read(renderer.render(await markdownOf(html)))).toBe(read(html));
    }),
    RUNS,
  );
});

test('no markup makes it fail', () => {
  const tags =
    'p div a b table tr td th ul li dl dt pre code h1 main nav footer svg math template form select title'.split(' ');
  const attributes = [
    '',
    ' hidden',
    ' role=tablist',
    ' role=tab aria-controls=x',
    ' id=x',
    ' id=S:0 hidden',
    ' id=B:0',
    ' class=linenos',
    ' href=#x',
    ' colspan=3',
    '/',
  ];
  const token = fc.oneof(
    word,
    fc.constantFrom(...tags).map((tag) => `</${tag}>`),
    fc.tuple(fc.constantFrom(...tags), fc.constantFrom(...attributes)).map(([tag, rest]) => `<${tag}${rest}>`),
  );
  return fc.assert(
    fc.property(fc.array(token, { maxLength: 60, size: 'max' }), async (tokens) => {
      expect((await extractFrom(tokens.join(''))).markdown).toMatch(/^$|\S\n$/);
    }),
    RUNS,
  );
});
