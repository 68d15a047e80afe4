import { describe, expect, test } from 'vitest';
import { formatOf } from '../../src/extract/formats.ts';
import { extractFrom } from './support.ts';

test.each([
  ['Text/HTML; charset=utf-8', '/a.md', 'html'],
  ['text/plain', '/a.md', 'markdown'],
  ['text/plain', '/llms.txt', 'markdown'],
  ['text/plain', '/a', 'text'],
  ['application/octet-stream', '/a.pdf', 'pdf'],
  ['application/octet-stream', '/a.bin', undefined],
  ['', '/a/', 'html'],
  ['image/png', '/a.html', undefined],
])('%s at %s is %s', (type, path, format) => expect(formatOf(type, `https://kiln.example${path}`)).toBe(format));

describe('bytes', () => {
  test.each([
    ['text/html; charset=windows-1252', '<p>\x80 caf\xe9', '€ café\n'],
    ['text/html', '<meta charset=Shift_JIS><p>\x93\xfa\x96\x7b', '日本\n'],
    ['text/html', '<p>caf\xc3\xa9', 'café\n'],
    ['text/plain', '<meta charset=koi8-r> caf\xc3\xa9', '\\<meta charset=koi8-r> café\n'],
  ])('%s: %j', async (contentType, bytes, markdown) => {
    expect((await extractFrom(Buffer.from(bytes, 'latin1'), { contentType })).markdown).toBe(markdown);
  });

  test('that are not text are refused', async () => {
    await expect(extractFrom(Uint8Array.from({ length: 999 }, (_, index) => index))).rejects.toMatchObject({
      code: 'site',
    });
  });
});

describe('Markdown', () => {
  const contentType = 'text/markdown';

  test('is normalized, with absolute links', async () => {
    const source =
      '---\ntitle: Vents\nlang: en\n---\nAir\n===\n\n* one\n  line, [a][r] ![i](i.png?v=1)\n\n|a|b|\n|--|--|\n|long|2|\n\n<!-- x -->\n\n[r]: ../a\n';
    expect(await extractFrom(source, { contentType })).toMatchObject({
      title: 'Vents',
      lang: 'en',
      links: ['https://kiln.example/a'],
      markdown:
        '# Air\n\n- one line, [a](https://kiln.example/a) ![i](https://kiln.example/docs/i.png)\n\n| a | b |\n| - | - |\n| long | 2 |\n',
    });
  });

  test('keeps text between two rules', async () => {
    expect((await extractFrom('---\nJust words\n\n---\n', { contentType })).markdown).toContain('Just words');
  });

  test('is refused past the nesting limit', async () => {
    await expect(extractFrom('> '.repeat(100_000), { contentType })).rejects.toMatchObject({ code: 'limit' });
  });
});

test('plain text stays text', async () => {
  const source =
    'Vents\r\n=====\r\n\r\nOpen *both*\r\n<vents>.\r\n\r\n* top\r\n* side\r\n\r\nCone   6\r\nHold   10\r\n';
  expect(await extractFrom(source, { contentType: 'text/plain' })).toMatchObject({
    title: 'Vents',
    markdown: '# Vents\n\nOpen \\*both\\* \\<vents>.\n\n- top\n- side\n\n```\nCone   6\nHold   10\n```\n',
  });
});

describe('PDF', () => {
  const contentType = 'application/pdf';

  /** Each line is its size, its height on the page and its text. */
  function pdfOf(pages: [number, number, string][][]) {
    const font = '<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>';
    const objects = pages.flatMap((lines, index) => {
      const stream = lines.map(([size, y, text]) => `BT /F ${size} Tf 50 ${y} Td (${text}) Tj ET`).join('\n');
      const page = `<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Resources${font}/Contents ${index * 2 + 4} 0 R>>`;
      return [page, `<</Length ${stream.length}>>stream\n${stream}\nendstream`];
    });
    const kids = pages.map((_, index) => `${index * 2 + 3} 0 R`).join(' ');
    const all = ['<</Type/Catalog/Pages 2 0 R>>', `<</Type/Pages/Count ${pages.length}/Kids[${kids}]>>`, ...objects];
    return `%PDF-1.4\n${all.map((body, index) => `${index + 1} 0 obj\n${body}\nendobj\n`).join('')}trailer<</Root 1 0 R>>`;
  }

  test('gives headings and paragraphs, without page numbers', async () => {
    const pdf = pdfOf([
      [
        [20, 700, 'Vents'],
        [10, 660, 'Open both'],
        [10, 648, 'vents.'],
        [10, 20, 'Page 1'],
      ],
      [
        [10, 700, 'Wait an hour.'],
        [10, 20, 'Page 2'],
      ],
      [
        [10, 700, 'Close them.'],
        [10, 20, 'Page 3'],
      ],
    ]);
    expect(await extractFrom(pdf, { contentType })).toMatchObject({
      title: 'Vents',
      markdown: '# Vents\n\nOpen both vents.\n\nWait an hour.\n\nClose them.\n',
    });
  });

  test('that cannot be read is refused', async () => {
    await expect(extractFrom('%PDF-1.4 junk', { contentType })).rejects.toMatchObject({ code: 'site' });
  });
});
