import { SECOND } from '../base/time.ts';
import type { Git } from '../git/repository.ts';
import type { FileChange } from '../git/trees.ts';

/** A commit of a branch, with what it changed against its first parent. */
export interface Entry {
  id: string;
  /** None for the first commit, and for the oldest that a shallow clone has. */
  parents: string[];
  time: number;
  message: string;
  changes: FileChange[];
}

const NO_FILE = /^0+$/;

/**
 * The commits in `range` that touch these paths, newest first. Along first parents, a merged change is dated by its
 * merge, which is when it came to be served.
 */
export async function readLog(git: Git, range: string[], paths: string[]): Promise<Entry[]> {
  const options = ['--first-parent', '-m', '--root', '--raw', '--no-abbrev', '--no-renames', '-z'];
  const overrides = ['--no-follow', '--no-show-signature', '--encoding=UTF-8'];
  const output = await git.run(['log', ...options, ...overrides, '--format=%H %ct %P%n%B', ...range, '--', ...paths]);
  const fields = output.split('\0');
  const entries: Entry[] = [];
  for (let index = 0; index < fields.length; index++) {
    const field = fields[index]?.trimStart() ?? '';
    if (field.startsWith(':')) {
      const [before, after] = field
        .split(' ')
        .slice(2, 4)
        .map((id) => (NO_FILE.test(id) ? undefined : id));
      entries.at(-1)?.changes.push({ path: fields[++index] ?? '', before, after });
    } else if (field) {
      const [header = '', ...message] = field.split('\n');
      const [id = '', seconds, ...parents] = header.trim().split(' ');
      entries.push({ id, parents, time: Number(seconds) * SECOND, message: message.join('\n'), changes: [] });
    }
  }
  return entries;
}
