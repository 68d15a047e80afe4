import { distinctBatches } from '../selection.ts';
import type { Collection } from './collection.ts';
import { vectorOf } from './objects.ts';
import { near } from './protocol.ts';

interface Stored {
  id: string;
  vector: Float32Array;
}

const NO_PROPERTIES = { names: [] };

/** A crash in mid-batch leaves objects that every read finds, except a search by vector. */
export async function unindexed(collection: Collection, ids: string[]): Promise<string[]> {
  const missing: string[] = [];
  if (ids.length) await collection.indexingDone();
  for (const batch of distinctBatches(ids)) {
    // A search confined to a few ids lists every one of them that the index holds, so one clears a healthy batch.
    const doubtful = await notFound(collection, await stored(collection, batch));
    // That is so of HNSW. An index that searches only near the query must be asked with the chunk's own vector.
    for (const chunk of doubtful) if ((await notFound(collection, [chunk])).length) missing.push(chunk.id);
  }
  return missing;
}

async function stored(collection: Collection, ids: string[]): Promise<Stored[]> {
  const request = { properties: NO_PROPERTIES, metadata: { id: true, vector: true }, limit: ids.length };
  return (await collection.search([['_id', ids]], request)).flatMap((result) => {
    const vector = vectorOf(result);
    return vector ? [{ id: result.metadata.id, vector }] : [];
  });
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
