import { digest } from '../base/hash.ts';
import type { PageChange } from '../corpus/change.ts';
import type { Destination, Publication } from '../corpus/destination.ts';
import type { Review, SourceState } from '../corpus/state.ts';
import type { Blobs } from '../git/blobs.ts';
import type { Files } from '../git/trees.ts';
import type { Wording } from '../github/pulls.ts';
import type { ReviewBranch } from './branch.ts';
import { combine, type Ground } from './combine.ts';
import { readStanding, takenOut } from './standing.ts';
import { Versions } from './versions.ts';

export interface ReviewContext {
  blobs: Blobs;
  branch: ReviewBranch;
  /** The source's files on the corpus branch. */
  base: Files;
  describe(changes: PageChange[], state: SourceState): Promise<Wording>;
}

/**
 * Sends a source's changes to a reviewer. The crawl sees the corpus as if all that was proposed had been merged, so
 * what waits keeps its timestamps, what was turned down is no change, and both still earn their 304s.
 */
export async function reviewDestination(context: ReviewContext, before: SourceState): Promise<Destination> {
  const { blobs, branch, base, describe } = context;
  const versions = new Versions(blobs);
  const { open, earlier } = await branch.read();
  const { waiting, declined } = await readStanding({ open, earlier }, versions, base, before);
  const ground: Ground = { blobs, versions, base, waiting, open };
  const files = new Map(base);
  const owed = [...before.owed];
  for (const { path, after } of [...declined.values(), ...waiting.values()]) {
    const { url } = versions.of(base.get(path));
    if (after) files.set(path, after);
    // A page whose removal is under review may come back with nothing linking to it.
    else if (files.delete(path) && url) owed.push(url);
  }

  return {
    files,
    state: { ...before, owed: [...new Set(owed)] },
    preview: (found, state) => combine(ground, found, state),
    async publish(found, state): Promise<Publication | undefined> {
      const changes = await combine(ground, found, state);
      const fresh = new Set(found.map(({ path }) => path));
      const refusals = [...declined.values()].filter(({ path }) => !fresh.has(path));
      await blobs.flush();
      const outcome = await branch.propose({
        changes,
        base,
        takenOut: new Set(open && takenOut(open, versions).map(({ path }) => path)),
        precedents: [...new Set(refusals.flatMap(({ precedent }) => precedent ?? []))],
        fingerprint: fingerprintOf(changes, state),
        describe: () => describe(changes, state),
      });
      if (!outcome) return undefined;

      const reviews = new Map<string, Review>();
      const note = (status: Review['status'], change: Omit<PageChange, 'url'>): void => {
        const { path, after, doubt } = change;
        const { url } = versions.of(after ?? change.before);
        const former = waiting.has(path) || status === 'declined' ? before.reviews.get(path) : undefined;
        const since = former?.since ?? firstSeen(ground, change);
        if (url) reviews.set(path, { url, status, since, contentHash: versions.of(after).contentHash, doubt });
      };
      for (const refusal of refusals) note('declined', refusal);
      for (const change of changes) note('waiting', change);
      return {
        changes: changes.filter(({ path }) => fresh.has(path)),
        state: { ...state, reviews, pullRequest: outcome.url },
        review: { branch: branch.name, url: outcome.url, waiting: changes.length, declined: refusals.length },
        notices: outcome.notices,
      };
    },
  };
}

/** For want of a state. A rebuilt branch has new commits, so a file's own time is the better witness where it is new. */
function firstSeen({ versions, waiting }: Ground, { path, before, movedFrom }: Omit<PageChange, 'url'>): number {
  const { time = Date.now(), after } = waiting.get(path) ?? {};
  const { contentHash, contentChangedTime } = versions.of(after);
  const isNewContent = !movedFrom && contentHash !== versions.of(before).contentHash;
  return isNewContent && contentChangedTime ? Math.min(time, Date.parse(contentChangedTime)) : time;
}

/** Of what a description tells. While it stays, the description is neither worked out nor written again. */
function fingerprintOf(changes: PageChange[], { troubles }: SourceState): string {
  const held = [...troubles].flatMap(([path, { kind }]) => (kind ? `${path} ${kind}` : []));
  return digest([...changes.map(({ path, before, after }) => `${path} ${before} ${after}`), ...held.sort()].join('\n'));
}
