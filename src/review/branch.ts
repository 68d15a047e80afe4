import { FreshcorpusError, messageOf } from '../base/errors.ts';
import type { Source } from '../config/types.ts';
import { commitChanges } from '../corpus/branch.ts';
import type { PageChange } from '../corpus/change.ts';
import type { SourceState } from '../corpus/state.ts';
import { advanceBranch } from '../git/checkout.ts';
import { lookAtRemote, push } from '../git/remote.ts';
import type { Repository } from '../git/repository.ts';
import type { Files } from '../git/trees.ts';
import type { PullRequest, Pulls, Wording } from '../github/pulls.ts';
import { isReverted, type Precedent, type Proposal, readProposal, startTrailers } from './proposal.ts';
import { readStanding, type Standing, type Versions } from './standing.ts';

/** Tells a pull request that we closed from one that a reviewer turned down. */
const WITHDRAWN = '<!-- freshcorpus:withdrawn -->';

export const reviewBranchName = (source: string): string => `freshcorpus/${source}`;

/** A source's rolling branch and its pull request. Without `pulls` it is a branch of this clone, for the user to merge. */
export class ReviewBranch {
  readonly name: string;
  private readonly repository: Repository;
  private readonly source: Source;
  private readonly pulls?: Pulls;
  private readonly ref: string;
  /** As they were when read. */
  private tip?: string;
  private pull?: PullRequest;
  private open?: Proposal;
  private baseFiles: Files = new Map();

  constructor(repository: Repository, source: Source, pulls?: Pulls) {
    this.repository = repository;
    this.source = source;
    this.pulls = pulls;
    this.name = reviewBranchName(source.name);
    this.ref = `refs/heads/${this.name}`;
  }

  async read(versions: Versions, base: Files, state: SourceState): Promise<Standing> {
    const { repository, pulls, ref } = this;
    const source = this.source.name;
    this.baseFiles = base;
    this.pull = await pulls?.latest();
    this.tip = pulls ? (await lookAtRemote(repository, [ref])).refs.get(ref) : await repository.resolve(ref);
    const atTip = this.tip ? await readProposal(repository, source, this.tip) : undefined;
    if (this.tip && !atTip) {
      throw new FreshcorpusError(
        'git',
        `The branch ${this.name} does not start with a commit of ours, so it is left alone. Merge, rename or delete it.`,
      );
    }
    const last = this.pull?.status === 'open' ? undefined : this.pull;
    // A branch newer than the last pull request was pushed by a run that could not open one.
    const isLeftOver = last && atTip?.start === (await readProposal(repository, source, last.head))?.start;
    this.open = isLeftOver ? undefined : atTip;
    const isTurnedDown = last?.status === 'closed' && !last.body.includes(WITHDRAWN);
    const ended: Precedent | undefined = last && { head: last.head, verdict: isTurnedDown ? 'closed' : 'reverted' };
    return readStanding({ repository, versions, source, base, state, open: this.open, ended });
  }

  /** Our own latest version of a file, before any reviewer's edits. */
  proposedBlob(path: string): string | undefined {
    return this.open?.proposed.get(path)?.after;
  }

  /** Makes the branch and its pull request offer these changes to `base`. Nothing if either has changed since `read`. */
  async propose(
    base: string,
    changes: PageChange[],
    precedents: Precedent[],
    describe: () => Promise<Wording>,
  ): Promise<{ url?: string; notices: string[] } | undefined> {
    const { pulls, open } = this;
    if (changes.length === 0 && !open) return { notices: [] };
    const now = await pulls?.latest();
    if (now?.number !== this.pull?.number || now?.status !== this.pull?.status) return undefined;
    const pull = now?.status === 'open' ? now : undefined;

    const head = await this.commit(base, changes, precedents);
    if (head && head !== this.tip && !(await this.move(head))) return undefined;
    if (changes.length === 0 && !open?.hasOtherWork) {
      const body = `Closed by freshcorpus: nothing is left to review.\n\n${WITHDRAWN}`;
      if (pull) await pulls?.update(pull, { state: 'closed', body });
      if (!open?.isTouched) await this.move(undefined);
      return { notices: [] };
    }
    if (!pulls)
      return { notices: [`Review the branch ${this.name} and merge it, or run with --push to open a pull request.`] };

    const wording = await describe();
    if (!pull) return this.openPull(pulls, wording);
    if (pull.title !== wording.title || pull.body !== wording.body) await pulls.update(pull, wording);
    return { url: pull.url, notices: [] };
  }

  /** The commit that the branch should stand at. */
  private async commit(base: string, changes: PageChange[], precedents: Precedent[]): Promise<string | undefined> {
    const { repository, source, open } = this;
    const wanted = new Map(changes.map((change) => [change.path, change]));
    if (open) {
      const withdrawn = [...open.proposed.values()]
        .filter((change) => !wanted.has(change.path) && !isReverted(open, change))
        .map(({ path }) => ({ path, url: '', after: this.baseFiles.get(path) }));
      const news = [...changes, ...withdrawn]
        .map((change) => ({ ...change, before: open.files.get(change.path), movedFrom: undefined }))
        .filter(({ before, after }) => before !== after);
      if (open.isTouched) return commitChanges(repository, source.name, open.head, news);
      const isInConflict = [...open.proposed.values()].some(({ path, before }) => this.baseFiles.get(path) !== before);
      if (news.length === 0 && !isInConflict) return open.head;
    }
    if (changes.length === 0) return undefined;
    return commitChanges(repository, source.name, base, changes, startTrailers(source.name, precedents));
  }

  /** Moves the branch, or deletes it. False if someone else has moved it meanwhile. */
  private async move(commit: string | undefined): Promise<boolean> {
    const { repository, ref, tip = '' } = this;
    if (this.pulls) return push(repository, { ref, commit, lease: tip });
    // Through `git branch`, which unlike `update-ref` refuses to pull a branch from under a work tree.
    if (commit && this.open?.isTouched) await advanceBranch(repository, this.name, tip, commit);
    else await repository.run(['branch', '--force', ...(commit ? [this.name, commit] : ['--delete', this.name])]);
    return true;
  }

  private async openPull(pulls: Pulls, wording: Wording): Promise<{ url: string; notices: string[] }> {
    const pull = await pulls.open(wording);
    const notices: string[] = [];
    const note = (error: unknown): void => {
      notices.push(messageOf(error));
    };
    await pulls.label(pull, this.source.labels).catch(note);
    await pulls.requestReview(pull, this.source.reviewers).catch(note);
    return { url: pull.url, notices };
  }
}
