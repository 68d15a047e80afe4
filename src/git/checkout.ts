import { readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Blobs } from './blobs.ts';
import { type Git, GitError, type Repository } from './repository.ts';
import { diffFiles, listTree } from './trees.ts';

/** Written before a work tree is changed, so that a run killed midway can be finished by the next. */
interface Journal {
  version: 1;
  branch: string;
  from?: string;
  to: string;
}

const journalFile = (repository: Repository): string => join(repository.gitDir, 'freshcorpus', 'journal.json');

/** The work tree in which a branch is checked out, if it is. */
async function workTreeOf(repository: Repository, branch: string): Promise<Git | undefined> {
  const trees = (await repository.run(['worktree', 'list', '--porcelain'])).split('\n\n');
  const tree = trees.find((lines) => lines.split('\n').includes(`branch refs/heads/${branch}`));
  const path = tree && /^worktree (.+)$/m.exec(tree)?.[1];
  // Where the git folder lies apart, as a submodule's does, git lists that in place of the work tree.
  return path ? (path === repository.gitDir ? repository : repository.at(path)) : undefined;
}

/** Files below a folder that differ from the branch's tip, staged or not, untracked or ignored. */
export async function uncommittedPaths(repository: Repository, branch: string, folder: string): Promise<Set<string>> {
  const options = ['--porcelain', '-z', '--no-renames', '--untracked-files=all', '--ignored'];
  const output = await (await workTreeOf(repository, branch))?.run(['status', ...options, '--', `${folder}/`]);
  return new Set((output ?? '').split('\0').flatMap((entry) => entry.slice(3) || []));
}

/** Moves a local branch forward, and its work tree with it. The user's other work is left as it is. */
export async function advanceBranch(
  repository: Repository,
  branch: string,
  from: string | undefined,
  to: string,
): Promise<void> {
  const workTree = await workTreeOf(repository, branch);
  if (!workTree) {
    await repository.run(['update-ref', '-m', 'freshcorpus', `refs/heads/${branch}`, to, from ?? '']);
    return;
  }
  const journal: Journal = { version: 1, branch, from, to };
  await writeFile(journalFile(repository), JSON.stringify(journal));
  try {
    const options = ['--quiet', '--ff-only', '--no-autostash', '--no-verify-signatures', '--no-overwrite-ignore'];
    await workTree.run(['merge', ...options, to]);
  } catch (error) {
    // A merge that refuses has changed nothing. One that was killed needs the journal.
    if (error instanceof GitError) await rm(journalFile(repository));
    throw error;
  }
  await rm(journalFile(repository));
}

/** Finishes an `advanceBranch` that was killed. Its half-written files would otherwise pass for the user's edits. */
export async function finishAdvance(repository: Repository): Promise<void> {
  const text = await readFile(journalFile(repository), 'utf8').catch(() => undefined);
  if (text === undefined) return;
  // The journal is whole before the merge starts, so an empty one means that nothing was touched.
  if (text) await replay(repository, JSON.parse(text));
  await rm(journalFile(repository));
}

async function replay(repository: Repository, { branch, from, to }: Journal): Promise<void> {
  const workTree = await workTreeOf(repository, branch);
  const ref = `refs/heads/${branch}`;
  if (!workTree) return;
  const locks = ['index.lock', 'HEAD.lock', 'ORIG_HEAD.lock', `${ref}.lock`].flatMap((name) => ['--git-path', name]);
  const paths = await workTree.run(['rev-parse', '--path-format=absolute', ...locks]);
  for (const path of paths.split('\n')) await rm(path, { force: true });
  if ((await repository.resolve(ref)) !== from) return;

  const changes = from
    ? await diffFiles(repository, from, to)
    : (await listTree(repository, ['-r', to])).map(({ path, id }) => ({ path, before: undefined, after: id }));
  const edited = await editedSince(repository, workTree, changes);
  const restore = async (where: string, files: { path: string }[]): Promise<void> => {
    const fromInput = ['--pathspec-from-file=-', '--pathspec-file-nul'];
    const list = files.map(({ path }) => path).join('\0');
    if (list) await workTree.run(['restore', `--source=${to}`, where, ...fromInput], list);
  };
  const tracked = new Set((await workTree.run(['ls-files', '-z'])).split('\0'));
  const pending = changes.filter(({ path, after }) => after || tracked.has(path));
  await restore(
    '--worktree',
    pending.filter(({ path }) => !edited.has(path)),
  );
  await restore('--staged', pending);
  await repository.run(['update-ref', '-m', 'freshcorpus', ref, to, from ?? '']);
}

/** Files that hold neither version, nor the start of the new one, and so were edited after the kill. */
async function editedSince(
  repository: Repository,
  workTree: Git,
  changes: { path: string; before?: string; after?: string }[],
): Promise<Set<string>> {
  const blobs = new Blobs(repository);
  const edited = new Set<string>();
  const lines = (content: Buffer): string => content.toString('latin1').replaceAll('\r', '');
  for (const { path, before, after } of changes) {
    const found = await readFile(join(workTree.root, path)).then(lines, () => '');
    if (!found || (after && lines(await blobs.read(after)).startsWith(found))) continue;
    if (!before || lines(await blobs.read(before)) !== found) edited.add(path);
  }
  blobs.close();
  return edited;
}
