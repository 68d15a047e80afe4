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

/** Asks no remote. */
export async function readTips(repository: Repository, { branch, followsRemote, runner }: Following): Promise<Tips> {
  const { remote } = repository;
  const [own, pushed] = await Promise.all([
    runner ? runner.commit : repository.resolve(`refs/heads/${branch}`),
    remote && repository.resolve(`refs/remotes/${remote.name}/${branch}`),
  ]);
  const [followed, other] = remote && followsRemote ? [pushed, own] : [own ?? pushed, pushed];
  if (!followed || !other || followed === other) return { followed, newest: followed ?? other };
  const isBehind = (await repository.ask(['merge-base', '--is-ancestor', followed, other])) !== undefined;
  return { followed, newest: isBehind ? other : followed };
}
