import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { normalizeUrl } from '../../src/base/url.ts';
import { contentHashOf, formatPage, parsePage } from '../../src/corpus/page.ts';
import { pagePath } from '../../src/corpus/paths.ts';
import { emptyState, formatState, parseState } from '../../src/corpus/state.ts';

const ORIGIN = 'https://example.com';
const pathOf = (address: string) => pagePath('docs', ORIGIN + address).slice('corpus/docs/'.length);

describe('the path of a page', () => {
  test.each([
    ['/', 'index.md'],
    ['/index.html', 'index.md'],
    ['/guide/', 'guide/index.md'],
    ['/guide/intro.html?utm_source=x#top', 'guide/intro.html.md'],
    ['/料金/プラン', '料金/プラン.md'],
  ])('%s is %s', (address, path) => expect(pathOf(address)).toBe(path));

  test('stays readable where it needs a hash', () => {
    expect(pathOf('/std/Vec?v=2')).toMatch(/^std\/Vec-v-2~[0-9a-f]{10}\.md$/);
  });

  const awkward = [
    'a',
    'A',
    'a.md',
    'a.MD',
    'a.',
    'index',
    'Index',
    'index.html',
    'con',
    'CON.txt',
    '.git',
    '',
    '+',
    '%2F',
    '%2e%2e%2e',
    '%00',
    '%ff',
    'é',
    'e\u0301',
    'ß',
    'ss',
    'K',
    '\u212a',
    'a b',
    'a-b',
    'a:b',
    'a*',
    'a\\b',
    'x'.repeat(300),
    `${'x'.repeat(300)}y`,
    'x'.repeat(79),
    '長'.repeat(100),
  ];
  const segment = fc.oneof(
    { weight: 5, arbitrary: fc.constantFrom(...awkward) },
    fc.string({ unit: 'grapheme', maxLength: 4 }).map(encodeURIComponent),
  );
  const address = fc
    .tuple(
      fc.array(segment, { minLength: 1, maxLength: 4 }),
      fc.constantFrom('', '', '?v=2', '?V=2', '?v=2&w', '#/a', '#!/a'),
    )
    .map(([segments, suffix]) => `${ORIGIN}/${segments.join('/')}${suffix}`);

  test('is portable, and distinct for distinct URLs even where case and form are folded', async () => {
    const property = fc.property(fc.array(address, { minLength: 200, maxLength: 200 }), (addresses) => {
      const urls = [...new Set(addresses.map(normalizeUrl))];
      const paths = urls.map((url) => pagePath('docs', url));
      const folded = new Set(paths.map((path) => path.normalize('NFD').toUpperCase().toLowerCase()));
      expect(folded.size).toBe(urls.length);
      for (const path of folded) {
        const folders = path.split('/').map((_, depth, names) => names.slice(0, depth).join('/'));
        expect(folders.filter((folder) => folded.has(folder))).toEqual([]);
      }
      for (const path of paths) expect(path.length).toBeLessThan(200);
      const names = paths.flatMap((path) => path.split('/'));
      expect(
        names.filter(
          (name) => /^$|^\.|[. ]$|[<>:"\\|?*\p{Cc}]|^(con|nul)(\.|$)/iu.test(name) || Buffer.byteLength(name) > 255,
        ),
      ).toEqual([]);
    });
    await fc.assert(property, { seed: 1, numRuns: 40 });
  });
});

describe('a page file', () => {
  const parse = (text: string) => parsePage('a.md', Buffer.from(text));

  test('gives back any title as text', async () => {
    const titles = fc.oneof(
      fc.string({ unit: 'grapheme', minLength: 1 }),
      fc.constantFrom('x\n---\nurl: https://evil.example', '1.10', 'null', '- a: b #c', '"'),
    );
    const property = fc.property(titles, (title) => {
      const text = { url: `${ORIGIN}/a?b=c:`, title, lang: 'no', markdown: '---\n\nBody' };
      const page = { ...text, contentHash: contentHashOf(text), contentChangedTime: '2027-01-02T03:04:05.000Z' };
      expect(parse(formatPage(page))).toEqual(page);
    });
    await fc.assert(property, { seed: 1 });
  });

  test('reads the same as Windows saves it', () => {
    const text = '---\ntitle: Notes\n---\n\n# Notes\n\nText\n';
    expect(parse(`\ufeff${text.replaceAll('\n', '\r\n')}`)).toEqual(parse(text));
  });

  test('needs no front matter, and keeps text between two rules', () => {
    expect(parse('# Notes\n\nText')).toMatchObject({ title: 'Notes', markdown: '# Notes\n\nText' });
    expect(parse('---\nJust a sentence.\n---\nMore')?.markdown).toContain('Just a sentence.');
  });

  test('of a later format is refused', () => {
    expect(() => parse('---\ncontent_hash: v2-00\n---\n')).toThrow('newer freshcorpus');
  });
});

test('a state that is damaged, or of another version, reads as none', () => {
  const text = formatState({ ...emptyState(), owed: [`${ORIGIN}/a`] });
  expect(parseState(text)?.owed).toEqual([`${ORIGIN}/a`]);
  for (const damaged of [
    text.slice(0, -9),
    text.replace('"version":1', '"version":2'),
    text.replace(ORIGIN, ''),
    'null',
  ]) {
    expect(parseState(damaged)).toBeUndefined();
  }
});
