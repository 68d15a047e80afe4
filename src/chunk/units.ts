import type { Block } from './blocks.ts';
import { plainText } from './plain.ts';
import { countTokens } from './tokens.ts';

/** The smallest thing a chunk is made of: a block, or a part of one that is too long. */
export interface Unit {
  block: Block;
  /** The headings that it stands under, or is the last of. */
  headings: string[];
  text: string;
  plain: string;
  /** In tokens. */
  size: number;
  /** Which of `BREAKS` divides it from the unit before, counting from 1; 0 if it starts its block. */
  cut: number;
}

export const MAX_TOKENS = 224;
/** Link targets cost no tokens, yet stores limit a record's size. */
const CHARACTERS_PER_TOKEN = 32;

/** Where to cut a block that is too long, best first: after lines, sentences, words, or anywhere. */
const BREAKS = [/\n+/g, /(?<=\p{L}{2}[)`"]?[.!?]) +(?!\p{Ll})|[。！？]/gu, /\s+/g, /.{32}/gsu];

function splitAfter(text: string, breaks: RegExp): string[] {
  const ends = Array.from(text.matchAll(breaks), (match) => match.index + match[0].length);
  return [0, ...ends].map((start, index) => text.slice(start, ends[index])).filter(Boolean);
}

export function unitsOf(block: Block, headings: string[]): Unit[] {
  const units: Unit[] = [];
  const add = (text: string, cut: number, tried: number): void => {
    const breaks = BREAKS[tried];
    if (text.length <= MAX_TOKENS * CHARACTERS_PER_TOKEN) {
      const plain = plainText(block.kind, text);
      const size = Math.max(countTokens(plain), text.length / CHARACTERS_PER_TOKEN);
      if (size <= MAX_TOKENS || !breaks) return void units.push({ block, headings, text, plain, size, cut });
    }
    for (const [index, part] of splitAfter(text, breaks as RegExp).entries())
      add(part, index ? tried + 1 : cut, tried + 1);
  };
  add(block.source, 0, 0);
  return units;
}
