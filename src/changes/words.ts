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
const MOST_WORD_EDITS = 120;
/** Two edits that so little separates read better as one. Table cells stay apart. */
const SLIVER = /^[^|]{1,5}$/;

export function wordsOf(text: string): string[] {
  return text.match(WORD) ?? [];
}

export function diffWords(before: string, after: string): Edit[] {
  const parts = diffArrays(wordsOf(before), wordsOf(after), { maxEditLength: MOST_WORD_EDITS });
  if (!parts) return [{ removed: before, added: after, left: '', right: '' }];
  const spans: { start: number; end: number; removed: string }[] = [];
  let position = 0;
  for (const { value, added, removed } of parts) {
    const text = value.join('');
    const start = position;
    if (!removed) position += text.length;
    if (!added && !removed) continue;
    const last = spans.at(-1);
    const gap = after.slice(last?.end, start);
    const gone = removed ? text : '';
    if (last && (!gap || SLIVER.test(gap))) Object.assign(last, { end: position, removed: last.removed + gap + gone });
    else spans.push({ start, end: position, removed: gone });
  }
  return spans.map(({ start, end, removed }) => ({
    removed,
    added: after.slice(start, end),
    left: after.slice(0, start),
    right: after.slice(end),
  }));
}
