import type { Embedder } from '../embed/embedder.ts';
import type { Chunk, Filter, Store } from '../store/store.ts';

export interface Passage {
  /** The chunk that matched best. */
  chunk: Chunk;
  /** What to show: that chunk's text, with any neighbours that matched too. */
  text: string;
  score: number;
}

/** Hybrid search, best first. */
export async function retrieve(
  store: Store,
  embedder: Embedder,
  query: string,
  { limit, filter }: { limit: number; filter: Filter },
): Promise<Passage[]> {
  const depth = Math.max(50, limit * 4);
  const lists = await Promise.all([
    embedder.hasVectors ? embedder.embedQuery(query).then((vector) => store.nearest(vector, filter, depth)) : [],
    store.matching(query, filter, depth),
  ]);
  const passages = new Map<string, Passage>();
  for (const hits of lists)
    hits.forEach(({ chunk }, rank) => {
      passages.set(chunk.id, {
        chunk,
        text: chunk.text,
        score: (passages.get(chunk.id)?.score ?? 0) + 1 / (rank + 10),
      });
    });
  return [...passages.values()].sort((a, b) => b.score - a.score).slice(0, limit);
}
