const STOP_WORDS = new Set(
  `a about an and are as at be been but by can could did do does for from had has have how i if in into is it its me my
   of on or our should so some that the their them then there these they this to was we were what when where which who
   why will with would you your`.split(/\s+/),
);
/** `pg_dump`, `os.path`, `15.2`, `getUser`, `PQexec`. */
const NAME_LIKE = /[_.\d]|\p{Ll}\p{Lu}|\p{Lu}{2}\p{Ll}/u;

/** What a query asks of keyword search. */
export interface Keywords {
  /** Without the words that every page has. */
  words: string[];
  /** Those that are identifiers or versions, in lower case. Tokenizers break them up, and vectors blur them. */
  names: string[];
  /** Whether it reads as a sentence, and so is less likely to use the page's own words. */
  isSentence: boolean;
}

/** Words joined as in `pg_dump`, `os.path`, `dry-run` or `15.2` stay together. */
export function wordsOf(text: string): string[] {
  return text.match(/[\p{L}\p{M}\p{N}_]+(?:[.-][\p{L}\p{M}\p{N}_]+)*/gu) ?? [];
}

/** In capitals a common word may be the subject: `WITH`, `IN`. */
export function isTelling(word: string): boolean {
  return !STOP_WORDS.has(word.toLowerCase()) || /^[A-Z]{2,}$/.test(word);
}

export function keywordsOf(query: string): Keywords {
  const all = wordsOf(query);
  const telling = all.filter(isTelling);
  return {
    words: telling.length ? telling : all,
    names: telling.filter((word) => NAME_LIKE.test(word)).map((word) => word.toLowerCase()),
    isSentence: telling.length < all.length,
  };
}
