import pMap from 'p-map';
import { distinctBatches } from '../selection.ts';
import type { Collection } from './collection.ts';
import { vectorOf } from './objects.ts';
import { near } from './protocol.ts';

interface Stored {
  id: string;
  vector: Float32Array;
}

const NO_PROPERTIES = { names: [] };
const CONCURRENCY = 4;
const OPEN_SEARCH_HITS = 5;
const SAME_PLACE = 1e-4;

/** A crash in mid-batch leaves objects that every read finds, except a search by vector. */
export async function unindexed(collection: Collection, ids: string[]): Promise<string[]> {
  if (!ids.length) return [];
  await collection.indexingDone();
  const absent = await failing(collection, ids, async (chunks) => {
    // A search confined to some ids lists every one of them that the graph holds, so one clears a healthy batch.
    const doubtful = await notFound(collection, chunks);
    // An index that searches only near the query must be asked with each chunk's own vector.
    return (await pMap(doubtful, (chunk) => notFound(collection, [chunk]), { concurrency: CONCURRENCY })).flat();
  });
  if (!absent.size) return [];
  // The same crash leaves a few in the graph with no link to them. It takes a search for each to find those.
  const unlinked = await failing(
    collection,
    ids.filter((id) => !absent.has(id)),
    async (chunks) => {
      const reached = await pMap(chunks, (chunk) => isReachable(collection, chunk), { concurrency: CONCURRENCY });
      return chunks.filter((_, index) => !reached[index]);
    },
  );
  return [...absent, ...unlinked];
}

async function failing(
  collection: Collection,
  ids: string[],
  test: (chunks: Stored[]) => Promise<Stored[]>,
): Promise<Set<string>> {
  const failed = new Set<string>();
  for (const batch of distinctBatches(ids)) {
    const found = await stored(collection, batch);
    const embedded = batch.flatMap((id) => {
      const vector = found.get(id);
      return vector ? { id, vector } : [];
    });
    for (const { id } of await test(embedded)) failed.add(id);
    // One that is there, though a filter on its id misses it, cannot be probed and must be written anew.
    for (const id of batch) if (!found.has(id) && (await collection.has(id))) failed.add(id);
  }
  return failed;
}

async function isReachable(collection: Collection, { id, vector }: Stored): Promise<boolean> {
  const request = {
    near: near(vector),
    properties: NO_PROPERTIES,
    metadata: { id: true, distance: true },
    limit: OPEN_SEARCH_HITS,
  };
  const hits = (await collection.search([], request)).map(({ metadata }) => metadata);
  // Copies of the same text may fill every place.
  return hits.some((hit) => hit.id === id) || (hits[OPEN_SEARCH_HITS - 1]?.distance ?? 1) < SAME_PLACE;
}

async function stored(collection: Collection, ids: string[]): Promise<Map<string, Float32Array | undefined>> {
  const request = { properties: NO_PROPERTIES, metadata: { id: true, vector: true }, limit: ids.length };
  const results = await collection.search([['_id', ids]], request);
  return new Map(results.map((result) => [result.metadata.id, vectorOf(result)]));
}

async function notFound(collection: Collection, chunks: Stored[]): Promise<Stored[]> {
  if (!chunks[0]) return [];
  const request = {
    near: near(chunks[0].vector),
    properties: NO_PROPERTIES,
    metadata: { id: true },
    limit: chunks.length,
  };
  const hits = await collection.search([['_id', chunks.map(({ id }) => id)]], request);
  const found = new Set(hits.map(({ metadata }) => metadata.id));
  return chunks.filter(({ id }) => !found.has(id));
}
