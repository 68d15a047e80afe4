import type { Source } from '../config/types.ts';
import { sourceFolder } from '../corpus/paths.ts';
import type { StateRefs } from '../corpus/state-refs.ts';
import type { Blobs } from '../git/blobs.ts';
import type { Repository } from '../git/repository.ts';
import { type Files, listFiles } from '../git/trees.ts';
import type { Tips } from '../lineage/tips.ts';
import type { Store } from '../store/store.ts';
import type { SourceRecord } from '../sync/notes.ts';
import { readBacklog } from './backlog.ts';
import { Evidence } from './evidence.ts';

export interface Clone {
  repository: Repository;
  blobs: Blobs;
  states: StateRefs;
  isStoreShared: boolean;
}

/** A store that could be read, and what it says of each source. */
export interface Shelf {
  store: Store;
  records: Map<string, SourceRecord>;
}

export interface Survey {
  evidence: Evidence;
  files: Files;
  /** The source has a folder in the commit that the store follows. */
  isPublished: boolean;
}

/** Without a shelf, a page's way ends in git. */
export async function survey(clone: Clone, source: Source, tips: Tips, shelf: Shelf | undefined): Promise<Survey> {
  const { repository, blobs, states, isStoreShared } = clone;
  const { followed, newest } = tips;
  const folder = sourceFolder(source.name);
  const treeAt = async (commit?: string): Promise<string | undefined> =>
    shelf && commit && repository.resolve(`${commit}:${folder}`);
  const [state, files, tree, treeBehind] = await Promise.all([
    states.load(source.name),
    listFiles(repository, newest, folder),
    treeAt(newest),
    followed === newest ? undefined : treeAt(followed),
  ]);
  const followedTree = followed === newest ? tree : treeBehind;
  const record = shelf?.records.get(source.name);
  const backlog =
    shelf && newest && record?.tree !== tree
      ? await readBacklog(repository, shelf.store, { source: source.name, from: record?.commit, to: newest, files })
      : new Map();
  const behind = isStoreShared ? 'its commit waits to be pushed' : 'this clone has not pulled its commit';
  const backlogReason = followedTree === tree ? 'its commit is not indexed yet' : behind;
  return {
    evidence: new Evidence({ source, state, files, backlog, backlogReason }, blobs),
    files,
    isPublished: followedTree !== undefined,
  };
}
