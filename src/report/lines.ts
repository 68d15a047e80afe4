import { formatNumber } from '../base/text.ts';

const LISTED = 5;

export const shortCommit = (id: string): string => id.slice(0, 7);
/** `2026-03-01 14:05`, in UTC. */
export const shortTime = (iso: string): string => iso.slice(0, 16).replace('T', ' ');
export const indent = (lines: string[]): string[] => lines.map((line) => line && `  ${line}`);

export function abridged(lines: string[], limit: number = LISTED): string[] {
  return lines.length <= limit + 1
    ? lines
    : [...lines.slice(0, limit), `… and ${formatNumber(lines.length - limit)} more`];
}

/** Rows in aligned columns. */
export function aligned(rows: string[][]): string[] {
  const widths = (rows[0] ?? []).map((_, column) => Math.max(...rows.map((row) => row[column]?.length ?? 0)));
  return rows.map((row) =>
    row
      .map((cell, column) => cell.padEnd(widths[column] ?? 0))
      .join('  ')
      .trimEnd(),
  );
}
