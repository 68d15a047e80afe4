import { expect, it } from 'vitest';
import { keywordsOf } from '../../src/query/keywords.ts';
import { rank } from '../../src/query/rank.ts';
import type { Chunk } from '../../src/store/store.ts';

function hit(path: string, text: string, score: number, more: Partial<Chunk> = {}) {
  const place = { id: `${path} ${text}`, source: 'docs', path, url: `https://pumps.test/${path}/` };
  return { chunk: { ...place, title: '', headings: [], section: text, ordinal: 0, text, ...more } as Chunk, score };
}

const order = (query: string, ...hits: ReturnType<typeof hit>[]) => [
  ...new Set(rank([], hits, keywordsOf(query)).map(({ chunk }) => chunk.path)),
];

it('puts a page whose hits have all the words before one that repeats some', () => {
  const hits = [hit('some', 'pump', 10), hit('some', 'a pump', 10), hit('all', 'pump', 9), hit('all', 'leak', 9)];
  expect(order('pump leak', ...hits)).toEqual(['all', 'some']);
});

it('takes a word with another ending for the same word', () => {
  expect(order('replacing', hit('other', 'Repair it.', 10), hit('same', 'Replace it.', 9))).toEqual(['same', 'other']);
});

it("prefers words that follow each other as the query's do, common words aside", () => {
  const hits = [hit('apart', 'The tank has a drain.', 10), hit('together', 'Drain the tank.', 9)];
  expect(order('How do I drain my tank?', ...hits)).toEqual(['together', 'apart']);
});

it('prefers the page that is named after a version to one that has a section on it', () => {
  const hits = [
    hit('later', 'Leaks.', 10, { title: 'Release 3.0', headings: ['Since 2.1'] }),
    hit('named', 'Leaks.', 9, { title: 'Release 2.1' }),
  ];
  expect(order('leaks in 2.1', ...hits)).toEqual(['named', 'later']);
});

it.each([
  ['https://pumps.test/linked/#seals', 'linked'],
  ['https://pumps.test/linked/index.html', 'linked'],
  ['https://elsewhere.test/linked/', 'first'],
  ['mailto:help@pumps.test', 'first'],
  ['http://[', 'first'],
])('after a hit that links to %s, puts the page "%s" first', (target, path) => {
  const hits = [hit('first', 'seal', 10), hit('linked', 'seal', 9), hit('linking', `[seal](${target})`, 8)];
  expect(order('seal', ...hits)[0]).toBe(path);
});

it('gives a page nothing for its links to itself', () => {
  const hits = [hit('first', 'seal', 10), hit('own', '[seal](https://pumps.test/own/#seal)', 9)];
  expect(order('seal', ...hits)).toEqual(['first', 'own']);
});

it('puts an answer before a list of links for a question, but not for bare terms', () => {
  const contents = '- [Replace a seal](https://pumps.test/a/)\n- [Drain the tank](https://pumps.test/b/)';
  const hits = [hit('contents', contents, 10), hit('answer', 'To replace a seal, undo the four bolts.', 9)];
  expect(order('How do I replace a seal?', ...hits)).toEqual(['answer', 'contents']);
  expect(order('replace seal', ...hits)).toEqual(['contents', 'answer']);
});

it('keeps an answer first that links to a few things in passing', () => {
  const answer =
    'To replace a seal, undo the four bolts with a [spanner](https://pumps.test/a/) and lift the cover off.';
  const hits = [hit('answer', answer, 10), hit('mention', 'We replace a seal for free.', 6)];
  expect(order('How do I replace a seal?', ...hits)).toEqual(['answer', 'mention']);
});
