import { diffArrays } from 'diff';
import { readBlocks } from '../chunk/blocks.ts';
import { plainInline } from '../chunk/plain.ts';
import { lastingName, shorten } from '../chunk/trail.ts';

export interface SectionChange {
  /** The trail, as `Plans > Team`; empty above the first heading. */
  heading: string;
  kind: 'added' | 'removed' | 'changed';
  /** Just the lines that differ. */
  before: string;
  after: string;
}

interface Section {
  position: number;
  headings: string[];
  /** Its heading's first, and no blank ones. */
  lines: string[];
}

/** Aligning lines takes time with the square of their differences. */
const MOST_LINE_EDITS = 300;

/** What makes two sections versions of each other, surest first. */
const LIKENESSES: ((section: Section) => string | number)[] = [
  ({ headings, lines }) => [...headings, ...lines].join('\n'),
  ({ headings }) => headings.map(lastingName).join('\n'),
  ({ lines }) => lines.join('\n'),
  ({ headings }) => lastingName(headings.at(-1) ?? ''),
  ({ lines }) => lines.slice(1).join('\n'),
  ({ position }) => position,
];

function split(markdown: string): Section[] {
  let current: Section = { position: 0, headings: [], lines: [] };
  const sections = [current];
  let open: { depth: number; text: string }[] = [];
  for (const { kind, depth, label, source } of readBlocks(markdown)) {
    if (kind === 'heading') {
      open = [
        ...open.filter((above) => above.depth < depth),
        { depth, text: shorten(plainInline(label.slice(0, 2000))) },
      ];
      current = { position: sections.length, headings: open.map(({ text }) => text), lines: [] };
      sections.push(current);
    }
    for (const line of source.split('\n')) if (line.trim()) current.lines.push(line);
  }
  return sections.filter(({ lines }) => lines.length > 0);
}

/** Each new section's former self. */
function pair(before: Section[], after: Section[]): Map<Section, Section> {
  const pairs = new Map<Section, Section>();
  const unpaired = new Set(before);
  for (const likeness of LIKENESSES) {
    const candidates = Map.groupBy([...unpaired].reverse(), likeness);
    for (const section of after) {
      const former = pairs.has(section) ? undefined : candidates.get(likeness(section))?.pop();
      if (former && unpaired.delete(former)) pairs.set(section, former);
    }
  }
  return pairs;
}

/**
 * A heading that is put into a section, or taken out of one, leaves the lines below it where they were. Takes those out
 * of each unpaired section, and out of the counterpart of the section above it.
 */
function dropRehoused(sections: Section[], pairs: Map<Section, Section>): void {
  sections.forEach((section, index) => {
    const above = sections[index - 1];
    const host = above && !pairs.has(section) && pairs.get(above);
    if (!host) return;
    const [kept, hosted] = [new Set(above.lines), new Set(host.lines)];
    const rehoused = new Set(section.lines.slice(1).filter((line) => hosted.has(line) && !kept.has(line)));
    for (const each of [section, host]) each.lines = each.lines.filter((line) => !rehoused.has(line));
  });
}

function differingLines(before: string[], after: string[]): [string[], string[]] {
  const parts = diffArrays(before, after, { maxEditLength: MOST_LINE_EDITS });
  if (parts) {
    const side = (flag: 'removed' | 'added'): string[] => parts.flatMap((part) => (part[flag] ? part.value : []));
    return [side('removed'), side('added')];
  }
  const without = (lines: string[], others: Set<string>): string[] => lines.filter((line) => !others.has(line));
  const [gone, come] = [without(before, new Set(after)), without(after, new Set(before))];
  return gone.length + come.length > 0 ? [gone, come] : [before, after];
}

/** How two Markdown bodies differ, in reading order. A section that has only moved is no change. */
export function diffSections(before: string, after: string): SectionChange[] {
  if (before === after) return [];
  const [olds, news] = [split(before), split(after)];
  const pairs = pair(olds, news);
  const successors = new Map([...pairs].map(([section, former]) => [former, section]));
  dropRehoused(news, pairs);
  dropRehoused(olds, successors);
  const removed = new Set(olds.filter((section) => !successors.has(section)));
  return [...removed, ...news]
    .sort((a, b) => a.position - b.position)
    .flatMap((section): SectionChange[] => {
      const heading = section.headings.join(' > ');
      const former = pairs.get(section);
      if (!former) {
        const text = section.lines.join('\n');
        return removed.has(section)
          ? [{ heading, kind: 'removed', before: text, after: '' }]
          : [{ heading, kind: 'added', before: '', after: text }];
      }
      const [gone, come] = differingLines(former.lines, section.lines);
      if (gone.length + come.length === 0) return [];
      return [{ heading, kind: 'changed', before: gone.join('\n'), after: come.join('\n') }];
    });
}
