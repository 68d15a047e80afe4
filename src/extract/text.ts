// Joiners (U+200C, U+200D) stay: they spell words in Persian and build emoji.
// biome-ignore lint/suspicious/noControlCharactersInRegex: control characters are what it removes
const INVISIBLE = /[\0-\x08\x0e-\x1f\x7f-\x9f\xad\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]/g;

const IRREGULAR = /[^ -~]| {2}/;

/** Drops what a reader cannot see and makes every run of spaces, of whatever kind, one plain space. */
export function collapse(text: string): string {
  return IRREGULAR.test(text) ? text.replace(INVISIBLE, '').replace(/\s{2,}|[^\S ]/g, ' ') : text;
}

export function oneLine(text: string): string {
  return collapse(text).trim();
}

/** Like `collapse`, but lines and indentation stay. */
export function verbatim(text: string): string {
  return text.replace(INVISIBLE, '').replace(/[^\S \t\n]/g, ' ');
}

export function without(text: string, patterns: RegExp[]): string {
  return patterns.reduce((rest, pattern) => rest.replace(pattern, ''), text);
}

/** A date in ISO 8601. A date with no zone is read as UTC, so that the machine's own zone never shows. */
export function isoTime(text: string | undefined): string | undefined {
  const [, day, time, zone] =
    /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?) ?(Z|[+-]\d\d:?\d\d)?)?/.exec(text?.trim() ?? '') ?? [];
  const instant = day ? Date.parse(`${day}T${time ?? '00:00'}${zone ?? 'Z'}`) : Number.NaN;
  return Number.isNaN(instant) ? undefined : new Date(instant).toISOString().replace('.000', '');
}
