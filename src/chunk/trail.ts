import { oneLine } from './plain.ts';

const NAMED_NUMBER = /(?:Chapter|Part|Appendix|Section|Table|Figure|Example) (?:\d+|[IVXL]+|[A-Z])(?:\.\d+)*[.:]/;
const DOTTED_NUMBER = /(?:\d+|[A-Z])(?:\.\d+)*\./;
/** `4.2 Seals` is numbered; `4.0 Seals` and `4.2 Release notes` name a version. */
const BARE_NUMBER = /\d+(?:\.[1-9]\d*)+(?= (?!Release|Change|Upgrad|Migrat)[A-Z])/;
const NUMBERING = new RegExp(`^(?:${NAMED_NUMBER.source}|${DOTTED_NUMBER.source}|${BARE_NUMBER.source}) `);
const VERSION = String.raw`v?\d+(?:\.\d+)+(?:-?[a-z]+\.?\d*)?`;
/** `tool@1.2.3`, `Tool 1.2 documentation`, `Page | Tool 1.2`. In `Release 1.2` or `TLS 1.3` the version is the subject. */
const STAMP = new RegExp(
  String.raw`@${VERSION}|\b${VERSION}(?= (?:documentation|docs|manual|reference)\b)|(?<= [|—–·] [^|—–·]+ )${VERSION}$`,
  'gi',
);
const ANY_VERSION = new RegExp(String.raw`\b${VERSION}`);

/** Names go in front of every chunk below them, so their length is bounded. */
export function shorten(name: string): string {
  return name.replace(/^(.{160}).+/su, '$1…');
}

/** A heading without the parts that change while its subject stays: its number, and the site's current version. */
export function lastingName(heading: string): string {
  return oneLine(heading.replace(NUMBERING, '').replace(STAMP, ''));
}

/**
 * What goes in front of a chunk's embedded text, from the nearest name outwards, since a model heeds first words most.
 * A title that only repeats the first heading is left out.
 */
export function trailOf(title: string, headings: string[], term: string): string[] {
  const names = headings.map(lastingName);
  const page = lastingName(title);
  const repeats = names[0] && page.startsWith(names[0]);
  const outermostFirst = [...new Set(repeats ? names : [page, ...names])];
  // Vectors blur digits, so that one release's notes pass for another's. Said twice, the version counts for more.
  const version = ANY_VERSION.exec(outermostFirst.join(' '))?.[0] ?? '';
  return [version, term, ...outermostFirst.reverse()].filter(Boolean);
}
