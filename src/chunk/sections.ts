import { sum } from '../base/collections.ts';
import type { Block } from './blocks.ts';
import { plainInline } from './plain.ts';
import { lastingName, shorten } from './trail.ts';
import { type Unit, unitsOf } from './units.ts';

export interface Section {
  /** Its heading's lasting name, and how many of that name the page has had so far. */
  name: string;
  headings: string[];
  units: Unit[];
}

/** A section that says less than this before its first subsection is joined to it. */
const TINY_TOKENS = 24;

export function sectionsOf(blocks: Block[]): Section[] {
  let current: Section = { name: '#0', headings: [], units: [] };
  const sections = [current];
  const occurrences = new Map<string, number>();
  let open: { level: number; text: string }[] = [];

  for (const block of blocks) {
    if (block.kind !== 'heading') {
      for (const unit of unitsOf(block)) current.units.push(unit);
      continue;
    }
    const text = shorten(plainInline(block.label.slice(0, 2000)));
    const isSubsection = block.depth > (open.at(-1)?.level ?? 0);
    const isTiny = sum(current.units, (unit) => (unit.plain ? unit.size : 0)) < TINY_TOKENS;
    open = [...open.filter(({ level }) => level < block.depth), { level: block.depth, text }];
    const name = lastingName(text);
    const occurrence = (occurrences.get(name) ?? 0) + 1;
    occurrences.set(name, occurrence);
    // The trail carries a heading's words, unless it had to be shortened.
    const heading = unitsOf(block).map((unit) =>
      text.endsWith('…') ? unit : { ...unit, plain: '', size: unit.text.length / 32 },
    );
    const carried = isSubsection && isTiny ? current.units.splice(0) : [];
    current = { name: `${name}#${occurrence}`, headings: open.map(({ text }) => text), units: carried.concat(heading) };
    sections.push(current);
  }
  return sections;
}
