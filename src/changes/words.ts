import { diffArrays } from 'diff';

/** A stretch of a line that was replaced. Passages added or removed whole are edits too, and may span lines. */
export interface Edit {
  removed: string;
  added: string;
  /** The new line on either side of it. */
  left: string;
  right: string;
}

/** A price, a version or a date is one word. Scripts that put no spaces between words go by the character. */
const WORD = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]|\p{Sc}?(?:[\p{L}\p{M}\p{N}_]|(?<=\d)[.,:/-](?=\d))+%?|./gsu;
const MOST_WORD_EDITS = 400;
const SLIVER = 5;
const ISLAND = 24;

interface Span {
  start: number;
  end: number;
  removed: string;
}

export function wordsOf(text: string): string[] {
  return text.match(WORD) ?? [];
}

/** A few words that a rewrite happened to keep only break it up. Table cells stay apart, and so do numbers. */
function joins(last: Span, gap: string, next: string): boolean {
  const size = Math.max(last.removed.length, last.end - last.start);
  const widest = /\d/.test(next) ? 1 : Math.max(SLIVER, Math.min(ISLAND, size / 2));
  return gap.length <= widest && !gap.includes('|');
}

export function diffWords(before: string, after: string): Edit[] {
  const parts = diffArrays(wordsOf(before), wordsOf(after), { maxEditLength: MOST_WORD_EDITS });
  if (!parts) return [{ removed: before, added: after, left: '', right: '' }];
  const spans: Span[] = [];
  let position = 0;
  for (const { value, added, removed } of parts) {
    const text = value.join('');
    const start = position;
    if (!removed) position += text.length;
    if (!added && !removed) continue;
    const last = spans.at(-1);
    const gap = after.slice(last?.end, start);
    const gone = removed ? text : '';
    if (last && joins(last, gap, text)) Object.assign(last, { end: position, removed: last.removed + gap + gone });
    else spans.push({ start, end: position, removed: gone });
  }
  return spans.map(({ start, end, removed }) => {
    const shared = Number(end > start && removed.endsWith(' ') && after[end - 1] === ' ');
    return {
      removed: removed.slice(0, removed.length - shared),
      added: after.slice(start, end - shared),
      left: after.slice(0, start),
      right: after.slice(end - shared),
    };
  });
}
