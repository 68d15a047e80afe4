import { CORPUS } from '../corpus/paths.ts';
import type { Repository } from '../git/repository.ts';
import { listTree } from '../git/trees.ts';

/** The commit that a store should hold. */
export interface Target {
  commit: string;
  /** The id of each source's folder in it. */
  trees: Map<string, string>;
  /** Files directly under `corpus/`, which belong to no source. */
  strays: string[];
}

export async function targetAt(repository: Repository, commit: string): Promise<Target> {
  const entries = await listTree(repository, [commit, '--', `${CORPUS}/`]);
  const folders = entries.filter(({ type }) => type === 'tree');
  return {
    commit,
    trees: new Map(folders.map(({ path, id }) => [path.slice(CORPUS.length + 1), id])),
    strays: entries.filter(({ type }) => type === 'blob').map(({ path }) => path),
  };
}
