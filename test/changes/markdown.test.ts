import * as fc from 'fast-check';
import MarkdownIt from 'markdown-it';
import { expect, test } from 'vitest';
import { inert, inertCode, inertLink } from '../../src/report/markdown.ts';

const markdown = new MarkdownIt({ html: true, linkify: true });
const PIECES = [
  ...'\\`*_[]()<>|~&!#+-=:$@ \n\t.',
  ...[
    'a',
    '1',
    '1.',
    '    ',
    '```',
    '<img src=x>',
    '&amp;',
    '@team',
    'fixes #12',
    'GH-3',
    'https://a.example/issues/1',
  ],
];
const texts = fc.array(fc.constantFrom(...PIECES), { minLength: 1, maxLength: 8 }).map((pieces) => pieces.join(''));
const visible = (text: string) => text.replace(/[\s\u200b]/g, '');
const LIVE = /@\w|#\d|GH-\d|https:\/\//;

test('page text shows as it is, alone or in a table, and does nothing', async () => {
  await fc.assert(
    fc.property(texts.filter(visible), (text) => {
      const shown = visible(markdown.utils.escapeHtml(text));
      expect(visible(markdown.render(inert(text)))).toBe(`<p>${shown}</p>`);
      expect(visible(markdown.render(`|a|b|\n|-|-|\n| ${inert(text)} |z|`))).toContain(`<td>${shown}</td><td>z</td>`);
      expect(visible(markdown.renderInline(inertCode(text)))).toBe(`<code>${shown}</code>`);
      expect(inert(text) + inertCode(text)).not.toMatch(LIVE);
    }),
    { seed: 1, numRuns: 2000 },
  );
});

test('links lead only to the web, and leave no trace in an issue', () => {
  expect(inertLink('a]b', 'https://x.example/a_(b)|c')).toBe('[a\\]b](https://x.example/a_%28b%29%7Cc)');
  expect(inertLink('run', 'javascript:alert(1)')).toBe('run');
  expect(inertLink('bug', 'https://github.com/a/b/issues/1')).toBe('[bug](https://redirect.github.com/a/b/issues/1)');
});
