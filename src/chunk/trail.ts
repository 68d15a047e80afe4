import { oneLine } from './plain.ts';

const NUMBERING =
  /^(?:(?:Chapter|Part|Appendix|Section) (?:\d+|[IVXL]+|[A-Z])(?:\.\d+)*[.:]|(?:\d+|[A-Z])(?:\.\d+)*\.|\d+(?:\.\d+)+(?= \p{Lu})) /u;
const VERSION = String.raw`v?\d+(?:\.\d+)+(?:-?[a-z]+\.?\d*)?`;
/** `tool@1.2.3`, `Tool 1.2 documentation`, `Page | Tool 1.2`. In `Release 1.2` or `TLS 1.3` the version is the subject. */
const STAMP = new RegExp(
  String.raw`@${VERSION}|\b${VERSION}(?= (?:documentation|docs|manual|reference)\b)|(?<= [|—–·] [^|—–·]+ )${VERSION}$`,
  'gi',
);

/** A heading without the parts that change while its subject stays: its number, and the site's current version. */
export function lastingName(heading: string): string {
  return oneLine(heading.replace(NUMBERING, '').replace(STAMP, ''));
}

/** What goes in front of a chunk's embedded text. A title that only repeats the first heading is left out. */
export function trailOf(title: string, headings: string[]): string {
  const names = headings.map(lastingName);
  const page = lastingName(title);
  const repeats = names[0] && page.startsWith(names[0]);
  return [...new Set(repeats ? names : [page, ...names])].filter(Boolean).join(' > ');
}
