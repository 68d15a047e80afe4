import { FreshcorpusError, messageOf } from '../base/errors.ts';
import type { Source } from '../config/types.ts';
import { commitChanges } from '../corpus/branch.ts';
import type { PageChange } from '../corpus/change.ts';
import { advanceBranch } from '../git/checkout.ts';
import { lookAtRemote, push } from '../git/remote.ts';
import type { Repository } from '../git/repository.ts';
import type { Files } from '../git/trees.ts';
import type { PullRequest, Pulls, Wording } from '../github/pulls.ts';
import { type Precedent, type Proposal, readProposal, startTrailers } from './proposal.ts';
import type { Proposals } from './standing.ts';

/** Tells a pull request that we closed from one that a reviewer turned down. It leads, where no page's text can. */
const WITHDRAWN = '<!-- freshcorpus v1 withdrawn -->';

export const reviewBranchName = (source: string): string => `freshcorpus/${source}`;

/** Where a review takes place, if not in this clone. */
export interface Forum {
  pulls: Pulls;
  /** Sees to it that the remote has the base. False if the source's pages there are no longer the base's. */
  shareBase(): Promise<boolean>;
}

export interface Offer {
  /** All that should differ from `base`. */
  changes: PageChange[];
  base: Files;
  /** Paths that a reviewer took out of the open proposal. */
  takenOut: Set<string>;
  precedents: Precedent[];
  fingerprint: string;
  describe(): Promise<Wording>;
}

export interface Outcome {
  url?: string;
  notices: string[];
}

/** A source's rolling branch and its pull request. Without a forum it is a branch of this clone, for the user to merge. */
export class ReviewBranch {
  readonly name: string;
  private readonly repository: Repository;
  private readonly source: Source;
  private readonly baseCommit: string;
  private readonly forum?: Forum;
  private readonly ref: string;
  /** As they were when read. */
  private tip?: string;
  private pull?: PullRequest;
  private open?: Proposal;
  /** Someone committed to the branch after its pull request had ended, so no `refs/pull` keeps their work. */
  private hasStrayWork = false;

  constructor(repository: Repository, source: Source, baseCommit: string, forum?: Forum) {
    this.repository = repository;
    this.source = source;
    this.baseCommit = baseCommit;
    this.forum = forum;
    this.name = reviewBranchName(source.name);
    this.ref = `refs/heads/${this.name}`;
  }

  async read(): Promise<Proposals> {
    const { repository, forum, ref } = this;
    const at = (head: string): Promise<Proposal | undefined> => readProposal(repository, this.source.name, head);
    [this.pull, this.tip] = await Promise.all([
      forum?.pulls.latest(),
      forum ? lookAtRemote(repository, [ref]).then(({ refs }) => refs.get(ref)) : repository.resolve(ref),
    ]);
    const atTip = this.tip ? await at(this.tip) : undefined;
    if (this.tip && !atTip) {
      throw new FreshcorpusError(
        'git',
        `The branch ${this.name} does not start with a commit of ours, so it is left alone. Rename or delete it.`,
      );
    }
    const last = this.pull?.status === 'open' ? undefined : this.pull;
    const ended = last && (last.head === this.tip ? atTip : await at(last.head));
    // A branch that starts elsewhere was pushed by a run that could not open its pull request.
    this.open = atTip?.start === ended?.start ? undefined : atTip;
    this.hasStrayWork = !this.open && atTip !== undefined && atTip.touchedAt !== ended?.touchedAt;

    const earlier: Proposals['earlier'] = [];
    if (ended && !this.open) {
      const verdict = last?.status === 'closed' && !last.body.startsWith(WITHDRAWN) ? 'closed' : 'reverted';
      earlier.push({ precedent: { head: ended.head, verdict }, proposal: ended });
    }
    // Each proposal points to all the earlier ones that still mattered, so one step back is enough.
    for (const precedent of (this.open ?? ended)?.precedents ?? []) {
      const proposal = await at(precedent.head);
      if (proposal) earlier.push({ precedent, proposal });
    }
    return { open: this.open, earlier };
  }

