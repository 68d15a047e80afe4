import { isDeepStrictEqual } from 'node:util';
import { isPagePath, sourceFolder } from '../corpus/paths.ts';
import { obtainCommit } from '../git/remote.ts';
import type { Repository } from '../git/repository.ts';
import { diffFiles, listFiles } from '../git/trees.ts';
import type { Store } from '../store/store.ts';
import { readPageRecords, type SourceRecord } from './notes.ts';
import type { Job } from './windows.ts';

export type Settings = Pick<SourceRecord, 'repository' | 'branch' | 'model' | 'chunker' | 'metadata'>;

/** Whether a record was written under these settings and still accounts for every chunk, so that a diff can be trusted. */
export function isSound(
  record: SourceRecord | undefined,
  settings: Settings,
  storedChunks: number,
): record is SourceRecord & { commit: string } {
  if (!record?.commit || record.chunks !== storedChunks) return false;
  return (Object.keys(settings) as (keyof Settings)[]).every((key) => isDeepStrictEqual(record[key], settings[key]));
}

function inOrder(files: Job['files']): Job['files'] {
  return [...files.filter((file) => file.after), ...files.filter((file) => !file.after)];
}

/** The files that differ between two commits, or nothing if the older is not to be had. */
export async function changedFiles(
  repository: Repository,
  source: string,
  from: string,
  to: string,
): Promise<Job['files'] | undefined> {
  if (!(await obtainCommit(repository, from))) return undefined;
  const changes = await diffFiles(repository, from, to, sourceFolder(source));
  return inOrder(changes.filter(({ path }) => isPagePath(path)));
}

/** Every file that git or the store has. `isNew` if the store has none. */
export async function allFiles(
  repository: Repository,
  store: Store | undefined,
  source: string,
  commit: string,
): Promise<Pick<Job, 'files' | 'isNew'>> {
  const stored = new Set(store ? (await readPageRecords(store, source)).keys() : []);
  for await (const chunks of store?.chunks({ source }) ?? []) for (const { path } of chunks) stored.add(path);
  const inGit = new Map(
    [...(await listFiles(repository, commit, sourceFolder(source)))].filter(([path]) => isPagePath(path)),
  );
  const files = [...new Set([...inGit.keys(), ...stored])].map((path) => ({ path, after: inGit.get(path) }));
  return { files: inOrder(files), isNew: stored.size === 0 };
}
