import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { LIMITS } from '../../src/base/limits.ts';
import { extractFrom } from './support.ts';

const read = (name: string) => readFileSync(new URL(`pages/${name}`, import.meta.url), 'utf8');
const PAGES = readdirSync(new URL('pages', import.meta.url)).filter((name) => name.endsWith('.html'));

test.each(PAGES)('%s gives the Markdown beside it', async (name) => {
  expect((await extractFrom(read(name))).markdown).toBe(read(name.replace(/html$/, 'md')));
});

test.each([
  ['<title>Vents | Kiln 4.2 docs</title><h1>Vents</h1>', 'Vents'],
  ['<title>Vents — Kiln 4.2 documentation</title><p>Text', 'Vents'],
  ['<title>Kiln v4.2 Manual - Vents</title><p>Text', 'Vents'],
  ['<title>Vents</title><h1>Vents <span>@4.2.0</span></h1>', 'Vents'],
  ['<title>Kiln | Vents</title><header><h1>Kiln</h1></header><h1>Vents</h1>', 'Vents'],
  ['<title>Vents | Kiln v4.2 docs</title><h1>Kiln v4.2 docs</h1><h2>Vents</h2>', 'Vents'],
  ['<title>Release 4.2 | Kiln</title><h1>Release 4.2</h1>', 'Release 4.2'],
  ['<svg><title>Logo</title></svg><p>Text', 'page'],
])('the title of %s is %s', async (html, title) => expect((await extractFrom(html)).title).toBe(title));

test('a heading above <main> belongs to the content', async () => {
  const { markdown } = await extractFrom('<title>Vents</title><div><h1>Vents</h1><p>Lead</div><main>Text</main>');
  expect(markdown).toBe('# Vents\n\nLead\n\nText\n');
});

test.each([
  ['<h4>Last revised:</h4> <p>3 March 2026</p>', ''],
  ['<h4>Next firing:</h4> <p>3 March 2026</p>', '\n#### Next firing:\n\n3 March 2026\n'],
])('beside a page of links, a sidebar of %s goes only if it is a stamp', async (side, kept) => {
  const { markdown } = await extractFrom(`<title>Vents</title><div><div><h1>Vents</h1><p><a href=fans>Fans</a></div>
    <div class=sidebar><nav><a href=/>Home</a></nav>${side}</div></div>`);
  expect(markdown).toBe(`# Vents\n\n[Fans](https://kiln.example/docs/fans)\n${kept}`);
});

test('reads what the page says about itself', async () => {
  const page = await extractFrom(`<html lang=de-AT><base href="/v2/"><meta name=ROBOTS content=noindex>
    <meta property=article:modified_time content="2026-03-01T10:00:00+01:00">
    <link rel=alternate type=application/atom+xml href=feed.xml>
    <nav><a href="a?utm_source=x#b">a</a><a href="a#b">a</a><a href="#/route">r</a><a href="mailto:a@b.example">m</a></nav>
    <iframe src=frame></iframe>`);
  expect(page).toMatchObject({
    lang: 'de-AT',
    robots: ['noindex'],
    modifiedTime: '2026-03-01T09:00:00Z',
    feeds: ['https://kiln.example/v2/feed.xml'],
    links: ['a#b', '#/route', 'frame'].map((path) => `https://kiln.example/v2/${path}`),
  });
});

test.each([
  ["0; URL='new'", 'https://kiln.example/docs/new'],
  ['300', undefined],
  ['900;url=/logout', undefined],
])('a refresh of %s forwards to %s', async (content, target) => {
  expect((await extractFrom(`<meta http-equiv=Refresh content="${content}">Moved`)).forwardsTo).toBe(target);
});

describe('content rules', () => {
  const html = '<main><h1>A</h1><p class=promo>Sale<p>Build <b>12</b> is out</main><nav id=more>B</nav>';

  test('select overrides the choice, furniture or not', async () => {
    expect((await extractFrom(html, { select: 'h1, #more' })).markdown).toBe('# A\n\nB\n');
  });

  test('remove and ignore take out, and say so', async () => {
    const { markdown, dropped } = await extractFrom(html, { remove: ['.promo'], ignore: ['Build \\d+'] });
    expect(markdown).toBe('# A\n\nis out\n');
    expect(dropped).toEqual([
      { what: 'p.promo "Sale"', why: 'content.remove' },
      { what: 'nav#more "B"', why: 'outside the main landmark' },
      { what: '"Build 12"', why: 'content.ignore' },
    ]);
  });

  test('a selector that is none is a config error', async () => {
    await expect(extractFrom(html, { remove: ['p['] })).rejects.toMatchObject({ code: 'config' });
  });
});

describe('an empty shell', () => {
  const script = '<script src=app.js></script>';

  test.each([
    [`<div id=root></div>${script}`, true],
    [`<nav><a href=/>Home</a></nav><main></main><footer>© 2026 Kiln</footer>${script}`, true],
    [`<h1>Prices</h1><p>Loading…</p>${script}`, true],
    [`<p>You need to enable JavaScript to run this app.</p>${script}`, true],
    ['<h1>Prices</h1><div id=plans></div><script>fetch("/p").then(show("#plans"))</script>', true],
    ['<main><h1>Prices</h1><!--$?--><template id="B:0"></template><div></div><!--/$--></main>', true],
    [`<div id=root><h1>Prices</h1><p>$9</p></div><div id=portal></div>${script}`, false],
    [`<h1>Loading</h1><p>Start at the back.</p>${script}`, false],
    [`<h1>Soon</h1>${script}`, false],
    ['<h1>Moved</h1><p>See Vents.<div id=notes></div><script>byId("notes").innerHTML = ""</script>', false],
    [`<frameset><frame src=a></frameset>${script}`, false],
  ])('%s: %s', async (html, shell) => expect((await extractFrom(html)).signals.shell).toBe(shell));
});

describe('nesting', () => {
  test.each(['<div>', '<span>', '<ul><li>', '<table><tr><td>', '<blockquote>'])(
    'of %s is refused past the limit',
    async (tag) => {
      await expect(extractFrom(tag.repeat(200_000))).rejects.toMatchObject({ code: 'limit' });
    },
  );

  test.each(['<div>', '<blockquote>', '<span>'])('of %s is read below the limit', async (tag) => {
    expect((await extractFrom(`${tag.repeat(LIMITS.nestingDepth - 5)}deep`)).markdown).toContain('deep');
  });

  test.each([
    ['', '<p><font size=2>word'],
    ['', '<font><b>word<br>'],
    ['', '<a name=x>word '],
    ['<ul>', '<li><p><span>word'],
    ['<dl>', '<dt><b>a<dd><p>word'],
    ['<table>', '<tr><td><div>a<td><font>word'],
  ])('does not count the unclosed tags of %s%s', async (opening, item) => {
    const { markdown } = await extractFrom(opening + item.repeat(3000));
    expect(markdown.match(/word/g)).toHaveLength(3000);
  });

  test('of streamed parts counts too', async () => {
    const parts = Array.from(
      { length: 5000 },
      (_, n) => `<div hidden id="S:${n}">a<template id="P:${n + 1}"></template></div>`,
    );
    await expect(extractFrom(`<template id="P:0"></template>${parts.join('')}`)).rejects.toMatchObject({
      code: 'limit',
    });
  });

  test('merged cells cannot blow a table up', async () => {
    const { markdown } = await extractFrom(`<table>${'<tr><th colspan=99999 rowspan=0>a<td>b'.repeat(2000)}`);
    expect(markdown.length).toBeLessThan(20_000);
  });
});
