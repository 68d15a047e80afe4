import type { Git } from './repository.ts';

/** Files by path, each with the id of its blob. */
export type Files = Map<string, string>;

export interface TreeEntry {
  mode: string;
  type: string;
  id: string;
  path: string;
}

/** Links and submodules are not pages. */
const isRegular = (mode: string): boolean => mode.startsWith('100');

export async function listTree(git: Git, args: string[]): Promise<TreeEntry[]> {
  const output = await git.run(['ls-tree', '-z', ...args]);
  return output
    .split('\0')
    .slice(0, -1)
    .map((line) => {
      const tab = line.indexOf('\t');
      const [mode = '', type = '', id = ''] = line.slice(0, tab).split(' ');
      return { mode, type, id, path: line.slice(tab + 1) };
    });
}

/** The regular files below a folder of a commit, by their paths from the root. */
export async function listFiles(git: Git, commit: string | undefined, folder: string): Promise<Files> {
  const entries = commit ? await listTree(git, ['-r', commit, '--', `${folder}/`]) : [];
  return new Map(entries.filter(({ mode }) => isRegular(mode)).map(({ path, id }) => [path, id]));
}

export interface FileChange {
  path: string;
  /** Blob ids; absent where there was, or is, no regular file. */
  before?: string;
  after?: string;
}

/** What differs between two commits, or two trees, in one folder or in all. */
export async function diffFiles(git: Git, from: string, to: string, folder?: string): Promise<FileChange[]> {
  const limit = folder ? ['--', `${folder}/`] : [];
  const fields = (await git.run(['diff-tree', '-r', '-z', '--no-renames', from, to, ...limit])).split('\0');
  const changes: FileChange[] = [];
  for (let index = 0; index + 1 < fields.length; index += 2) {
    const [oldMode = '', newMode = '', before, after] = (fields[index] ?? '').slice(1).split(' ');
    changes.push({
      path: fields[index + 1] ?? '',
      before: isRegular(oldMode) ? before : undefined,
      after: isRegular(newMode) ? after : undefined,
    });
  }
  return changes;
}
