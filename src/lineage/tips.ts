import type { Repository } from '../git/repository.ts';

/** The corpus branch as this clone knows it. */
export interface Tips {
  /** What the store follows. */
  followed?: string;
  /** The same, unless the other end, here or on the remote, is ahead of it. */
  newest?: string;
}

export interface Following {
  branch: string;
  followsRemote: boolean;
  /** On a runner, whose own branch may be anything: its last commit, if it made one. */
  runner?: { commit?: string };
}

/** The branch in this clone, then its copy of the remote's if there is a remote. */
export function branchRefs({ remote }: Repository, branch: string): [own: string, ...tracking: string[]] {
  return [`refs/heads/${branch}`, ...(remote ? [`refs/remotes/${remote.name}/${branch}`] : [])];
}

/** Asks no remote. */
export async function readTips(repository: Repository, { branch, followsRemote, runner }: Following): Promise<Tips> {
  const [ownRef, tracking] = branchRefs(repository, branch);
  const [own, pushed] = await Promise.all([
    runner ? runner.commit : repository.resolve(ownRef),
    tracking && repository.resolve(tracking),
  ]);
  const [followed, other] = tracking && followsRemote ? [pushed, own] : [own ?? pushed, pushed];
  if (!followed || !other || followed === other) return { followed, newest: followed ?? other };
  const isBehind = (await repository.ask(['merge-base', '--is-ancestor', followed, other])) !== undefined;
  return { followed, newest: isBehind ? other : followed };
}