  /** Makes the branch and its pull request show an offer. Nothing if they, or the base, have changed since `read`. */
  async propose(offer: Offer): Promise<Outcome | undefined> {
    const { forum, open } = this;
    if (offer.changes.length === 0 && !open) return { notices: [] };
    const isEmpty = offer.changes.length === 0 && !open?.hasOtherWork;
    const head = await this.commit(offer);
    const now = await forum?.pulls.latest();
    if (now?.number !== this.pull?.number || now?.status !== this.pull?.status) return undefined;
    const pull = now?.status === 'open' ? now : undefined;
    if (forum && !isEmpty && (head !== this.tip || pull?.base !== forum.pulls.base) && !(await forum.shareBase()))
      return undefined;
    const notices = await this.keepStrayWork();
    if (head && head !== this.tip && !(await this.move(head))) return undefined;

    if (isEmpty) {
      const body = `${WITHDRAWN}\nClosed by freshcorpus: nothing is left to review.`;
      if (pull) await forum?.pulls.update(pull, { state: 'closed', body });
      if (!open?.touchedAt) await this.move(undefined);
      return { notices };
    }
    if (!forum) return { notices: [`Review the branch ${this.name} and merge it, or use --push for a pull request.`] };
    return { url: await this.present(forum.pulls, pull, offer, notices), notices };
  }

  /** The commit that the branch should stand at. */
  private async commit({ changes, base, takenOut, precedents }: Offer): Promise<string | undefined> {
    const { repository, source, open } = this;
    if (open) {
      const wanted = new Set(changes.map(({ path }) => path));
      const withdrawn = [...open.proposed.keys()]
        .filter((path) => !wanted.has(path) && !takenOut.has(path))
        .map((path) => ({ path, url: '', after: base.get(path) }));
      const news = [...changes, ...withdrawn]
        .map((change) => ({ ...change, before: open.files.get(change.path), movedFrom: undefined }))
        .filter(({ before, after }) => before !== after);
      if (open.touchedAt) return commitChanges(repository, source.name, open.head, news);
      const isInConflict = [...open.proposed.values()].some(({ path, before }) => base.get(path) !== before);
      if (news.length === 0 && !isInConflict) return open.head;
    }
    if (changes.length === 0) return undefined;
    return commitChanges(repository, source.name, this.baseCommit, changes, startTrailers(source.name, precedents));
  }

  private async keepStrayWork(): Promise<string[]> {
    if (!this.hasStrayWork) return [];
    const name = `${this.name}-${this.tip?.slice(0, 7)}`;
    await push(this.repository, { ref: `refs/heads/${name}`, commit: this.tip });
    return [`Commits made on ${this.name} after its pull request had ended are now on the branch ${name}.`];
  }

  /** Moves the branch, or deletes it. False if someone else has moved it meanwhile. */
  private async move(commit: string | undefined): Promise<boolean> {
    const { repository, ref, tip = '' } = this;
    if (this.forum) return push(repository, { ref, commit, lease: tip });
    if (commit && this.open?.touchedAt) await advanceBranch(repository, this.name, tip, commit);
    // Unlike `update-ref`, `git branch` refuses to pull a branch from under a work tree.
    else await repository.run(['branch', '--force', ...(commit ? [this.name, commit] : ['--delete', this.name])]);
    return true;
  }

  /** Opens the pull request or brings it up to date, and gives its address. */
  private async present(pulls: Pulls, pull: PullRequest | undefined, offer: Offer, notices: string[]): Promise<string> {
    const mark = `<!-- freshcorpus v1 ${offer.fingerprint} -->`;
    if (pull?.body.includes(mark) && pull.base === pulls.base) return pull.url;
    const { title, body } = await offer.describe();
    const wording = { title, body: `${mark}\n${body}` };
    if (pull) {
      await pulls.update(pull, wording);
      return pull.url;
    }
    const opened = await pulls.open(wording);
    const note = (error: unknown): number => notices.push(messageOf(error));
    await pulls.label(opened, this.source.labels).catch(note);
    await pulls.requestReview(opened, this.source.reviewers).catch(note);
    return opened.url;
  }
}
