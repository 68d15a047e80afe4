export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

export const UNITS = { d: DAY, h: HOUR, m: MINUTE, s: SECOND } as const;

/** In its largest unit, to one decimal: `90m` reads `1.5h`. */
export function formatDuration(milliseconds: number): string {
  const [unit, size] = Object.entries(UNITS).find(([, length]) => milliseconds >= length) ?? ['s', SECOND];
  return `${Number((milliseconds / size).toFixed(1))}${unit}`;
}

/** ISO 8601 in UTC, or nothing for what is not a time. */
export function isoTime(time: string | number | undefined): string | undefined {
  const date = new Date(time ?? Number.NaN);
  return Number.isNaN(date.getTime()) ? undefined : date.toISOString();
}
