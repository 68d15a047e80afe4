import { collect } from '../../src/base/collections.ts';
import { digest, stableId } from '../../src/base/hash.ts';
import type { Chunk, EmbeddedChunk, Hit, Note, Store } from '../../src/store/store.ts';

export const DIMENSIONS = 8;

/** The same name always gives the same vector. */
export function vectorOf(name: string, dimensions = DIMENSIONS): Float32Array {
  let state = Number.parseInt(digest(name).slice(0, 8), 16) || 1;
  return Float32Array.from({ length: dimensions }, () => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return state / 2 ** 31;
  });
}

export function sample(name: string, fields: Partial<Chunk> = {}, dimensions = DIMENSIONS): Required<EmbeddedChunk> {
  const chunk: Chunk = {
    id: stableId(name),
    source: 'docs',
    path: `corpus/docs/${name}.md`,
    url: `https://example.com/${name}`,
    title: 'Manual',
    lang: 'en',
    headings: [],
    section: '',
    ordinal: 0,
    text: name,
    metadata: {},
    embedHash: digest(name),
    contentHash: digest(`content of ${name}`),
    commit: 'c'.repeat(40),
    supersedes: '',
    queryableTime: '2026-03-01T10:00:00.000Z',
    ...fields,
  };
  return { chunk, vector: vectorOf(name, dimensions) };
}

export const times = <T>(count: number, make: (n: number) => T): T[] =>
  Array.from({ length: count }, (_, n) => make(n));
export const idsOf = (items: { chunk: Chunk }[]) => items.map(({ chunk }) => chunk.id);
export const textsOf = (hits: Hit[]) => hits.map(({ chunk }) => chunk.text);
export const note = (key: string, fields: Partial<Note> = {}): Note => ({
  kind: 'page',
  source: 'docs',
  key,
  value: `value of ${key}`,
  ...fields,
});

export async function storedTexts(store: Store, which: Parameters<Store['chunks']>[0] = { source: 'docs' }) {
  return (await collect(store.chunks(which))).map(({ text }) => text).sort();
}
