import pMap from 'p-map';
import { distinctBatches, IS_CHUNK } from '../selection.ts';
import type { Probe } from '../store.ts';
import { type Collection, MOST_RESULTS } from './collection.ts';
import { vectorOf } from './objects.ts';
import { near, type Query, type Result } from './protocol.ts';

interface Stored {
  id: string;
  vector: Float32Array;
}

type Test = (chunks: Stored[]) => Promise<string[]>;

const NO_PROPERTIES = { names: [] };
const CONCURRENCY = 4;
const NARROW_SEARCH = 5;
/** A chunk drops a link only when it has this many, so near copies cannot close themselves off in a smaller group. */
const MOST_LINKS = 64;
const SAME_PLACE = 1e-4;

export async function unindexed(collection: Collection, ids: string[], probe: Probe): Promise<string[]> {
  if (!ids.length) return [];
  await collection.indexingDone();
  const absent = new Set(await failing(collection, ids, (chunks) => absentOf(collection, chunks)));
  if (probe === 'absent' || !(await collection.hasGraph())) return [...absent];
  const graphSize = (await collection.count([IS_CHUNK])) - absent.size;
  const examine = (chunk: Stored): Promise<string[]> => obstacles(collection, chunk, graphSize, probe);
  const cutOff = await failing(
    collection,
    ids.filter((id) => !absent.has(id)),
    async (chunks) => (await pMap(chunks, examine, { concurrency: CONCURRENCY })).flat(),
  );
  return [...new Set([...absent, ...cutOff])];
}

/** A crash in mid-batch leaves objects that every read finds, except a search by vector. */
async function absentOf(collection: Collection, chunks: Stored[]): Promise<string[]> {
  // A search confined to some ids lists every one of them that the graph holds, so one clears a healthy batch.
  const doubtful = await notFound(collection, chunks);
  // An index that searches only near the query must be asked with each chunk's own vector.
  const absent = await pMap(doubtful, (chunk) => notFound(collection, [chunk]), { concurrency: CONCURRENCY });
  return absent.flat().map(({ id }) => id);
}

/**
 * The same crash can leave a chunk in the graph with no link to it, or none from it. One with no link from it ends the
 * searches that come its way, and gathers the chunks inserted near it into an island that does likewise.
 */
async function obstacles(
  collection: Collection,
  { id, vector }: Stored,
  graphSize: number,
  probe: Probe,
): Promise<string[]> {
  if (isFound(id, await nearest(collection, vector, NARROW_SEARCH))) return [];
  // A search that comes back short has followed every link that it met, and listed all that it can reach.
  const breadth = probe === 'missed' ? MOST_RESULTS : MOST_LINKS;
  const reached = (await nearest(collection, vector, breadth)).map((hit) => hit.id);
  if (reached.length < breadth && 2 * reached.length <= graphSize) return reached;
  return probe === 'missed' && !reached.includes(id) ? [id] : [];
}

/** Whether a narrow search came back full and with the chunk, or with copies of its text in every place. */
function isFound(id: string, hits: Result['metadata'][]): boolean {
  const last = hits[NARROW_SEARCH - 1];
  return last !== undefined && (last.distance < SAME_PLACE || hits.some((hit) => hit.id === id));
}

async function failing(collection: Collection, ids: string[], test: Test): Promise<string[]> {
  const failed = new Set<string>();
  for (const batch of distinctBatches(ids)) {
    const found = await stored(collection, batch);
    const embedded = batch.flatMap((id) => {
      const vector = found.get(id);
      return vector ? { id, vector } : [];
    });
    for (const id of await test(embedded)) failed.add(id);
    // One that is there, though a filter on its id misses it, cannot be probed and must be written anew.
    for (const id of batch) if (!found.has(id) && (await collection.has(id))) failed.add(id);
  }
  return [...failed];
}

async function stored(collection: Collection, ids: string[]): Promise<Map<string, Float32Array | undefined>> {
  const request = { properties: NO_PROPERTIES, metadata: { id: true, vector: true }, limit: ids.length };
  const results = await collection.search([['_id', ids]], request);
  return new Map(results.map((result) => [result.metadata.id, vectorOf(result)]));
}

async function notFound(collection: Collection, chunks: Stored[]): Promise<Stored[]> {
  if (!chunks[0]) return [];
  const hits = await nearest(collection, chunks[0].vector, chunks.length, [['_id', chunks.map(({ id }) => id)]]);
  const found = new Set(hits.map(({ id }) => id));
  return chunks.filter(({ id }) => !found.has(id));
}

async function nearest(
  collection: Collection,
  vector: Float32Array,
  limit: number,
  among: Query = [],
): Promise<Result['metadata'][]> {
  const request = { near: near(vector), properties: NO_PROPERTIES, metadata: { id: true, distance: true }, limit };
  return (await collection.search(among, request)).map(({ metadata }) => metadata);
}
