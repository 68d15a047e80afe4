import { sum } from '../base/collections.ts';
import { chunkPage } from '../chunk/chunk.ts';
import type { Page } from '../corpus/page.ts';

/** What indexing `after` in place of `before` embeds, at most: a store may hold some of the text for other pages. */
export function toEmbed(before: Page[], after: Page[]): { chunks: number; tokens: number } {
  const fresh = new Map<string, number>();
  for (const page of after) for (const { embedText, tokens } of chunkPage(page)) fresh.set(embedText, tokens);
  for (const page of before) for (const { embedText } of chunkPage(page)) fresh.delete(embedText);
  return { chunks: fresh.size, tokens: sum(fresh.values(), (tokens) => tokens) };
}
