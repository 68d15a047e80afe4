import { MINUTE, SECOND } from '../base/time.ts';
import type { Page } from '../corpus/page.ts';
import { StateRefs } from '../corpus/state-refs.ts';
import type { PageTimes } from '../freshness/status.ts';
import { readTips } from '../lineage/tips.ts';
import { Deadline } from '../query/deadline.ts';
import type { SearchResult } from '../query/results.ts';
import type { Passage } from '../query/retrieve.ts';
import type { Store } from '../store/store.ts';
import { pageTimes, recordsOf } from './times.ts';
import type { Workspace } from './workspace.ts';

const PATIENCE = 2 * SECOND;
const lastCaughtUp = new WeakMap<Workspace, number>();

/** The corpus branch's latest commit that this clone has. */
export async function newestCommit(workspace: Workspace, branch?: string): Promise<string | undefined> {
  const following = { branch: branch ?? (await workspace.branch()).name, followsRemote: false };
  return (await readTips(workspace.repository, following)).newest;
}

/** Fetches what the runs that fill a shared store have pushed, for as long as a reader can wait. */
export async function catchUp(workspace: Workspace, patience: number = PATIENCE): Promise<void> {
  const { repository, blobs, isStoreShared } = workspace;
  if (!isStoreShared || !repository.remote) return;
  const fetching = Promise.allSettled([new StateRefs(repository, blobs).fetch(), workspace.storeTip()]);
  await new Deadline(Math.min(patience, PATIENCE)).wait(fetching);
}

/** The times that a page carries with it. */
export function timesInFile(page: Pick<Page, 'contentChangedTime' | 'sourceModifiedTime'> | undefined): PageTimes {
  return {
    source_modified_time: page?.sourceModifiedTime ?? null,
    retrieved_time: null,
    content_changed_time: page?.contentChangedTime ?? null,
    queryable_time: null,
    stale: false,
  };
}

/** Passages of the present index, with their pages' commits and times. */
export async function cite(workspace: Workspace, passages: Passage[], patience?: number): Promise<SearchResult[]> {
  const pages = passages.map(({ chunk }) => chunk);
  const records = await recordsOf(await workspace.store(), pages);
  let times = await pageTimes(workspace, pages, records);
  // A page may look stale only because this clone has not heard of the latest run.
  const mayAsk = workspace.isStoreShared && Date.now() - (lastCaughtUp.get(workspace) ?? 0) > MINUTE;
  if (mayAsk && [...times.values()].some(({ stale }) => stale)) {
    lastCaughtUp.set(workspace, Date.now());
    await catchUp(workspace, patience);
    times = await pageTimes(workspace, pages, records);
  }
  return passages.map((passage) => {
    const { path, commit } = passage.chunk;
    // A passage may join chunks of several commits, and the page's own holds them all.
    return resultOf(passage, records.get(path)?.commit ?? commit, times.get(path) ?? timesInFile(passage.chunk));
  });
}

/** Passages of a past index. Git does not say when a page was fetched or became searchable then. */
export async function citeAt(store: Store, commit: string, passages: Passage[]): Promise<SearchResult[]> {
  const records = await recordsOf(
    store,
    passages.map(({ chunk }) => chunk),
  );
  return passages.map((passage) => resultOf(passage, commit, timesInFile(records.get(passage.chunk.path))));
}

function resultOf({ chunk, text, score }: Passage, commit: string, times: PageTimes): SearchResult {
  const { url, title, headings, source, path, lang, metadata } = chunk;
  return { url, title, section: headings.join(' > '), text, score, source, path, lang, metadata, commit, ...times };
}
