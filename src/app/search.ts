import { FreshcorpusError } from '../base/errors.ts';
import { retrieve } from '../query/retrieve.ts';
import { checkModel } from '../sync/guard.ts';
import { readRecords } from '../sync/notes.ts';
import type { Workspace } from './workspace.ts';

export interface SearchResult {
  url: string;
  title: string;
  text: string;
  score: number;
}

export async function search(
  workspace: Workspace,
  query: string,
  { limit = 5 }: { limit?: number },
): Promise<{ results: SearchResult[] }> {
  const [store, embedder] = [await workspace.store(), workspace.embedder()];
  const records = await readRecords(store);
  if (records.size === 0)
    throw new FreshcorpusError('store', `The ${store.label} is empty. Fill it with "freshcorpus refresh".`);
  checkModel(store.label, records, embedder.model);
  const passages = await retrieve(store, embedder, query, { limit, filter: {} });
  return { results: passages.map(({ chunk: { url, title }, text, score }) => ({ url, title, text, score })) };
}
