/** Only what a parser could take for syntax is escaped: `a * b` and `snake_case` stay as they are. */
const SPECIAL = /[\\`[\]~]|(?<! )\*|\*(?! )|(?<![\p{L}\d])_|_(?![\p{L}\d])|<(?!=? )|&(?=#?\w+;)/gu;
const MAYBE_SPECIAL = /[\\`[\]~*_<&]/;

export function escapeText(text: string): string {
  return MAYBE_SPECIAL.test(text) ? text.replace(SPECIAL, '\\$&') : text;
}

/** Keeps a line from being read as a heading, quotation, list or rule. */
export function escapeLineStart(line: string): string {
  return line
    .replace(/^(?:#{1,6}(?= |$)|>|[-+*](?= |$)|-(?=[- ]+$))/, '\\$&')
    .replace(/^(\d{1,9})([.)])(?= |$)/, '$1\\$2');
}

function longestBacktickRun(text: string): number {
  return (text.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 0);
}

export function codeSpan(code: string): string {
  const ticks = '`'.repeat(longestBacktickRun(code) + 1);
  const padding = code.startsWith('`') || code.endsWith('`') ? ' ' : '';
  return ticks + padding + code + padding + ticks;
}

export function codeFence(code: string, language = ''): string {
  const fence = '`'.repeat(Math.max(3, longestBacktickRun(code) + 1));
  return `${fence}${language}\n${code}\n${fence}`;
}

export function destination(url: string): string {
  return url.replace(/[\s<>`|\\]/g, encodeURIComponent).replace(/[()]|&(?=#?\w+;)/g, '\\$&');
}

/** Puts `first` before the first line and `rest` before the others. */
export function prefixLines(text: string, first: string, rest: string): string {
  const lines = text.split('\n');
  return lines.map((line, index) => (line ? (index ? rest : first) + line : rest.trimEnd())).join('\n');
}

export function joinBlocks(blocks: string[]): string {
  return blocks.length ? `${blocks.join('\n\n').normalize()}\n` : '';
}
