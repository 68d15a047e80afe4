import { SECOND } from '../base/time.ts';
import type { SourceState } from '../corpus/state.ts';
import type { Files } from '../git/trees.ts';
import type { Precedent, Proposal, Proposed } from './proposal.ts';
import type { Versions } from './versions.ts';

/** What is on record of a source's review. */
export interface Proposals {
  open?: Proposal;
  /** Those that have ended and may still hold a refusal, newest first. */
  earlier: { precedent: Precedent; proposal: Proposal }[];
}

export interface Refusal extends Proposed {
  /** The file as the reviewer left it. */
  left?: string;
  /** Where it is on record, unless that is the open proposal. */
  precedent?: Precedent;
}

/** Where a source's review stands against its base. */
export interface Standing {
  /** Changes that wait for a reviewer, as they now are at the head of the branch. */
  waiting: Map<string, Proposed>;
  declined: Map<string, Refusal>;
}

/** The changes whose file a reviewer put back as it was, or deleted. */
export function takenOut({ proposed, files }: Proposal, versions: Versions): Refusal[] {
  return [...proposed.values()]
    .map((change) => ({ ...change, left: files.get(change.path) }))
    .filter(({ before, after, left }) => !versions.areSame(left, after) && (!left || versions.areSame(left, before)));
}

export async function readStanding(
  { open, earlier }: Proposals,
  versions: Versions,
  base: Files,
  state: SourceState,
): Promise<Standing> {
  const refusals: Refusal[] = [];
  const waiting = new Map<string, Proposed>();
  if (open) {
    await versions.load(open.proposed.values(), open.files, base);
    const refused = new Map(takenOut(open, versions).map((refusal) => [refusal.path, refusal]));
    for (const [path, change] of open.proposed) {
      const [after, current, refusal] = [open.files.get(path), base.get(path), refused.get(path)];
      const isTakenOver = current && !versions.of(current).contentHash;
      if (refusal) refusals.push(refusal);
      else if (!isTakenOver && !versions.areSame(after, current)) waiting.set(path, { ...change, after });
    }
  }
  for (const { precedent, proposal } of earlier) {
    const isClosed = precedent.verdict === 'closed';
    const changes = [...proposal.proposed.values()];
    // What was merged as we proposed it need not be read.
    const suspects = changes.filter(({ path, after }) => isClosed || proposal.files.get(path) !== after);
    await versions.load(suspects, proposal.files, base);
    const refused = isClosed
      ? changes.map((change) => ({ ...change, left: change.before }))
      : takenOut(proposal, versions);
    for (const refusal of refused) refusals.push({ ...refusal, precedent });
  }

  /** A refusal lapses once the page has changed again, in the corpus or at the site. */
  const stands = ({ path, before, after, left, time }: Refusal): boolean => {
    if (waiting.has(path) || ![before, left].some((blob) => versions.areSame(blob, base.get(path)))) return false;
    const seen = state.pages.get(path);
    // A state from before the proposal, whose time is cut to the second, says nothing about it.
    return !seen || seen.retrieved < time + SECOND || seen.contentHash === versions.of(after).contentHash;
  };
  const declined = new Map<string, Refusal>();
  for (const refusal of refusals)
    if (!declined.has(refusal.path) && stands(refusal)) declined.set(refusal.path, refusal);
  return { waiting, declined };
}
