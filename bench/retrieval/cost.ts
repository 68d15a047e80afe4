import { readBlocks } from '../../src/chunk/blocks.ts';
import { chunkPage } from '../../src/chunk/chunk.ts';
import type { Page } from './manuals.ts';

export const EDITS: Record<string, (sentence: string) => string> = {
  'one word replaced': (sentence) => sentence.replace(/\b[a-z]{4,}(?= [a-z]+ [a-z]+\.$)|\b[a-z]+(?=\.$)/, 'otherwise'),
  'a clause added': (sentence) => `${sentence.slice(0, -1)}, unless it is turned off.`,
  'a sentence added': (sentence) => `${sentence} This behaviour can be changed in the settings of each account.`,
  'a sentence removed': () => '',
};

const SENTENCE = /(?<=^|\. )[A-Z][a-z]*(?: [a-z,]+){5,}\.(?= |$)/gm;

/** Makes an edit to one sentence of each page in turn, and gives the share of edits that embed at most one chunk. */
export function oneChunkShare(pages: Page[], edit: (sentence: string) => string): number {
  const costs = pages.flatMap((page, number) => {
    const prose = readBlocks(page.markdown).filter(({ kind }) => kind === 'prose');
    const sentences = prose.flatMap(({ source }) => source.match(SENTENCE) ?? []);
    const sentence = sentences[number % sentences.length];
    if (!sentence) return [];
    const paid = new Set(chunkPage(page).map(({ embedText }) => embedText));
    const edited = chunkPage({ ...page, markdown: page.markdown.replace(sentence, edit) });
    return [edited.filter(({ embedText }) => !paid.has(embedText)).length];
  });
  return costs.filter((cost) => cost <= 1).length / costs.length;
}

export function chunkingMilliseconds(pages: Page[]): number {
  const start = process.cpuUsage();
  for (const page of pages) chunkPage(page);
  const { user, system } = process.cpuUsage(start);
  return (user + system) / 1000 / pages.length;
}
