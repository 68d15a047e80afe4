import { sum } from '../base/collections.ts';
import type { Block } from './blocks.ts';
import { plainInline } from './plain.ts';
import { lastingName, shorten } from './trail.ts';
import { type Unit, unitsOf } from './units.ts';

export interface Section {
  /** Its heading's lasting name, and how many of that name the page has had so far. */
  name: string;
  units: Unit[];
}

/** A shorter section's vector would say little but its trail, and crowd out better hits. */
const TINY_TOKENS = 24;

function splitAtHeadings(blocks: Block[]): Section[] {
  let current: Section = { name: '#0', units: [] };
  const sections = [current];
  const occurrences = new Map<string, number>();
  let open: { level: number; text: string }[] = [];
  let headings: string[] = [];
  for (const block of blocks) {
    if (block.kind === 'heading') {
      const text = shorten(plainInline(block.label.slice(0, 2000)));
      open = [...open.filter(({ level }) => level < block.depth), { level: block.depth, text }];
      headings = open.map(({ text }) => text);
      const name = lastingName(text);
      const occurrence = (occurrences.get(name) ?? 0) + 1;
      occurrences.set(name, occurrence);
      current = { name: `${name}#${occurrence}`, units: [] };
      sections.push(current);
    }
    for (const unit of unitsOf(block, headings)) current.units.push(unit);
  }
  return sections;
}

/** A page's sections. Tiny ones are joined to the next, or at the page's end to the one before. */
export function sectionsOf(blocks: Block[]): Section[] {
  const joined: Section[] = [];
  let waiting: Section[] = [];
  let size = 0;
  const close = (name: string, parts: Section[]): void => {
    joined.push({ name, units: parts.flatMap(({ units }) => units) });
    [waiting, size] = [[], 0];
  };
  for (const section of splitAtHeadings(blocks)) {
    waiting.push(section);
    size += sum(section.units, (unit) => (unit.block.kind === 'heading' ? 0 : unit.size));
    if (size >= TINY_TOKENS) close(section.name, waiting);
  }
  const rest = [...joined.splice(-1), ...waiting.filter(({ units }) => units.length)];
  if (rest[0]) close(rest[0].name, rest);
  return joined;
}
