import { applyPatch, structuredPatch } from 'diff';
import { compare } from '../base/text.ts';
import type { PageChange } from '../corpus/change.ts';
import type { Destination, Publication } from '../corpus/destination.ts';
import type { Review, SourceState } from '../corpus/state.ts';
import type { Blobs } from '../git/blobs.ts';
import type { Files } from '../git/trees.ts';
import type { Wording } from '../github/pulls.ts';
import type { ReviewBranch } from './branch.ts';
import { type Standing, Versions } from './standing.ts';

export interface ReviewContext {
  blobs: Blobs;
  branch: ReviewBranch;
  /** The corpus branch's commit, and the source's files in it. */
  base: string;
  baseFiles: Files;
  describe(changes: PageChange[], state: SourceState): Promise<Wording>;
}

/**
 * Sends a source's changes to a reviewer. The crawl sees the corpus as if all that was proposed had been merged, so
 * what waits keeps its timestamps, what was turned down is no change, and both still earn their 304s.
 */
export async function reviewDestination(context: ReviewContext, before: SourceState): Promise<Destination> {
  const { blobs, branch, baseFiles } = context;
  const versions = new Versions(blobs);
  const standing = await branch.read(versions, baseFiles, before);
  const files = new Map(baseFiles);
  const gone: string[] = [];
  for (const { path, after } of [...standing.declined.values(), ...standing.waiting.values()]) {
    if (after) files.set(path, after);
    else if (files.delete(path)) gone.push((await versions.read(path, baseFiles.get(path)))?.url ?? '');
  }

  return {
    files,
    // A page whose removal is under review may come back with nothing linking to it.
    state: { ...before, owed: [...before.owed, ...gone.filter(Boolean)] },
    preview: (changes, state) => combine(context, standing, changes, state),
    async publish(changes, state): Promise<Publication | undefined> {
      const proposal = await combine(context, standing, changes, state);
      const fresh = new Set(changes.map(({ path }) => path));
      const declined = [...standing.declined.values()].filter(({ path }) => !fresh.has(path));
      const precedents = [...new Set(declined.flatMap(({ precedent }) => precedent ?? []))];
      await blobs.flush();
      const outcome = await branch.propose(context.base, proposal, precedents, () => context.describe(proposal, state));
      if (!outcome) return undefined;

      const reviews = new Map<string, Review>();
      for (const [status, list] of [
        ['declined', declined],
        ['waiting', proposal],
      ] as const) {
        for (const { path, after, ...change } of list) {
          const { url = '', contentHash } = (await versions.read(path, after ?? baseFiles.get(path))) ?? {};
          const earlier = before.reviews.get(path);
          const since =
            standing.waiting.has(path) && earlier ? earlier.since : (standing.waiting.get(path)?.time ?? Date.now());
          if (url)
            reviews.set(path, {
              url,
              status,
              since,
              contentHash: after && contentHash,
              doubt: 'doubt' in change ? change.doubt : undefined,
            });
        }
      }
      return {
        changes: proposal.filter(({ path }) => fresh.has(path)),
        state: { ...state, reviews, pullRequest: outcome.url },
        review: { branch: branch.name, url: outcome.url, waiting: proposal.length, declined: declined.length },
        notices: outcome.notices,
      };
    },
  };
}

/** What waits already and what this crawl found, as changes to the base. */
async function combine(
  { blobs, baseFiles, branch }: ReviewContext,
  { waiting }: Standing,
  changes: PageChange[],
  state: SourceState,
): Promise<PageChange[]> {
  const versions = new Versions(blobs);
  const all = new Map<string, PageChange>();
  for (const { path, after, byRules } of waiting.values()) {
    const url = (await versions.read(path, after ?? baseFiles.get(path)))?.url ?? '';
    all.set(path, { path, url, before: baseFiles.get(path), after, byRules, doubt: state.reviews.get(path)?.doubt });
  }
  for (const change of changes) {
    const { path } = change;
    const before = baseFiles.get(path);
    if (await versions.areSame(path, change.after, before)) all.delete(path);
    else
      all.set(path, {
        ...change,
        before,
        ...(waiting.has(path) && (await keepEdits(blobs, branch.proposedBlob(path), change))),
      });
  }
  const proposal = [...all.values()].sort((a, b) => compare(a.path, b.path));
  await pairMoves(versions, proposal);
  return proposal;
}

/** Carries a reviewer's edits over to the site's next version of the page, where they still fit. */
async function keepEdits(
  blobs: Blobs,
  proposed: string | undefined,
  { before, after }: PageChange,
): Promise<Partial<PageChange>> {
  if (!proposed || !before || !after || proposed === before) return {};
  const [ours = '', theirs = '', next = ''] = (
    await Promise.all([proposed, before, after].map((id) => blobs.read(id)))
  ).map(String);
  const merged = applyPatch(next, structuredPatch('', '', ours, theirs, '', '', { context: 1 }));
  return merged === false
    ? { doubt: 'the site has rewritten a passage that a reviewer edited here' }
    : { after: blobs.add(merged) };
}

/** A move is known only to the crawl that saw it, so later runs find it again by content. */
async function pairMoves(versions: Versions, changes: PageChange[]): Promise<void> {
  const removed = new Map<string | undefined, string>();
  for (const { path, before, after } of changes)
    if (!after) removed.set((await versions.read(path, before))?.contentHash, path);
  const paths = new Set(removed.values());
  for (const change of changes) {
    if (change.before || removed.size === 0) change.movedFrom = undefined;
    else if (!paths.has(change.movedFrom ?? ''))
      change.movedFrom = removed.get((await versions.read(change.path, change.after))?.contentHash ?? '');
  }
}
