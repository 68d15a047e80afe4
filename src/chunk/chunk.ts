import { type Block, readBlocks } from './blocks.ts';
import { plainCode, plainInline, plainProse, plainRow } from './plain.ts';
import { countTokens } from './tokens.ts';
import { lastingName, trailOf } from './trail.ts';

export interface Piece {
  /** Names the section within its page, and outlasts renumbering. With `ordinal` it is unique in the page. */
  section: string;
  ordinal: number;
  headings: string[];
  /** The Markdown to store and show. */
  text: string;
  /** The heading trail, then the text without markup. */
  embedText: string;
  /** Of `embedText`, in cl100k. */
  tokens: number;
}

const MAX_TOKENS = 192;
const PLAIN = { heading: () => '', term: plainProse, prose: plainProse, code: plainCode, row: plainRow };

export function chunkPage(page: { title: string; markdown: string }): Piece[] {
  const pieces: Piece[] = [];
  const seen = new Map<string, number>();
  let open: Block[] = [];
  let section = '#0';
  let ordinal = 0;
  let text = '';
  let plain = '';
  let size = 0;
  const flush = (): void => {
    const headings = open.map(({ label }) => plainInline(label).slice(0, 200));
    const embedText = `${trailOf(page.title.slice(0, 200), headings)}\n${plain}`.trim() || text.trim();
    if (text.trim())
      pieces.push({
        section,
        ordinal: ordinal++,
        headings,
        text: text.trim(),
        embedText,
        tokens: countTokens(embedText),
      });
    [text, plain, size] = ['', '', 0];
  };
  for (const block of readBlocks(page.markdown)) {
    if (block.kind === 'heading') {
      if (plain) flush();
      open = [...open.filter(({ depth }) => depth < block.depth), block];
      const name = lastingName(plainInline(block.label).slice(0, 200));
      const occurrence = (seen.get(name) ?? 0) + 1;
      seen.set(name, occurrence);
      [section, ordinal] = [`${name}#${occurrence}`, 0];
    }
    for (const part of block.source.match(/.{1,800}(?:\s|$)|.{1,400}/gsu) ?? []) {
      const words = PLAIN[block.kind](part);
      const tokens = Math.max(countTokens(words), part.length / 32);
      if (size + tokens > MAX_TOKENS) flush();
      text += part;
      plain += words && `${words} `;
      size += tokens;
    }
  }
  flush();
  return pieces;
}
