import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { FreshcorpusError } from '../base/errors.ts';
import { GitError, type Remote, type Repository } from './repository.ts';

/** What a remote holds, as of one look. */
export interface RemoteRefs {
  defaultBranch?: string;
  /** Object ids by full ref name. */
  refs: Map<string, string>;
}

export function requireRemote({ remote }: Repository): Remote {
  if (remote) return remote;
  throw new FreshcorpusError(
    'usage',
    'This repository has no remote to push to. Add one with "git remote add origin URL".',
  );
}

export async function lookAtRemote(repository: Repository, patterns: string[]): Promise<RemoteRefs> {
  const output = await repository.run(['ls-remote', '--symref', requireRemote(repository).name, ...patterns]);
  const lines = [...output.matchAll(/^([0-9a-f]+)\t(.+)$/gm)];
  return {
    defaultBranch: /^ref: refs\/heads\/(.+)\tHEAD$/m.exec(output)?.[1],
    refs: new Map(lines.map(([, id = '', name = '']) => [name, id])),
  };
}

/** `--depth` may be among the arguments only in a clone that is shallow already: it would make a full one so. */
export async function fetch(repository: Repository, args: string[]): Promise<void> {
  const options = ['--quiet', '--no-tags', '--no-write-fetch-head', '--no-recurse-submodules'];
  await repository.run(['fetch', ...options, requireRemote(repository).name, ...args]);
}

export async function isShallow(repository: Repository): Promise<boolean> {
  return (await repository.run(['rev-parse', '--is-shallow-repository'])) === 'true';
}

/** Whether the commit is here, or could be fetched. */
export async function obtainCommit(repository: Repository, id: string): Promise<boolean> {
  if (await repository.resolve(`${id}^{commit}`)) return true;
  if (!repository.remote) return false;
  return fetch(repository, [...((await isShallow(repository)) ? ['--depth=1'] : []), id]).then(
    () => true,
    () => false,
  );
}

/** The pushed tip of a branch, fetched if need be. */
export async function remoteTip(repository: Repository, branch: string): Promise<string | undefined> {
  const tracking = `refs/remotes/${requireRemote(repository).name}/${branch}`;
  try {
    await fetch(repository, [`+refs/heads/${branch}:${tracking}`]);
  } catch (error) {
    if (error instanceof GitError && error.output.includes("couldn't find remote ref")) return undefined;
    throw error;
  }
  return repository.resolve(tracking);
}

export interface Push {
  ref: string;
  /** Absent: delete the ref. */
  commit?: string;
  /** Replace the ref's history, provided it still stands here (empty: does not exist). */
  lease?: string;
}

/** False if someone else moved the ref first. Any other refusal throws. */
export async function push(repository: Repository, { ref, commit = '', lease }: Push): Promise<boolean> {
  const force = lease === undefined ? [] : [`--force-with-lease=${ref}:${lease}`, '--no-verify'];
  const options = ['--porcelain', '--no-follow-tags', '--no-recurse-submodules', ...force];
  try {
    await repository.run(['push', ...options, requireRemote(repository).name, `${commit}:${ref}`]);
    return true;
  } catch (error) {
    const lostRace = /\[rejected\]|cannot lock ref|failed to update ref|incorrect old value/;
    if (error instanceof GitError && lostRace.test(error.output)) return false;
    throw error;
  }
}

/** Names a repository alike however it was cloned: `github.com/acme/kb`, or a path. Holds no credentials. */
export function identityOf({ remote, root }: Repository): string {
  const url = remote?.url ?? root;
  const hosted = /^(?:[a-z+]+:\/\/(?:[^/]*@)?([^/:]+)(?::\d+)?\/|(?:[^/@]+@)?([^/:]{2,}):(?!\/\/)\/?)(.+)$/i.exec(url);
  const name = hosted
    ? `${hosted[1] ?? hosted[2]}/${hosted[3]}`.toLowerCase()
    : resolve(root, url.startsWith('file://') ? fileURLToPath(url) : url);
  return name.replace(/\/?(\.git)?\/?$/, '');
}
