import { formatNumber, truncate } from '../base/text.ts';
import { inert, inertLink } from './markdown.ts';

const LONGEST_TEXT = 400;
/** Longer addresses are shown, cut, but not linked. */
const LONGEST_LINK = 500;

/** Text that may come from a page, at a length that keeps a document within GitHub's limits. */
export const prose = (text: string): string => inert(truncate(text, LONGEST_TEXT));

export function pageLink({ url, path = '' }: { url: string; path?: string }): string {
  const label = truncate(url.replace(/^https?:\/\//, '') || path, 100);
  return url.length > LONGEST_LINK ? inert(label) : inertLink(label, url);
}

/** The cells are Markdown already. */
export function table(columns: string[], rows: string[][]): string {
  return [columns, columns.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}

export function bullets<T>(items: T[], line: (item: T) => string, limit = 10): string {
  const more = items.length > limit ? [`… and ${formatNumber(items.length - limit)} more`] : [];
  return [...items.slice(0, limit).map(line), ...more].map((text) => `- ${text}`).join('\n');
}

/** Joins blocks, leaving out the empty ones and those for which there is no room. */
export function document(blocks: string[], room: number): string {
  let length = 0;
  const present = blocks.filter(Boolean);
  const fitting = present.filter((block) => {
    length += block.length + 2;
    return length <= room;
  });
  const cut = fitting.length < present.length ? ['The rest is left out: "freshcorpus status" has it all.'] : [];
  return `${[...fitting, ...cut].join('\n\n')}\n`;
}
