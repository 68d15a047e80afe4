/** `count(1200, 'page')` is `1,200 pages`. */
export function count(amount: number, noun: string): string {
  return `${formatNumber(amount)} ${noun}${amount === 1 ? '' : 's'}`;
}

export function formatNumber(amount: number): string {
  return String(Math.round(amount)).replace(/\B(?=(\d{3})+$)/g, ',');
}

/**
 * Makes untrusted text safe for a terminal or a runner's log: no control or direction characters but line ends
 * and tabs, and neither of the markers by which a runner recognises a command.
 */
export function printable(text: string): string {
  return text
    .replace(/(?![\n\t])[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, '')
    .replace(/^([^\S\n]*):(?=:)/gm, '$1: ')
    .replaceAll('##[', '## [');
}

export function truncate(text: string, length: number): string {
  return text.length <= length ? text : `${text.slice(0, length - 1).replace(/[\ud800-\udbff]$/, '')}…`;
}

/** Orders by code unit, which unlike `localeCompare` is the same on every machine. */
export function compare(a: string, b: string): number {
  return Number(a > b) - Number(a < b);
}
