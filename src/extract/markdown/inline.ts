import { codeSpan, destination, escapeText } from './syntax.ts';

export interface Style {
  bold?: boolean;
  italic?: boolean;
  struck?: boolean;
  /** An object, so that two neighbouring links to one address stay two. */
  link?: { url: string; written?: boolean };
  code?: boolean;
}

/** A stretch of a line in one style. Flat runs make `<b><b>a</b></b><b>b</b>` and `<b>ab</b>` the same thing. */
export interface Run {
  text: string;
  style: Style;
  /** Already Markdown: an image or a formula. */
  raw?: boolean;
}

type Mark = 'bold' | 'italic' | 'struck' | 'link';
const MARKS: Mark[] = ['bold', 'link', 'struck', 'italic'];
const DELIMITERS = { bold: '**', italic: '*', struck: '~~' };
const PUNCTUATION = /[\p{P}\p{S}]/u;

interface Piece {
  text: string;
  delimiter?: string;
}

export function writeRuns(runs: Run[]): string {
  const isMarked = runs.some(({ style }) => style.bold || style.italic || style.struck || style.link);
  return (isMarked ? write(runs, MARKS, false) : writeUnmarked(runs)).trim();
}

/** Removes what the patterns match in the line as it reads, whatever runs a match spans. */
export function cutFromRuns(runs: Run[], patterns: RegExp[]): string[] {
  const read = (): string => runs.reduce((line, run) => line + (run.raw ? '\ufffc' : run.text), '');
  const removed: string[] = [];
  let line = read();
  for (const pattern of patterns) {
    const visible = line.trimEnd();
    if (visible.search(pattern) < 0) continue;
    const doomed = new Uint8Array(line.length);
    for (const match of visible.matchAll(pattern)) {
      doomed.fill(1, match.index, match.index + match[0].length);
      if (match[0]) removed.push(match[0]);
    }
    let position = 0;
    let last = ' ';
    for (const run of runs) {
      let kept = '';
      for (const unit of run.raw ? [run.text] : run.text.split('')) {
        if (doomed[position++] || (unit === ' ' && last === ' ')) continue;
        kept += unit;
        last = unit;
      }
      run.text = kept;
      run.raw &&= kept !== '';
    }
    line = read();
  }
  return removed;
}

/** At each point the mark that reaches furthest goes outermost, so that marks nest and never overlap. */
function write(runs: Run[], marks: Mark[], emphasized: boolean): string {
  const pieces: Piece[] = [];
  for (let start = 0; start < runs.length; ) {
    const { mark, end } = furthestMark(runs, start, marks);
    const stretch = runs.slice(start, end);
    start = end;
    if (!mark) {
      pieces.push({ text: writeUnmarked(stretch) });
      continue;
    }
    const inner = write(
      stretch,
      marks.filter((other) => other !== mark),
      emphasized || mark !== 'link',
    );
    const text = inner.trim();
    if (inner.startsWith(' ')) pieces.push({ text: ' ' });
    if (!text) continue;
    if (mark === 'link') pieces.push({ text: `[${text}](${destination(stretch[0]?.style.link?.url ?? '')})` });
    else pieces.push({ text, delimiter: DELIMITERS[mark] });
    if (inner.endsWith(' ')) pieces.push({ text: ' ' });
  }
  return join(
    pieces.filter((piece) => piece.text),
    emphasized,
  );
}

function furthestMark(runs: Run[], start: number, marks: Mark[]): { mark?: Mark; end: number } {
  let best: { mark?: Mark; end: number } = { end: start };
  for (const mark of marks) {
    const value = runs[start]?.style[mark];
    let end = start;
    while (value && runs[end]?.style[mark] === value) end++;
    if (end > best.end) best = { mark, end };
  }
  if (best.mark) return best;
  let end = start + 1;
  while (end < runs.length && !marks.some((mark) => runs[end]?.style[mark])) end++;
  return { end };
}

function writeUnmarked(runs: Run[]): string {
  let written = '';
  let text = '';
  runs.forEach((run, index) => {
    const next = runs[index + 1];
    text += run.text;
    if (!run.raw && next && !next.raw && !next.style.code === !run.style.code) return;
    if (run.raw) written += text;
    else if (!run.style.code) written += escapeText(text);
    else written += text.replace(/\S(?:.*\S)?/, codeSpan);
    text = '';
  });
  return written;
}

function join(pieces: Piece[], emphasized: boolean): string {
  const parts: string[] = [];
  pieces.forEach(({ text, delimiter }, index) => {
    const before = parts.at(-1)?.at(-1) ?? ' ';
    const next = pieces[index + 1];
    const after = next?.delimiter?.[0] ?? next?.text[0] ?? ' ';
    const fits = delimiter && canDelimit(before, text[0], emphasized) && canDelimit(after, text.at(-1), emphasized);
    let part = fits ? delimiter + text + delimiter : text;
    // Losing emphasis loses nothing, but a struck price must not read as the current one.
    if (!fits && delimiter === '~~') part = `${before === ' ' ? '' : ' '}~~${text}~~${after === ' ' ? '' : ' '}`;
    // Two code spans that touch would be read as one, and `!` before a link would make it an image.
    if (before === '`' && part.startsWith('`')) part = ` ${part}`;
    if (before === '!' && part.startsWith('[')) parts.push(`${parts.pop()?.slice(0, -1)}\\!`);
    parts.push(part);
  });
  return parts.join('');
}

/** Whether CommonMark is sure to read a delimiter between these two characters as one. */
function canDelimit(outside: string, inside = '', nested: boolean): boolean {
  if (outside === ' ') return true;
  if (outside === '*' || outside === '~') return false;
  if (PUNCTUATION.test(outside)) return !nested || !PUNCTUATION.test(inside);
  return !nested && /[\p{L}\d]/u.test(inside);
}
