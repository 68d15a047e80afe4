import { digest } from '../base/hash.ts';
import { compare } from '../base/text.ts';
import type { Piece } from '../chunk/chunk.ts';
import { chunkId } from '../chunk/id.ts';
import type { Page } from '../corpus/page.ts';
import type { Chunk } from '../store/store.ts';

/** What a source's chunks are built from, besides its files. */
export interface Recipe {
  source: string;
  commit: string;
  model: string;
  metadata: Record<string, string>;
}

export interface Write {
  chunk: Omit<Chunk, 'queryableTime'>;
  embedText: string;
  tokens: number;
  /** The chunk that it overwrites. */
  replaces?: Chunk;
}

/** What must happen for the store to hold one file as a fresh build would. */
export interface PagePlan {
  writes: Write[];
  removals: Chunk[];
  /** Chunks that are right as they are. */
  kept: Chunk[];
  /** Of the whole page: what re-embedding it would cost. */
  tokens: number;
}

type Content = Omit<Chunk, 'contentHash' | 'commit' | 'supersedes' | 'queryableTime'>;

export function contentHashOf({
  id,
  source,
  path,
  url,
  title,
  lang,
  headings,
  section,
  ordinal,
  text,
  metadata,
  embedHash,
}: Content): string {
  const tags = Object.entries(metadata).sort(([a], [b]) => compare(a, b));
  return digest(
    JSON.stringify([id, source, path, url, title, lang, headings, section, ordinal, text, tags, embedHash]),
  );
}

/** A chunk that someone altered in the store keeps its old hash, so the hash is checked against its fields too. */
function isIntact(stored: Chunk, contentHash: string): boolean {
  return stored.contentHash === contentHash && contentHashOf(stored) === contentHash;
}

export function planPage(
  recipe: Recipe,
  path: string,
  page: Page | undefined,
  pieces: Piece[],
  stored: Chunk[],
): PagePlan {
  const { source, commit, model, metadata } = recipe;
  const { url = '', title = '', lang = '', contentChangedTime, sourceModifiedTime } = page ?? {};
  const unmatched = new Map(stored.map((chunk) => [chunk.id, chunk]));
  const plan: PagePlan = { writes: [], removals: [], kept: [], tokens: 0 };
  for (const { section, ordinal, headings, text, embedText, tokens } of pieces) {
    const id = chunkId(source, path, section, ordinal);
    const embedHash = digest(`${model}\n${embedText}`);
    const content = { id, source, path, url, title, lang, headings, section, ordinal, text, metadata, embedHash };
    const contentHash = contentHashOf(content);
    const replaces = unmatched.get(id);
    unmatched.delete(id);
    plan.tokens += tokens;
    if (replaces && isIntact(replaces, contentHash)) {
      plan.kept.push(replaces);
      continue;
    }
    const lineage = { commit, supersedes: replaces?.contentHash ?? '', contentChangedTime, sourceModifiedTime };
    plan.writes.push({ chunk: { ...content, contentHash, ...lineage }, embedText, tokens, replaces });
  }
  plan.removals = [...unmatched.values()];
  return plan;
}
