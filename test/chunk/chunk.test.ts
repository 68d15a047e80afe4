import { describe, expect, it } from 'vitest';
import { chunkPage } from '../../src/chunk/chunk.ts';
import { countTokens } from '../../src/chunk/tokens.ts';

const chunk = (markdown: string, title = 'Guide') => chunkPage({ title, markdown });
const embedded = (markdown: string, title?: string) => chunk(markdown, title).map(({ embedText }) => embedText);
const lines = (count: number, line: (index: number) => string) =>
  Array.from({ length: count }, (_, index) => line(index)).join('\n');
const filler = (sentences: number) =>
  lines(sentences, (index) => `Valve ${index} opens when the tank is nearly full.`).replaceAll('\n', ' ');

describe('sections', () => {
  it('splits at headings, and tells sections of one name apart', () => {
    const body = filler(5);
    const pieces = chunk(`# Guide\n\n${body}\n\n## Example\n\n${body}\n\n## Example\n\n${body}\n`);
    expect(pieces.map(({ section, ordinal, headings }) => [section, ordinal, headings])).toEqual([
      ['Guide#1', 0, ['Guide']],
      ['Example#1', 0, ['Guide', 'Example']],
      ['Example#2', 0, ['Guide', 'Example']],
    ]);
    expect(pieces[2]).toMatchObject({ text: `## Example\n\n${body}`, embedText: `Example > Guide\n${body}` });
  });

  it('joins a bare heading to its first subsection', () => {
    const text = '# Guide\n\n## Install\n\nRun it.';
    expect(chunk(text)).toMatchObject([
      { text, headings: ['Guide', 'Install'], embedText: 'Install > Guide\nRun it.' },
    ]);
  });

  it('joins tiny sections, under the headings that they share', () => {
    expect(chunk('# Plans\n\n## 1. Free\n\n$0\n\n## 2. Pro\n\n$19', 'Plans')).toMatchObject([
      { headings: ['Plans'], embedText: 'Plans\nFree $0 Pro $19' },
    ]);
  });

  it('lets a section of a few sentences stand alone, under its own heading', () => {
    const pieces = chunk(`## Seals\n\n${filler(3)}\n\n## Hoses\n\n${filler(3)}`);
    expect(pieces.map(({ headings }) => headings)).toEqual([['Seals'], ['Hoses']]);
  });

  it('leaves no short definition alone between long ones', () => {
    const pieces = chunk(`${filler(7)}\n\n${filler(7)}\n\n**\`dry\`**\n\n${filler(2)}\n\n**\`wet\`**\n\n${filler(7)}`);
    expect(pieces).toHaveLength(3);
    expect(Math.min(...pieces.map(({ tokens }) => tokens))).toBeGreaterThan(50);
  });

  it("starts no section at a box's label", () => {
    const pieces = chunk(`## Pumps\n\n${filler(15)}\n\n### Warning\n\n${filler(15)}`);
    expect(pieces.map(({ headings }) => headings)).toEqual([['Pumps'], ['Pumps']]);
    expect(pieces[1]!.text).toMatch(/^### Warning/);
  });

  it('reads CRLF and setext headings, and no heading inside code or HTML', () => {
    const pieces = chunk('Setup\r\n---\r\n\r\n```sh\r\n# a comment\r\n```\r\n\r\n<pre>\r\n# another\r\n</pre>\r\n');
    expect(pieces.map(({ headings }) => headings)).toEqual([['Setup']]);
    expect(pieces[0]!.embedText).toBe('Setup > Guide\n# a comment # another');
  });

  it('gives no chunk for a blank page', () => {
    expect(chunk(' \n\n')).toEqual([]);
  });
});

describe('the embedded text', () => {
  it('has no markup, but keeps what is inside code', () => {
    expect(
      embedded('- See [the **docs**](https://a.test/x_(y) "Title") and ![a map](m.png) for `a * [b](c)`, 2 \\* 3.'),
    ).toEqual(['Guide\nSee the docs and a map for a * [b](c), 2 * 3.']);
  });

  it.each([
    [
      'numbers',
      '# 4.1. Pumps\n\n## 4.1.2. Seals\n\nSee [4.3. Hoses](h).',
      '# 5.2. Pumps\n\n## 5.2.1. Seals\n\nSee [5.4. Hoses](h).',
    ],
    ['a chapter number', '# Chapter 4. Pumps\n\nSee [Section 2.1](s).', '# Chapter 5. Pumps\n\nSee [Section 2.2](s).'],
    ['a version stamp', '# pump @1.2.3\n\nText.', '# pump @1.3.0\n\nText.'],
    ["the manual's version", '# Pump 1.2 Documentation\n\nText.', '# Pump 1.3 Documentation\n\nText.'],
    ['link targets', 'See [this](https://a.test/v1).', 'See [this](https://a.test/v2).'],
  ])('and the ids outlast a change of %s', (_, before, after) => {
    const lasting = (markdown: string) =>
      chunk(markdown).map(({ section, ordinal, embedText }) => [section, ordinal, embedText]);
    expect(lasting(after)).toEqual(lasting(before));
  });

  it("drops the site's version from the title", () => {
    expect(embedded('Text.', 'Seals | Pump 2.4')).toEqual(['Seals | Pump\nText.']);
  });

  it.each([
    ['Release 2.4', '2.4'],
    ['2.4.1 (2031-05-06)', '2.4.1'],
    ['Using TLS 1.3', '1.3'],
    ['v2.4.0', 'v2.4.0'],
    ['2.4.0 Beta', '2.4.0'],
  ])('keeps the version in "%s", and leads with it', (heading, version) => {
    expect(embedded(`## ${heading}\n\nText.`)).toEqual([`${version} > ${heading} > Guide\nText.`]);
  });

  it('names the defined term in each chunk of its definition', () => {
    const texts = embedded(
      `**\`max_flow\` (integer)**\n\n${filler(20)}\n\n${filler(20)}\n\n**\`min_flow\`**\n\n${filler(15)}`,
    );
    expect(texts).toHaveLength(3);
    expect(texts.map((text) => text.match(/m\w+_flow/g))).toEqual([['max_flow'], ['max_flow'], ['min_flow']]);
    expect(texts[1]).toMatch(/^max_flow > Guide\n/);
  });

  it('is what `tokens` counts, special tokens being only text', () => {
    const [piece] = chunk('It ends with <|endoftext|>.');
    expect(piece!.tokens).toBe(countTokens(piece!.embedText));
    expect(countTokens('<|endoftext|>')).toBeGreaterThan(1);
  });
});

describe('long blocks', () => {
  it("keeps rows whole and repeats the table's header", () => {
    const header = '| Plan | Price |\n| --- | --- |\n';
    const pieces = chunk(header + lines(200, (index) => `| plan ${index} | $${index} |`));
    expect(pieces.length).toBeGreaterThan(3);
    for (const { text, embedText } of pieces) {
      expect(text.startsWith(header)).toBe(true);
      expect(text.slice(header.length)).toMatch(/^(\| plan (\d+) \| \$\2 \|\n?)+$/);
      expect(embedText).toMatch(/^Guide\nPlan Price plan/);
    }
  });

  it('cuts code between lines, and fences each part', () => {
    const pieces = chunk(`\`\`\`js\n${lines(200, (index) => `  open(${index});`)}\n\`\`\``);
    expect(pieces.length).toBeGreaterThan(3);
    for (const { text } of pieces) expect(text).toMatch(/^```js\n( {2}open\(\d+\);\n)+```$/);
  });

  it('cuts prose between sentences, in Chinese too', () => {
    for (const { text } of chunk(filler(100))) expect(text).toMatch(/^Valve.*full\.$/);
    for (const { text } of chunk('水箱快满的时候阀门会打开。'.repeat(100))) expect(text).toMatch(/^水.*。$/);
  });

  it('keeps a lead-in with what it leads to', () => {
    const pieces = chunk(lines(30, (index) => `${filler(5)}\n\nStep ${index} is:\n\n\`\`\`\nrun ${index}\n\`\`\`\n`));
    expect(pieces.filter(({ text }) => text.endsWith(':'))).toEqual([]);
  });

  it.each([
    ['one word', 'ab'.repeat(2_500_000)],
    ['brackets', '[a](('.repeat(40_000)],
    ['backticks and stars', '`*'.repeat(100_000)],
    ['quotes', `${'>'.repeat(200_000)}a`],
    ['a heading', `# ${'ab '.repeat(60_000)}`],
    ['blank lines', `a${' \n'.repeat(100_000)}b`],
    ['emoji', '🌊'.repeat(50_000)],
  ])('bounds the chunks of a page that is all %s, and loses nothing', (_, markdown) => {
    const pieces = chunk(markdown);
    const visible = (text: string) => text.replace(/\s/g, '');
    expect(visible(pieces.map(({ text }) => text).join('')) === visible(markdown)).toBe(true);
    expect(pieces.filter(({ tokens, text }) => tokens > 512 || text.length > 10_000 || /\p{Cs}/u.test(text))).toEqual(
      [],
    );
  });
});
