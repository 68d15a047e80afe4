import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { chunkPage } from '../../src/chunk/chunk.ts';

const SEED = 7;
const WORDS = 'pump valve tank opens closes when the a water pressure rises falls seal hose slowly every night'.split(
  ' ',
);
const chunk = (markdown: string) => chunkPage({ title: 'Guide', markdown });

const sentence = fc
  .array(fc.constantFrom(...WORDS), { minLength: 6, maxLength: 22, size: 'max' })
  .map((words) => `The ${words.join(' ')}.`);
const paragraph = fc.array(sentence, { minLength: 1, maxLength: 6 });
const scrap = fc.oneof(
  fc.constantFrom(
    '\n',
    '\n\n',
    '\r\n',
    '\r',
    '# ',
    '## A\n',
    '```',
    '- ',
    '> ',
    '    ',
    '|a|b|\n|-|-|\n',
    '===',
    '**',
    '[',
    '](',
    ')',
    '<div>',
    '\\',
    '\0',
  ),
  fc.string({ unit: 'grapheme' }),
  paragraph.map((sentences) => sentences.join(' ')),
);

function isSubsequence(part: string, whole: string) {
  let found = 0;
  for (let at = 0; at < whole.length; at++) if (whole[at] === part[found]) found++;
  return found === part.length;
}

it('loses no text of any page, and gives each chunk its own place and something to embed', async () => {
  await fc.assert(
    fc.property(fc.array(scrap, { maxLength: 60, size: 'max' }), (scraps) => {
      const markdown = scraps.join('');
      const pieces = chunk(markdown);
      expect(isSubsequence(markdown.replace(/\s/g, ''), pieces.map(({ text }) => text).join(''))).toBe(true);
      expect(new Set(pieces.map(({ section, ordinal }) => `${ordinal} ${section}`)).size).toBe(pieces.length);
      for (const { tokens } of pieces) expect(tokens > 0 && tokens <= 512).toBe(true);
    }),
    { seed: SEED, numRuns: 300 },
  );
});

it.each([
  ['rewording a sentence', 0.93, (old: string) => old.replace(/ \w+\.$/, ' at noon.')],
  ['adding a sentence', 0.8, (old: string) => `${old} A new filter was fitted last spring.`],
])('%s in a long section nearly always changes one chunk, and never many', async (_, share, edit) => {
  const cases = await fc.sample(fc.tuple(fc.array(paragraph, { minLength: 20, maxLength: 30 }), fc.nat(), fc.nat()), {
    seed: SEED,
    numRuns: 200,
  });
  const costs = cases.map(([paragraphs, whichParagraph, whichSentence]) => {
    const texts = () =>
      chunk(paragraphs.map((sentences) => sentences.join(' ')).join('\n\n')).map(({ embedText }) => embedText);
    const before = new Set(texts());
    const sentences = paragraphs[whichParagraph % paragraphs.length]!;
    sentences[whichSentence % sentences.length] = edit(sentences[whichSentence % sentences.length]!);
    return texts().filter((text) => !before.has(text)).length;
  });
  expect(costs.filter((cost) => cost === 1).length / costs.length).toBeGreaterThan(share);
  expect(Math.max(...costs)).toBeLessThanOrEqual(4);
});
