import { collect } from '../base/collections.ts';
import type { Progress } from '../base/progress.ts';
import type { Chunk, Probe, Store } from '../store/store.ts';
import { leaveInDoubt, type Turn } from './mark.ts';

/** Inserting chunks can bring more damage to light, so one pass may not do. */
const PASSES: Probe[] = ['missed', 'missed', 'damaged', 'damaged'];

export interface Survey {
  store: Store;
  source: string;
  progress: Progress;
  /** Sees the chunks that each pass finds. */
  observe(chunks: Chunk[]): void;
}

/** Whether the store has lost, from its vector index, any of the chunks written since a time. */
export async function hasLostVectors({ store, source }: Survey, since: number): Promise<boolean> {
  for await (const chunks of store.chunks({ source })) {
    const doubtful = chunks.filter((chunk) => !(Date.parse(chunk.queryableTime) < since));
    if ((await store.unindexed(doubtful.map(({ id }) => id))).length > 0) return true;
  }
  return false;
}

/** Counts the chunks that are cut off from vector search. Given a turn, it also inserts them anew. */
export async function findCutOff(
  { store, source, progress, observe }: Survey,
  probe: Probe,
  turn?: Turn,
): Promise<number> {
  let found = 0;
  for await (const chunks of store.chunks({ source })) {
    progress(`${source}: probing the vector index`);
    const ids = new Set(
      await store.unindexed(
        chunks.map(({ id }) => id),
        probe,
      ),
    );
    const listed = chunks.filter(({ id }) => ids.delete(id));
    const lost = [...listed, ...(await collect(store.chunks({ ids: [...ids] })))];
    observe(lost);
    found += lost.length;
    if (turn) await insertAnew(store, source, lost, turn);
  }
  return found;
}

/** Mends until a pass finds nothing, and counts the chunks that are damaged even so. */
export async function mendUntilWhole(survey: Survey, turn: Turn): Promise<number> {
  for (const probe of PASSES) if ((await findCutOff(survey, probe, turn)) === 0) return 0;
  return findCutOff(survey, 'damaged');
}

async function insertAnew(store: Store, source: string, chunks: Chunk[], turn: Turn): Promise<void> {
  const vectors = await store.vectors(chunks.map(({ embedHash }) => embedHash));
  const queryableTime = new Date().toISOString();
  turn.confirm();
  // Comparing the store with git brings back those whose vectors are lost too.
  await store.remove(chunks.filter(({ embedHash }) => !vectors.has(embedHash)).map(({ id }) => id));
  await store.put(
    chunks.flatMap((chunk) => {
      const vector = vectors.get(chunk.embedHash);
      return vector ? { chunk: { ...chunk, queryableTime }, vector, mayLinger: true } : [];
    }),
  );
  // An island goes whole or grows back, so it takes other sources' chunks along, while their own jobs may be at work.
  for (const other of new Set(chunks.map((chunk) => chunk.source)))
    if (other !== source) await leaveInDoubt(store, other, Date.parse(queryableTime));
}
