import { sum } from '../base/collections.ts';
import { oneLine } from '../chunk/plain.ts';
import { CELL_BREAK, readLines } from './readable.ts';
import { type Edit, wordsOf } from './words.ts';

export interface Silencer {
  /** For `content.ignore`. */
  pattern: string;
  /** Whether it would also drop text that was not part of the edit. */
  isTooWide: boolean;
}

const LONGEST_PATTERN = 240;

/** `@` and `#` go in brackets, where GitHub takes them for no mention and the pattern can be copied as it shows. */
function literal(text: string): string {
  return text
    .replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')
    .replace(/[@#]/g, '[$&]')
    .replace(/:(?=\S)|(?<=GH)-|(?<=www)\\\./gi, (mark) => `[${mark.at(-1)}]`);
}

function bounded(text: string, pattern: string): string {
  return `${/^\w/.test(text) ? '\\b' : ''}${pattern}${/\w$/.test(text) ? '\\b' : ''}`;
}

/** Patterns for values like these two, widest first: all numbers free, then only those from the first that differs. */
function shapes(removed: string, added: string): string[] {
  const [was = [], is = []] = [removed, added].map((text) => text.split(/(\d+)/));
  if (was.length !== is.length || is.some((part, index) => index % 2 === 0 && part !== was[index])) {
    const isHash = [removed, added].every((text) => /^[0-9a-f]{7,}$/.test(text));
    return isHash ? ['\\b[0-9a-f]{7,}\\b'] : [];
  }
  const freeFrom = (first: number): string =>
    bounded(added, is.map((part, index) => (index % 2 === 1 && index >= first ? '\\d+' : literal(part))).join(''));
  return [...new Set([freeFrom(0), freeFrom(is.findIndex((part, index) => part !== was[index]))])];
}

/** The last so many words before an edit, if it has that many. */
function leadOf({ left }: Edit, words: number): string {
  const before = wordsOf(left.slice(-40));
  const start = before.flatMap((word, index) => (word === ' ' ? [] : index)).at(-words);
  return start === undefined ? '' : before.slice(start).join('');
}

/** Rules apply to one table cell at a time. */
function withinCell(edit: Edit): Edit {
  return { ...edit, left: edit.left.split(CELL_BREAK).at(-1) ?? '', right: edit.right.split(CELL_BREAK, 1)[0] ?? '' };
}

function candidatesFor(edits: Edit[], { removed, added }: Edit): string[] {
  const values = [removed.trim(), added.trim()].filter(Boolean).sort((a, b) => b.length - a.length);
  const exact = values.map((value) => bounded(value, literal(value))).join('|');
  const leads = [1, 2].flatMap((words) => {
    const [lead, ...others] = new Set(edits.map((edit) => leadOf(edit, words)));
    return lead && others.length === 0 ? `(?<=${literal(lead)})` : [];
  });
  const general = shapes(removed, added);
  return [
    ...general.flatMap((shape) => leads.map((lead) => lead + shape)),
    // With no words to hold on to, a plain number would match whatever number a page gains later.
    ...general.filter((shape) => shape.replace(/\\(?:b|d\+)?/g, '').length > 1),
    ...leads.map((lead) => `${lead}(?:${exact})`),
    exact,
  ];
}

/**
 * A rule under which these occurrences of one edit are no change. It prefers one that will also cover the edit's
 * next value, unless that would drop other text of these pages.
 */
export function silencerFor(occurrences: Edit[], pages: string[]): Silencer | undefined {
  const edits = occurrences.map(withinCell);
  const [first] = edits;
  if (!first || [first.removed, first.added].some((text) => text.includes('\n') || text.includes(CELL_BREAK)))
    return undefined;
  const cells = pages.flatMap(readLines).flatMap(({ text }) => text.split(CELL_BREAK));
  const expected = first.added.trim() ? edits.length : 0;
  const working = candidatesFor(edits, first).flatMap((pattern) => {
    if (pattern.length > LONGEST_PATTERN) return [];
    const rule = new RegExp(pattern, 'g');
    const rest = (text: string): string => oneLine(text.replace(rule, ''));
    if (edits.some(({ left, removed, added, right }) => rest(left + removed + right) !== rest(left + added + right)))
      return [];
    return { pattern, surplus: Math.max(0, sum(cells, (cell) => cell.match(rule)?.length ?? 0) - expected) };
  });
  const [best] = working.sort((a, b) => a.surplus - b.surplus);
  return best && { pattern: best.pattern, isTooWide: best.surplus > 0 };
}
