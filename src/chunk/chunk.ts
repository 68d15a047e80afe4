import { type Block, readBlocks } from './blocks.ts';
import { group } from './group.ts';
import { oneLine, plainText } from './plain.ts';
import { sectionsOf } from './sections.ts';
import { countTokens } from './tokens.ts';
import { trailOf } from './trail.ts';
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

/** A defined term's name, without the parameters or type that follow it. */
function termName({ label }: Block): string {
  return /^.{0,60}?(?= ?\(|$)/su.exec(plainText('term', label))?.[0] ?? '';
}

/** Cuts a page into chunks, in reading order. */
export function chunkPage(page: { title: string; markdown: string }): Piece[] {
  const pieces: Piece[] = [];
  for (const { name: section, headings, units } of sectionsOf(readBlocks(page.markdown))) {
    const trail = trailOf(page.title, headings);
    const groups = group(units).filter((members) => members.some(({ text }) => text.trim()));
    let term: Block | undefined;
    for (const [ordinal, members] of groups.entries()) {
      const first = members[0] as Unit;
      const opening = reopening(first);
      const body = members.map(({ text }) => text).join('');
      const text = opening + body.replace(/^\n+/, '').trimEnd() + closing(groups[ordinal + 1]?.[0]);
      const subject = term && first.block.kind !== 'term' ? termName(term) : '';
      const words = [plainText(first.block.kind, opening), ...members.map(({ plain }) => plain)].join(' ');
      const embedText = `${[trail, subject].filter(Boolean).join(' > ')}\n${oneLine(words)}`.trim() || text;
      pieces.push({ section, ordinal, headings, text, embedText, tokens: countTokens(embedText) });
      term = members.findLast(({ block }) => block.kind === 'term')?.block ?? term;
    }
  }
  return pieces;
}
