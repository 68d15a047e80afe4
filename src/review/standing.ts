import { type Page, parsePage } from '../corpus/page.ts';
import type { SourceState } from '../corpus/state.ts';
import type { Blobs } from '../git/blobs.ts';
import type { Repository } from '../git/repository.ts';
import type { Files } from '../git/trees.ts';
import { isReverted, type Precedent, type Proposal, type Proposed, readProposal } from './proposal.ts';

export interface Refusal extends Proposed {
  /** Where it is on record, unless that is the open proposal. */
  precedent?: Precedent;
}

/** Where a source's review stands against its base. */
export interface Standing {
  /** Changes that wait for a reviewer, as they now are at the head of the branch. */
  waiting: Map<string, Proposed>;
  declined: Map<string, Refusal>;
}

/** Reads files by what they say, so that a person's correction or a later timestamp is no new version. */
export class Versions {
  private readonly blobs: Blobs;

  constructor(blobs: Blobs) {
    this.blobs = blobs;
  }

  async read(path: string, blob: string | undefined): Promise<Page | undefined> {
    return blob ? parsePage(path, await this.blobs.read(blob)) : undefined;
  }

  async areSame(path: string, a: string | undefined, b: string | undefined): Promise<boolean> {
    if (a === b || !a || !b) return a === b;
    const [first, second] = await Promise.all([this.read(path, a), this.read(path, b)]);
    return first?.contentHash !== undefined && first.contentHash === second?.contentHash && first.url === second.url;
  }
}

interface Inputs {
  repository: Repository;
  versions: Versions;
  source: string;
  base: Files;
  state: SourceState;
  open?: Proposal;
  /** The proposal before, and how it ended. */
  ended?: Precedent;
}

export async function readStanding({
  repository,
  versions,
  source,
  base,
  state,
  open,
  ended,
}: Inputs): Promise<Standing> {
  const waiting = new Map<string, Proposed>();
  const refusals: Refusal[] = [];
  if (open) {
    for (const change of open.proposed.values()) {
      const after = open.files.get(change.path);
      if (isReverted(open, change)) refusals.push(change);
      else if (!(await versions.areSame(change.path, after, base.get(change.path))))
        waiting.set(change.path, { ...change, after });
    }
  }

  // Newest first. Each proposal points to all the earlier ones that still mattered, so one step back is enough.
  const precedents = open ? [...open.precedents] : ended ? [ended] : [];
  for (const precedent of precedents) {
    const proposal = await readProposal(repository, source, precedent.head);
    if (!proposal) continue;
    if (precedent === ended) precedents.push(...proposal.precedents);
    for (const change of proposal.proposed.values()) {
      if (precedent.verdict === 'closed' || isReverted(proposal, change)) refusals.push({ ...change, precedent });
    }
  }

  /** A refusal lapses once the page has changed again, in the corpus or at the site. */
  const stands = async ({ path, before, after, time }: Refusal): Promise<boolean> => {
    if (waiting.has(path) || !(await versions.areSame(path, before, base.get(path)))) return false;
    const seen = state.pages.get(path);
    // A commit's time is cut to the second.
    if (!seen || seen.blob === after || seen.retrieved < time + 1000) return true;
    return seen.contentHash === (await versions.read(path, after))?.contentHash;
  };
  const declined = new Map<string, Refusal>();
  for (const refusal of refusals)
    if (!declined.has(refusal.path) && (await stands(refusal))) declined.set(refusal.path, refusal);
  return { waiting, declined };
}
