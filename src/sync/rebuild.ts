import { FreshcorpusError } from '../base/errors.ts';
import { overBudget } from './apply.ts';
import { isLive } from './mark.ts';
import { readMarks, type SourceRecord } from './notes.ts';
import { SourceSync, type SyncContext, type SyncRequest } from './sync.ts';

/** Empties the store, but only once it is clear that it can be filled again. Gives its records, which are none. */
export async function clearForRebuild(
  context: SyncContext,
  requests: SyncRequest[],
): Promise<Map<string, SourceRecord>> {
  const { store, embedder, records } = context;
  let tokens = 0;
  for (const request of requests) {
    const trial = new SourceSync(context, { ...request, dryRun: true, fromScratch: true });
    await trial.run();
    tokens += trial.tally.tokensEmbedded;
    if (tokens > request.budget) throw overBudget(tokens, request.budget);
  }
  if (embedder.hasVectors) await embedder.embedQuery('freshcorpus');
  for (const source of records.keys()) {
    const isBusy = [...(await readMarks(store, source))].some(([run, mark]) => isLive(run, mark));
    if (isBusy) throw new FreshcorpusError('busy', `Another run is indexing ${source}. Rebuild when it ends.`);
  }
  await store.clear();
  return new Map();
}
