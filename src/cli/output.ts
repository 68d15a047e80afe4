import type { Progress } from '../base/progress.ts';
import { formatNumber, printable, truncate } from '../base/text.ts';
import { SECOND } from '../base/time.ts';

const isLive = Boolean(process.stderr.isTTY);
const CLEAR_LINE = '\r\x1b[K';
let isProgressShown = false;

function clearProgress(): void {
  if (isProgressShown) process.stderr.write(CLEAR_LINE);
  isProgressShown = false;
}

/** A line that rewrites itself in a terminal, and in a log a new line now and then. Quick work shows none. */
export function showProgress(): Progress {
  const pause = isLive ? SECOND / 10 : 5 * SECOND;
  let last = performance.now();
  return (activity, done, total) => {
    if (performance.now() - last < pause) return;
    last = performance.now();
    const amount = done === undefined ? '' : ` ${[done, total ?? []].flat().map(formatNumber).join(' of ')}`;
    const line = printable(activity + amount);
    isProgressShown = isLive;
    process.stderr.write(isLive ? CLEAR_LINE + truncate(line, (process.stderr.columns || 80) - 1) : `${line}\n`);
  };
}

/** All output may hold text from pages, so all of it goes through here. */
export function print(text: string, stream: NodeJS.WriteStream = process.stdout): void {
  clearProgress();
  if (text) stream.write(`${printable(text)}\n`);
}

export function printJson(value: unknown): void {
  clearProgress();
  // The escapes keep the value as it is, and the text harmless to terminals and runners.
  const escaped = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  process.stdout.write(
    `${JSON.stringify(value, undefined, 2).replace(/[\x7f-\x9f\u202a-\u202e\u2066-\u2069]|#(?=#\[)/g, escaped)}\n`,
  );
}

export function printError(message: string): void {
  print(`error: ${message}`, process.stderr);
}
