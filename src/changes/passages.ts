import { diffArrays } from 'diff';
import { CELL_BREAK, type Line, readLines } from './readable.ts';
import type { SectionChange } from './sections.ts';
import { diffWords, type Edit, wordsOf } from './words.ts';

/** In the order in which a reviewer should see them. The last two change no word. */
export const PASSAGE_KINDS = ['price', 'number', 'wording', 'link', 'numbering'] as const;
export type PassageKind = (typeof PASSAGE_KINDS)[number];

/** One line with its edits, or lines that were added or removed together. */
export interface Passage {
  heading: string;
  kind: PassageKind;
  edits: Edit[];
}

/** Lines that correspond, or, where `isMatch` is false, that stand between such lines. */
interface Stretch {
  before: Line[];
  after: Line[];
  isMatch: boolean;
}

const MOST_LINE_EDITS = 200;
/** `4.2. Title` and `see Table 4.2`. A bare `4.2` may be a version, and stays. */
const SECTION_NUMBER =
  /^(?:\d+|[A-Z])(?:\.\d+)*\.(?= )|(?<=\b(?:Chapter|Section|Table|Figure|Example) )(?:\d+|[A-Z])(?:\.\d+)+|(?<=\b(?:Chapter|Table|Figure|Example) )\d+/g;
const PRICE = /\p{Sc} ?\d|\d ?\p{Sc}|\b(?:USD|EUR|GBP|CHF|JPY) ?\d|\d ?(?:USD|EUR|GBP|CHF|JPY)\b/u;
/** Digits in a longer edit are incidental to a rewrite. */
const SHORT_EDIT = 40;

/** Pairs lines whose keys match, in their order. */
function align<T>(
  { before, after }: Stretch,
  keyOf: (line: Line) => T,
  comparator: (a: T, b: T) => boolean,
): Stretch[] {
  const parts = diffArrays(before.map(keyOf), after.map(keyOf), { comparator, maxEditLength: MOST_LINE_EDITS });
  if (!parts) return [{ before, after, isMatch: false }];
  const stretches: Stretch[] = [];
  let [from, to] = [0, 0];
  for (const { count, added, removed } of parts) {
    const isMatch = !added && !removed;
    if (stretches.at(-1)?.isMatch !== isMatch) stretches.push({ before: [], after: [], isMatch });
    const last = stretches.at(-1) as Stretch;
    if (!added) last.before = before.slice(from, from + count);
    if (!removed) last.after = after.slice(to, to + count);
    [from, to] = [from + (added ? 0 : count), to + (removed ? 0 : count)];
  }
  return stretches;
}

const unnumbered = ({ text }: Line): string => text.replace(SECTION_NUMBER, '');
const vocabulary = ({ text }: Line): Set<string> =>
  new Set(wordsOf(text.slice(0, 1000).replace(/\d+/g, '0')).filter((word) => /[\p{L}\d]/u.test(word)));

/** Pairs what is still unpaired, where lines have this share of their words in common. */
function alignAlike(stretch: Stretch, share: number): Stretch[] {
  const areAlike = (a: Set<string>, b: Set<string>): boolean =>
    2 * [...a].filter((word) => b.has(word)).length >= share * (a.size + b.size);
  return stretch.isMatch ? [stretch] : align(stretch, vocabulary, areAlike);
}

export const isFigure = ({ kind }: Passage): boolean => kind === 'price' || kind === 'number';

export function kindOf({ removed, added, left, right }: Edit): PassageKind {
  const figures = (text: string): string => String(text.match(/\p{Sc}?\d+/gu) ?? '');
  if (figures(removed) === figures(added)) return 'wording';
  const isShort = Math.max(removed.length, added.length) <= SHORT_EDIT;
  const hasPrice = (text: string): boolean => PRICE.test(isShort ? left.slice(-4) + text + right.slice(0, 4) : text);
  const isRow = (removed + added).includes(CELL_BREAK);
  const prices = [removed, added].filter(hasPrice).length;
  if (prices === 2 || (prices === 1 && (isShort || isRow))) return 'price';
  return isShort && (left || right || (removed && added)) ? 'number' : 'wording';
}

function wording(edits: Edit[]): Omit<Passage, 'heading'> {
  const kinds = edits.map(kindOf);
  return { kind: PASSAGE_KINDS.find((kind) => kinds.includes(kind)) ?? 'wording', edits };
}

function compareLines(before: Line, after: Line): Omit<Passage, 'heading'>[] {
  if (unnumbered(before) !== unnumbered(after)) return [wording(diffWords(before.text, after.text))];
  if (before.text !== after.text) return [{ kind: 'numbering', edits: diffWords(before.text, after.text) }];
  const only = (one: Line, other: Line): string => {
    const others = new Set(other.targets);
    return one.targets.filter((target) => !others.has(target)).join(' ');
  };
  const edits = diffWords(only(before, after), only(after, before));
  return edits.length > 0 ? [{ kind: 'link', edits }] : [];
}

function compareStretch({ before, after }: Stretch): Omit<Passage, 'heading'>[] {
  if (before.length === after.length) return before.flatMap((line, index) => compareLines(line, after[index] ?? line));
  const [removed = '', added = ''] = [before, after].map((lines) =>
    lines.map(({ text, targets }) => text || targets.join(' ')).join('\n'),
  );
  return [
    { removed, added: '', left: '', right: '' },
    { removed: '', added, left: '', right: '' },
  ].flatMap((edit) => (edit.removed || edit.added ? wording([edit]) : []));
}

/** What a reader would notice of a section's change. Markup alone gives nothing. */
export function passagesOf({ heading, before, after }: SectionChange): Passage[] {
  return align({ before: readLines(before), after: readLines(after), isMatch: false }, unnumbered, Object.is)
    .flatMap((stretch) => alignAlike(stretch, 0.8))
    .flatMap((stretch) => alignAlike(stretch, 0.5))
    .flatMap(compareStretch)
    .map((passage) => ({ ...passage, heading }));
}
