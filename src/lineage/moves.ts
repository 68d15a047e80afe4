import pMap from 'p-map';
import { parsePage } from '../corpus/page.ts';
import type { Blobs } from '../git/blobs.ts';
import type { FileChange } from '../git/trees.ts';
import { listedName } from './paths.ts';

/**
 * Finds the moves among some changes: the former path of each, by its new one. Commit messages list moves, but only
 * so many, and a squash merge may drop them; those pages are recognised by their content. Mere likeness does not
 * count, for the pages of one site are all alike.
 */
export async function findMoves(blobs: Blobs, changes: FileChange[], messages: string): Promise<Map<string, string>> {
  const gone = changes.filter(({ after }) => !after);
  const come = changes.filter(({ before }) => !before);
  const moves = new Map<string, string>();
  if (gone.length === 0 || come.length === 0) return moves;

  const listed = new Map(
    [...messages.matchAll(/^\s*(\S+) -> (\S+)\s*$/gm)].map(([, from = '', to = '']) => [to, from]),
  );
  const unclaimed = new Set(gone.map(({ path }) => path));
  for (const { path } of come) {
    const name = listedName(path);
    const origin = path.slice(0, -name.length) + listed.get(name);
    if (listed.has(name) && unclaimed.delete(origin)) moves.set(path, origin);
  }

  const identify = (files: FileChange[]): Promise<{ path: string; identity?: string }[]> =>
    pMap(
      files,
      async ({ path, before, after }) => {
        const blob = before ?? after ?? '';
        return { path, identity: parsePage(path, await blobs.read(blob))?.contentHash ?? blob };
      },
      { concurrency: 1000 },
    );
  const origins = Map.groupBy(
    await identify(gone.filter(({ path }) => unclaimed.has(path))),
    ({ identity }) => identity,
  );
  if (origins.size === 0) return moves;
  for (const { path, identity } of await identify(come.filter(({ path }) => !moves.has(path)))) {
    const origin = origins.get(identity)?.shift();
    if (origin) moves.set(path, origin.path);
  }
  return moves;
}
