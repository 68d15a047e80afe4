const AMOUNT = String.raw`(?:(?:about|over|almost|less than|more than) )?(?:\d+|an?|one|a few) ?`;
const UNIT = '(?:sec(?:ond)?|min(?:ute)?|h(?:ou)?r|day|week|month|year|moment|mo|[smhdwy])s?';
const AGO = `${AMOUNT}${UNIT} ago`;
const RECENTLY = `(?:${AGO}|just now|today|yesterday|(?:this|last) (?:week|month|year))`;
const MONTH = String.raw`(?:jan|feb|ma[ry]|apr|ju[nl]|aug|sep|oct|nov|dec)[a-z]*\.?`;
const DATE_WORD = String.raw`(?:\d[\d:./TZ+-]*(?:st|nd|rd|th)?|${MONTH}|(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*|at|[ap]m|utc|gmt|[a-z]{1,2}[sd]?t)`;
const DATE = String.raw`(?=.*\d)${DATE_WORD}(?:,? \(?${DATE_WORD}\)?){0,8}`;
const VERB = '(?:updated?|edited|modified|changed?|reviewed|revised|built|generated|published|posted)';
const PAGE = '(?:(?:this )?(?:page|article|document) (?:was )?)';
const AUTHOR = String.raw`(?: by \S+(?: \S+){0,2})?`;

const STAMPS = [
  `${PAGE}?(?:last )?(?:${VERB}|created|asked|answered):? ${RECENTLY}${AUTHOR}`,
  AGO,
  `(?:${PAGE}?last ${VERB}|${PAGE}${VERB}|generated|built)(?: on| at)?:? ${DATE}${AUTHOR}`,
  String.raw`${PAGE}?(?:generated|rendered|served) in [\d.]+ ?(?:ms|s|seconds)`,
  String.raw`[\d,.]+k? (?:out )?of [\d,.]+k? (?:people |users )?found this (?:\w+ )?(?:helpful|useful)`,
  String.raw`\d+ min(?:ute)?s? read`,
];

/**
 * A remark on the page's age that stands alone in a line, or between separators as in a byline. Within a sentence
 * ("files modified 3 days ago are purged") the same words are content.
 */
export const STAMP = new RegExp(
  String.raw`(?:^|(?<=[a-z]{3}[.!?]) | ?[·•|] | [–—-] )\(?(?:${STAMPS.join('|')})\)?\.?(?=$| ?[·•|] | [–—-] )`,
  'gi',
);
export const LONGEST_BYLINE = 160;

export const RELATIVE_TIME = new RegExp(`^${RECENTLY}$`, 'i');
