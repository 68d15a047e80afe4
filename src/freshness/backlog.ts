import { isPagePath, sourceFolder } from '../corpus/paths.ts';
import { GitError, type Repository } from '../git/repository.ts';
import type { Files } from '../git/trees.ts';
import { readLog } from '../lineage/log.ts';
import type { Store } from '../store/store.ts';
import { type PageRecord, readPageRecords } from '../sync/notes.ts';

/** A file that the store does not hold as git has it. */
export interface Unindexed {
  /** When the first commit that the store has missed was made. */
  committed: number;
  /** What is served instead. */
  served?: PageRecord;
}

interface Gap {
  source: string;
  /** What the store last synced to the end. */
  from: string | undefined;
  to: string;
  files: Files;
}

/** Reads every page record, so it is for a source whose tree is not the one on record. */
export async function readBacklog(repository: Repository, store: Store, gap: Gap): Promise<Map<string, Unindexed>> {
  const [records, times] = await Promise.all([readPageRecords(store, gap.source), firstCommits(repository, gap)]);
  const backlog = new Map<string, Unindexed>();
  for (const path of new Set([...gap.files.keys(), ...records.keys()])) {
    const served = records.get(path);
    if (!isPagePath(path) || served?.blob === gap.files.get(path)) continue;
    backlog.set(path, { committed: times.byPath.get(path) ?? times.earliest, served });
  }
  return backlog;
}

async function firstCommits(
  repository: Repository,
  { source, from, to }: Gap,
): Promise<{ byPath: Map<string, number>; earliest: number }> {
  const log = (range: string[]): ReturnType<typeof readLog> => readLog(repository, range, [sourceFolder(source)]);
  const missed = await log([to, ...(from ? [`^${from}`] : [])]).catch((error: unknown) => {
    if (error instanceof GitError) return [];
    throw error;
  });
  // After a force push, or in a shallow clone, the commit on record may be out of reach.
  const entries = missed.length > 0 ? missed : await log(['-1', to]);
  return {
    byPath: new Map(entries.flatMap(({ time, changes }) => changes.map(({ path }) => [path, time] as const))),
    earliest: entries.at(-1)?.time ?? 0,
  };
}
