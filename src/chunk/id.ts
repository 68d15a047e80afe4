import { stableId } from '../base/hash.ts';

/** A chunk's id comes from its place, so an edit overwrites its predecessor and a neighbour needs no search. */
export function chunkId(source: string, path: string, section: string, ordinal: number): string {
  return stableId(source, path, section, ordinal);
}
