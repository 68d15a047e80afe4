import { printable } from '../base/text.ts';

/**
 * The places where GitHub finds a mention, a reference, an address, an emoji or a formula. It looks after the Markdown
 * is rendered, and in the commit that a squash merge makes of a description, so no escape helps: only a break does.
 */
const LIVE = /(?<=@)(?=\S)|(?<=#)(?=\d)|(?<=GH-)(?=\d)|(?<=:)(?=\/\/|[\w+-]+:)|(?<=www)(?=\.)|(?=\$)/gi;
const ZERO_WIDTH_SPACE = '\u200b';
const MARKUP = /[\\`*[\]<>|~&]|(?<![a-z\d])_|_(?![a-z\d])|(?<=^ ?)[#+=-]|(?<=^ ?\d{1,9})[.)](?= |$)/gi;

const flat = (text: string): string => printable(text).replace(/\s+/g, ' ');
const defused = (text: string): string => text.replace(LIVE, ZERO_WIDTH_SPACE);

/** Text from a page, on one line, as GitHub Markdown that shows it and does nothing else. Safe in a table's cell. */
export function inert(text: string): string {
  return defused(flat(text)).replace(MARKUP, '\\$&');
}

/** The same as a code span, for use outside tables. */
export function inertCode(text: string): string {
  const code = defused(flat(text)).replaceAll(`${ZERO_WIDTH_SPACE}$`, '$');
  const fence = '`'.repeat(1 + (code.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 0));
  return fence.length > 1 ? `${fence} ${code} ${fence}` : `${fence}${code}${fence}`;
}

/** A link to a web address. Anything else leaves the label alone. */
export function inertLink(label: string, url: string): string {
  const target = URL.parse(url);
  if (!target || !/^https?:$/.test(target.protocol)) return inert(label);
  // A link to an issue would show up in that issue. This host of GitHub's leads there without a trace.
  if (/^(www\.)?github\.com$/.test(target.host) && /\/(issues|pull|discussions)\/\d/.test(target.pathname))
    target.host = 'redirect.github.com';
  const encoded = (character: string): string => `%${character.charCodeAt(0).toString(16).toUpperCase()}`;
  return `[${inert(label.trim() || url)}](${target.href.replace(/[()<>|\\`]/g, encoded).replace(/&(?=#?\w+;)/g, '&amp;')})`;
}
