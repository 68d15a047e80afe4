import { countTokens as countWhole } from 'gpt-tokenizer/encoding/cl100k_base';

/** A page may quote `<|endoftext|>`, and then it is only text. */
const AS_TEXT = { disallowedSpecial: new Set<string>() };
/** Byte-pair encoding slows down on one long run of letters, so text far longer than a chunk is counted in slices. */
const SLICE = 16_384;

/** The length of a text in cl100k tokens, which is what OpenAI's embedding models charge for. */
export function countTokens(text: string): number {
  let total = 0;
  for (let start = 0; start < text.length; start += SLICE)
    total += countWhole(text.slice(start, start + SLICE), AS_TEXT);
  return total;
}
