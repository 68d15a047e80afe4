import { LIMITS } from '../base/limits.ts';
import type { Embedder } from '../embed/embedder.ts';
import type { Filter, Store } from '../store/store.ts';
import { keywordsOf } from './keywords.ts';
import { CANDIDATES, type Passage, rank } from './rank.ts';

export type { Passage };

/** Hybrid search, best first. The fusion is ours, so that every store ranks alike. */
export async function retrieve(
  store: Store,
  embedder: Embedder,
  query: string,
  { limit, filter }: { limit: number; filter: Filter },
): Promise<Passage[]> {
  const text = query.trim().slice(0, LIMITS.queryLength);
  if (!text) return [];
  const keywords = keywordsOf(text);
  // A passage may take up three hits.
  const depth = Math.max(CANDIDATES, limit * 3);
  const [nearest, matching] = await Promise.all([
    embedder.hasVectors ? embedder.embedQuery(text).then((vector) => store.nearest(vector, filter, depth)) : [],
    store.matching(keywords.words.join(' '), filter, depth),
  ]);
  return rank(nearest, matching, keywords).slice(0, limit);
}
