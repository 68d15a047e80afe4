import type { Files } from '../git/trees.ts';
import type { CorpusBranch } from './branch.ts';
import type { PageChange } from './change.ts';
import type { Destination } from './destination.ts';
import type { SourceState } from './state.ts';

/** Commits a source's changes straight to the corpus branch. */
export function directDestination(
  branch: CorpusBranch,
  source: string,
  base: string | undefined,
  files: Files,
  before: SourceState,
): Destination {
  return {
    files,
    state: { ...before, reviews: new Map(), pullRequest: undefined },
    preview: async (changes) => changes,
    async publish(wanted, state) {
      const uncommitted = wanted.length > 0 ? await branch.uncommitted(source) : new Set<string>();
      const isBlocked = ({ path, movedFrom = '' }: PageChange): boolean =>
        uncommitted.has(path) || uncommitted.has(movedFrom);
      const origins = new Set(wanted.filter(isBlocked).map(({ movedFrom }) => movedFrom));
      const blocked = new Set(wanted.filter((change) => isBlocked(change) || origins.has(change.path)));
      const { commit, changes } = await branch.publish(
        source,
        base,
        wanted.filter((change) => !blocked.has(change)),
      );

      for (const { path, url } of blocked) {
        const earlier = before.pages.get(path);
        if (earlier) state.pages.set(path, earlier);
        else state.pages.delete(path);
        const since = before.troubles.get(path)?.since ?? Date.now();
        state.troubles.set(path, {
          url,
          stage: 'gate',
          kind: 'uncommitted',
          reason: `${path} has uncommitted edits`,
          since,
        });
      }
      const overtaken = wanted.length - blocked.size - changes.length;
      const notices =
        overtaken > 0 ? ['Some files were changed on the branch during the crawl, and are left for the next one.'] : [];
      return { changes, state, commit, notices };
    },
  };
}
