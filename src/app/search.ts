import { FreshcorpusError } from '../base/errors.ts';
import { LIMITS } from '../base/limits.ts';
import { formatNumber } from '../base/text.ts';
import type { Embedder } from '../embed/embedder.ts';
import type { Findings, SearchOptions } from '../query/results.ts';
import { type Passage, retrieve } from '../query/retrieve.ts';
import type { Filter, Store } from '../store/store.ts';
import { checkModel } from '../sync/guard.ts';
import { readRecords, type SourceRecord } from '../sync/notes.ts';
import { cite } from './cite.ts';
import type { Workspace } from './workspace.ts';

export type Finder = (store: Store) => Promise<Passage[]>;

const MAX_RESULTS = 100;

const misuse = (message: string): FreshcorpusError => new FreshcorpusError('usage', message);

/** Writes nothing, whatever the options. */
export async function search(workspace: Workspace, query: string, options: SearchOptions = {}): Promise<Findings> {
  const { limit = 5, source = [], lang, meta, asOf, live, within } = options;
  if (!query.trim()) throw misuse('The query is empty. Give some words to search for.');
  if (query.length > LIMITS.queryLength)
    throw misuse(`The query is longer than the limit of ${formatNumber(LIMITS.queryLength)} characters. Shorten it.`);
  if (!Number.isInteger(limit) || limit < 1 || limit > MAX_RESULTS)
    throw misuse(`The limit must be a whole number from 1 to ${MAX_RESULTS}.`);
  checkTiming(options);

  const embedder = remembering(workspace.embedder());
  // The model loads while a remote store connects. The local one opens at once, and may say that no model is needed.
  if (embedder.hasVectors && workspace.isStoreShared) embedder.embedQuery(query.trim()).catch(() => {});
  const store = await workspace.store();
  const records = await readRecords(store);
  if (records.size === 0) {
    throw new FreshcorpusError(
      'store',
      `The ${store.label} is empty. Fill it with "freshcorpus refresh", or from the pages in git with "freshcorpus index".`,
    );
  }
  checkModel(store.label, records, embedder.model);
  const filter = { sources: [source].flat(), lang, metadata: meta } satisfies Filter;
  const find: Finder = (where) => retrieve(where, embedder, query, { limit, filter });

  if (asOf !== undefined)
    return (await import('./as-of.ts')).searchAsOf(workspace, records, find, asOf, filter.sources);
  checkIndexed(filter.sources, store, records);
  if (live) return (await import('./live.ts')).searchLive(workspace, records, find, within);
  return { results: await cite(workspace, await find(store)) };
}

export function checkTiming({ asOf, live, within }: SearchOptions): void {
  if (live && asOf !== undefined) throw misuse('"live" asks about now, and "as of" about the past. Choose one.');
  if (within !== undefined && !live) throw misuse('"within" is the time for live checks. Add "live", or leave it out.');
}

function checkIndexed(sources: string[], { label }: Store, records: Map<string, SourceRecord>): void {
  const unknown = sources.find((source) => !records.has(source));
  if (unknown !== undefined)
    throw misuse(`The ${label} has no source "${unknown}". It has: ${[...records.keys()].sort().join(', ')}.`);
}

/** A query is embedded once, however often it is run. */
function remembering(embedder: Embedder): Embedder {
  const vectors = new Map<string, Promise<Float32Array>>();
  const embedQuery = (query: string): Promise<Float32Array> => {
    const vector = vectors.get(query) ?? embedder.embedQuery(query);
    vectors.set(query, vector);
    return vector;
  };
  return { ...embedder, embedQuery };
}
