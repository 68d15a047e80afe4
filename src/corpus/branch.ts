import { FreshcorpusError } from '../base/errors.ts';
import { advanceBranch, uncommittedPaths } from '../git/checkout.ts';
import { lookAtRemote, push, remoteTip } from '../git/remote.ts';
import { GitError, type Repository } from '../git/repository.ts';
import { listFiles } from '../git/trees.ts';
import { writeCommit } from '../git/write.ts';
import { commitMessage, type PageChange } from './change.ts';
import { sourceFolder } from './paths.ts';

/**
 * Where commits go. `local`: to this clone alone. `push`: also to the remote, along with the clone's own unpushed
 * commits. `remote`: onto the remote's tip, whatever this clone holds; a workflow's checkout may be old, or a pull request.
 */
export type Publishing = 'local' | 'push' | 'remote';

const PUSH_ATTEMPTS = 8;

export async function defaultBranch(repository: Repository): Promise<string> {
  const { remote } = repository;
  if (remote) {
    const prefix = `refs/remotes/${remote.name}/`;
    const name =
      (await lookAtRemote(repository, ['HEAD']).catch(() => undefined))?.defaultBranch ??
      (await repository.ask(['symbolic-ref', '--quiet', `${prefix}HEAD`]))?.slice(prefix.length);
    if (name) return name;
  }
  const usual = await repository.run(['for-each-ref', '--format=%(refname)', 'refs/heads/main', 'refs/heads/master']);
  const current = await repository.ask(['symbolic-ref', '--quiet', 'HEAD']);
  const candidates = usual.split('\n').filter(Boolean);
  return ((current && candidates.includes(current) ? current : (candidates[0] ?? current)) ?? 'refs/heads/main').slice(
    'refs/heads/'.length,
  );
}

/** Commits for some changes: those that our rules caused come first, under their own subject. Gives the last. */
export async function commitChanges(
  repository: Repository,
  source: string,
  parent: string | undefined,
  changes: PageChange[],
  firstTrailers = '',
): Promise<string | undefined> {
  let tip = parent;
  for (const cause of ['rules', 'site'] as const) {
    const own = changes.filter((change) => Boolean(change.byRules) === (cause === 'rules'));
    if (own.length === 0) continue;
    const message = commitMessage(source, own, cause) + (tip === parent ? firstTrailers : '');
    tip = await writeCommit(repository, { message, parents: tip ? [tip] : [], changes: own });
  }
  return tip;
}

/** The branch that holds the corpus. */
export class CorpusBranch {
  readonly name: string;
  readonly publishing: Publishing;
  private readonly repository: Repository;
  /** What the branch grows from if it does not exist yet. */
  private readonly trunk: () => Promise<string>;
  /** Our own last commit, on which the next source builds without asking the remote. */
  private published?: string;

  constructor(repository: Repository, name: string, publishing: Publishing, trunk: () => Promise<string>) {
    this.repository = repository;
    this.name = name;
    this.publishing = publishing;
    this.trunk = trunk;
  }

  /** The tip as this clone knows it, with no look at the remote. */
  async localTip(name: string = this.name): Promise<string | undefined> {
    const { remote } = this.repository;
    const local = await this.repository.resolve(`refs/heads/${name}`);
    return local ?? (remote && this.repository.resolve(`refs/remotes/${remote.name}/${name}`));
  }

  /** What everyone else sees: the remote's tip, or the local one where there is no remote. */
  sharedTip(name: string = this.name): Promise<string | undefined> {
    return this.repository.remote ? remoteTip(this.repository, name) : this.localTip(name);
  }

  /** The commit on which the next one is built. */
  async base(): Promise<string | undefined> {
    this.published = undefined;
    return (await this.tipToBuildOn(this.name)) ?? this.tipToBuildOn(await this.trunk());
  }

  private async tipToBuildOn(name: string): Promise<string | undefined> {
    if (this.publishing === 'local') return this.localTip(name);
    const pushed = await remoteTip(this.repository, name);
    const local = this.publishing === 'push' ? await this.localTip(name) : undefined;
    if (!local || !pushed || local === pushed) return pushed ?? local;
    if (await this.isAncestor(pushed, local)) return local;
    if (await this.isAncestor(local, pushed)) return pushed;
    throw new FreshcorpusError(
      'git',
      `Your ${name} and the remote's have diverged. Run "git pull --rebase", then try again.`,
    );
  }

  /** A "no" may be wrong in a shallow clone, so it must only ever stop us. */
  private async isAncestor(older: string, newer: string): Promise<boolean> {
    return (await this.repository.ask(['merge-base', '--is-ancestor', older, newer])) !== undefined;
  }

  /** Paths that must not be written, for that would overwrite the user's work. */
  async uncommitted(source: string): Promise<Set<string>> {
    return this.publishing === 'remote'
      ? new Set()
      : uncommittedPaths(this.repository, this.name, sourceFolder(source));
  }

  /**
   * Commits changes that were made against `base`, and publishes them. If the branch has moved since, they go on top,
   * less those to files that someone else changed meanwhile. Gives what was published.
   */
  async publish(
    source: string,
    base: string | undefined,
    changes: PageChange[],
  ): Promise<{ commit?: string; changes: PageChange[] }> {
    let [parent, standing] = [this.published ?? base, changes];
    for (let attempt = 0; attempt < PUSH_ATTEMPTS; attempt++) {
      if (parent !== base && standing.length > 0) {
        const files = await listFiles(this.repository, parent, sourceFolder(source));
        standing = standing.filter((change) => files.get(change.path) === change.before);
      }
      if (standing.length === 0 && this.publishing !== 'push') return { changes: [] };
      const commit = await commitChanges(this.repository, source, parent, standing);
      if (!commit || (await this.advance(parent, commit))) {
        this.published = commit;
        return { commit: standing.length > 0 ? commit : undefined, changes: standing };
      }
      parent = await this.base();
    }
    throw new FreshcorpusError('git', `${this.name} kept moving while we pushed to it. Nothing was lost: run again.`);
  }

  /** Creates the branch on the remote if it is not there yet. */
  async ensureShared(base: string): Promise<void> {
    if (!(await this.sharedTip())) await this.advance(undefined, base);
  }

  /** False if the branch no longer stands at `parent`. */
  private async advance(parent: string | undefined, commit: string): Promise<boolean> {
    const { repository, name } = this;
    const local = await repository.resolve(`refs/heads/${name}`);
    if (this.publishing === 'local') {
      if (local && local !== parent) return false;
      await advanceBranch(repository, name, local, commit);
      return true;
    }
    if (!(await push(repository, { ref: `refs/heads/${name}`, commit }).catch((error) => this.explainRefusal(error))))
      return false;
    if (local && local !== commit && (await this.isAncestor(local, commit))) {
      // The commit is safe on the remote, and a clone that cannot take it now can pull it later.
      await advanceBranch(repository, name, local, commit).catch((error: unknown) => {
        if (this.publishing === 'push') throw error;
      });
    }
    return true;
  }

  private explainRefusal(error: unknown): never {
    const isProtected = error instanceof GitError && /GH006|GH013|protected branch|rule violations/i.test(error.output);
    if (!isProtected) throw error;
    const remedy = `Set "branch: corpus" in freshcorpus.yml to keep the corpus on another branch, or "review: true" on each source to go through pull requests`;
    throw new FreshcorpusError('git', `The branch ${this.name} is protected, so the push was refused. ${remedy}.`, {
      cause: error,
    });
  }
}
