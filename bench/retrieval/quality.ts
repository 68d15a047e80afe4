import { digest } from '../../src/base/hash.ts';
import { chunkId } from '../../src/chunk/id.ts';
import { countTokens } from '../../src/chunk/tokens.ts';
import type { Embedder } from '../../src/embed/embedder.ts';
import { CANDIDATES } from '../../src/query/rank.ts';
import { openStore } from '../../src/store/open.ts';
import type { Chunk, Hit, Store } from '../../src/store/store.ts';
import type { Chunking } from './chunkings.ts';
import { type Page, urlOf } from './manuals.ts';
import type { Query } from './queries.ts';

export type Search = (query: string) => Promise<{ chunk: Chunk; text: string }[]>;

export interface Scores {
  recallAt5: number;
  mrr: number;
  recallIn1000: number;
}

export const RESULTS = 10;
const SOURCE = 'docs';
const UNUSED = { lang: '', metadata: {}, contentHash: '', commit: '', supersedes: '', queryableTime: '' };

/** Every chunking goes into the product's own local store, with its page's title for keyword search. */
export async function buildIndex(
  chunking: Chunking,
  pages: Page[],
  folder: string,
  embedder: Embedder,
): Promise<Store> {
  const store = await openStore({ provider: 'local', collection: '' }, { env: {}, folder: ':memory:' });
  for (const page of pages) {
    const pieces = await chunking.split(page, folder);
    const vectors = await embedder.embed(pieces.map(({ embedText }) => embedText));
    const ofPage = { source: SOURCE, path: page.name, url: urlOf(page.name), title: page.title };
    const chunks = pieces.map(({ section, ordinal, headings, text, embedText }): Chunk => {
      const id = chunkId(SOURCE, page.name, section, ordinal);
      return { ...UNUSED, ...ofPage, id, headings, section, ordinal, text, embedHash: digest(embedText) };
    });
    await store.put(chunks.map((chunk, index) => ({ chunk, vector: vectors[index] })));
  }
  return store;
}

/** Both searches need a query's nearest chunks, and the scan is most of the benchmark's time. */
export function scanningOnce(store: Store): Store {
  const scan = store.nearest.bind(store);
  const scanned = new Map<Float32Array, Hit[]>();
  store.nearest = async (vector, filter, limit) => {
    if (!scanned.has(vector)) scanned.set(vector, await scan(vector, filter, CANDIDATES));
    return scanned.get(vector)!.slice(0, limit);
  };
  return store;
}

export const countChunks = (store: Store): Promise<number> => store.count(SOURCE);

export async function score(search: Search, queries: Query[]): Promise<Scores> {
  const totals = { recallAt5: 0, mrr: 0, recallIn1000: 0 };
  const share = 1 / queries.length;
  for (const { text, pages } of queries) {
    const results = await search(text);
    const rank = results.findIndex(({ chunk }) => pages.includes(chunk.path)) + 1;
    if (!rank) continue;
    const tokens = results.slice(0, rank).reduce((total, result) => total + countTokens(result.text), 0);
    totals.mrr += share / rank;
    if (rank <= 5) totals.recallAt5 += share;
    if (tokens <= 1000) totals.recallIn1000 += share;
  }
  return totals;
}
