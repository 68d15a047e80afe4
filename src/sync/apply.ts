import { sum } from '../base/collections.ts';
import { FreshcorpusError } from '../base/errors.ts';
import type { Progress } from '../base/progress.ts';
import { count } from '../base/text.ts';
import type { Blobs } from '../git/blobs.ts';
import type { Note, Store } from '../store/store.ts';
import type { Turn } from './mark.ts';
import { noteOf } from './notes.ts';
import type { VectorSupply } from './vectors.ts';
import { type FilePlan, type Job, planWindows } from './windows.ts';

/** What a sync did, or in a dry run would do. It is filled as the work goes, so a failed run can still report it. */
export interface Tally {
  chunksWritten: number;
  chunksRemoved: number;
  chunksEmbedded: number;
  tokensEmbedded: number;
  /** The chunks and tokens of the pages that changed, whole: what a page-level tool would have embedded. */
  pageChunks: number;
  pageTokens: number;
}

export function emptyTally(): Tally {
  return { chunksWritten: 0, chunksRemoved: 0, chunksEmbedded: 0, tokensEmbedded: 0, pageChunks: 0, pageTokens: 0 };
}

export interface Execution {
  store: Store;
  blobs: Blobs;
  supply: VectorSupply;
  tally: Tally;
  /** The tokens that this job may embed. */
  budget: number;
  progress: Progress;
  /** Absent in a dry run. */
  turn?: Turn;
  /** Sees each window's plan before it is applied. */
  observe(plans: FilePlan[]): void;
}

const WINDOWS_IN_FLIGHT = 8;

export function overBudget(tokens: number, budget: number): FreshcorpusError {
  const problem = `Indexing needs ${count(tokens, 'token')}, and this run may embed ${count(budget, 'more token')}`;
  return new FreshcorpusError('limit', `${problem}. If that cost is intended, raise embedding.max_tokens_per_run.`);
}

/** Plans, embeds and writes a job, with the three overlapping. */
export async function execute(job: Job, execution: Execution): Promise<void> {
  const { store, blobs, supply, tally, turn, progress } = execution;
  const running = new Set<Promise<void>>();
  const failures: unknown[] = [];
  const departed: { path: string; ids: string[] }[] = [];
  let [planned, done, spent] = [0, 0, 0];

  try {
    for await (const plans of planWindows(store, blobs, job)) {
      execution.observe(plans);
      planned += plans.length;
      const writes = plans.flatMap((plan) => plan.writes);
      const isLast = planned === job.files.length || !job.files[planned]?.after;
      const { vectors, missing } = await supply.gather(writes, isLast ? [] : plans.flatMap(displacedBy));
      const tokens = sum(missing, (write) => write.tokens);
      spent += tokens;
      if (spent > execution.budget) throw overBudget(spent, execution.budget);
      while (running.size >= WINDOWS_IN_FLIGHT) await Promise.race(running);
      if (failures.length > 0) break;

      supply.buy(missing, vectors, !turn);
      const present = plans.filter((plan) => plan.blob);
      for (const { path, blob, removals } of plans)
        if (!blob) departed.push({ path, ids: removals.map(({ id }) => id) });
      const apply = async (): Promise<void> => {
        const ready = new Map(
          await Promise.all([...vectors].map(async ([hash, vector]) => [hash, await vector] as const)),
        );
        tally.chunksEmbedded += missing.length;
        tally.tokensEmbedded += tokens;
        if (turn) await writeWindow(store, job, present, ready, turn).finally(() => supply.release(missing));
        tally.chunksWritten += writes.length;
        tally.chunksRemoved += sum(present, (plan) => plan.removals.length);
        done += plans.length;
        progress(`${job.recipe.source}: ${turn ? 'indexing' : 'comparing'}`, done, job.files.length);
      };
      const task: Promise<void> = apply()
        .catch((error: unknown) => {
          supply.release(missing);
          failures.push(error);
        })
        .finally(() => running.delete(task));
      running.add(task);
    }
  } finally {
    // What is being embedded has been paid for, so it is stored even though the run has failed.
    await Promise.all(running);
  }
  if (failures.length > 0) throw failures[0];

  const ids = departed.flatMap(({ ids }) => ids);
  if (turn) {
    turn.confirm();
    await store.remove(ids);
    await store.removeNotes(departed.map(({ path }) => ({ kind: 'page', source: job.recipe.source, key: path })));
  }
  tally.chunksRemoved += ids.length;
}

/** The vectors that applying a file's plan takes out of the store. */
function displacedBy({ writes, removals }: FilePlan): string[] {
  const replaced = writes.flatMap(({ chunk, replaces }) =>
    replaces && replaces.embedHash !== chunk.embedHash ? replaces : [],
  );
  return [...replaced, ...removals].map((chunk) => chunk.embedHash);
}

async function writeWindow(
  store: Store,
  job: Job,
  plans: FilePlan[],
  vectors: Map<string, Float32Array | undefined>,
  turn: Turn,
): Promise<void> {
  turn.confirm();
  const queryableTime = new Date().toISOString();
  const writes = plans.flatMap((plan) => plan.writes);
  await store.put(
    writes.map(({ chunk, replaces }) => ({
      chunk: { ...chunk, queryableTime },
      vector: vectors.get(chunk.embedHash),
      mayLinger: job.isInDoubt && !replaces,
    })),
  );
  turn.confirm();
  await store.remove(plans.flatMap((plan) => plan.removals).map(({ id }) => id));
  await store.putNotes(plans.flatMap((plan) => pageNote(job, plan) ?? []));
}

function pageNote({ recipe }: Job, { path, blob = '', page, record, tokens }: FilePlan): Note | undefined {
  if (record?.blob === blob && record.tokens === tokens) return undefined;
  const { url, contentHash, contentChangedTime, sourceModifiedTime } = page ?? {};
  const lineage = record?.blob === blob ? record : { commit: recipe.commit, queryableTime: new Date().toISOString() };
  const { commit, queryableTime } = lineage;
  return noteOf('page', recipe.source, path, {
    blob,
    tokens,
    url,
    contentHash,
    contentChangedTime,
    sourceModifiedTime,
    commit,
    queryableTime,
  });
}
