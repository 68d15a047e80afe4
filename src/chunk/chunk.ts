import { type Block, readBlocks } from './blocks.ts';
import { group } from './group.ts';
import { oneLine, plainText } from './plain.ts';
import { sectionsOf } from './sections.ts';
import { countTokens } from './tokens.ts';
import { lastingName, shorten, trailOf } from './trail.ts';
import type { Unit } from './units.ts';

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

/** In characters. A longer header, repeated in every chunk, would outweigh the rows. */
const MAX_REPEATED = 1000;

/** What a chunk that starts inside a table or a code block repeats, so that it reads as one. */
function reopening({ block, cut }: Unit): string {
  const isInside = block.kind === 'row' || (block.kind === 'code' && cut > 0 && block.label);
  return isInside && block.label.length <= MAX_REPEATED ? block.label : '';
}

function closing(next: Unit | undefined): string {
  const fence = next?.block.kind === 'code' && /`{3,}|~{3,}/.exec(reopening(next));
  return fence ? `\n${' '.repeat(fence.index)}${fence[0]}` : '';
}

/** A defined term's name, without the parameters or type that follow it. A numbered caption defines nothing. */
function termName({ label }: Block): string {
  const term = plainText('term', label);
  return lastingName(term) === term ? (/^.{0,60}?(?= ?\(|$)/su.exec(term)?.[0] ?? '') : '';
}

function namesItself({ block }: Unit): boolean {
  return block.kind === 'term' || block.kind === 'heading';
}

/** The headings that all of a chunk's content stands under. */
function sharedHeadings(units: Unit[]): string[] {
  const content = units.filter(({ block }) => block.kind !== 'heading');
  return (content.length ? content : units)
    .map(({ headings }) => headings)
    .reduce((shared, other) => {
      const differs = shared.findIndex((heading, level) => heading !== other[level]);
      return differs < 0 ? shared : shared.slice(0, differs);
    });
}

function wordsOf(units: Unit[], trail: string[]): string {
  const first = units[0] as Unit;
  const parts = units.map(({ block, plain }) => {
    if (block.kind !== 'heading') return plain;
    const name = lastingName(plain);
    return trail.includes(name) ? '' : name;
  });
  return [plainText(first.block.kind, reopening(first)), ...parts].filter(Boolean).join(' ');
}

/** Cuts a page into chunks, in reading order. */
export function chunkPage(page: { title: string; markdown: string }): Piece[] {
  const title = shorten(oneLine(page.title));
  const pieces: Piece[] = [];
  for (const { name: section, units } of sectionsOf(readBlocks(page.markdown))) {
    const groups = group(units).filter((members) => members.some(({ text }) => text.trim()));
    let term = '';
    for (const [ordinal, members] of groups.entries()) {
      const first = members[0] as Unit;
      const body = members.map(({ text }) => text).join('');
      const text = reopening(first) + body.replace(/^\n+/, '').trimEnd() + closing(groups[ordinal + 1]?.[0]);
      const headings = sharedHeadings(members);
      const trail = trailOf(title, headings, namesItself(first) ? '' : term);
      const embedText = `${trail.join(' > ')}\n${wordsOf(members, trail)}`.trim() || text.slice(0, 100);
      pieces.push({ section, ordinal, headings, text, embedText, tokens: countTokens(embedText) });
      const label = members.findLast(namesItself)?.block;
      if (label) term = label.kind === 'term' ? termName(label) : '';
    }
  }
  return pieces;
}
