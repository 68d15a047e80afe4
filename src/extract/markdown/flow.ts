import { sum } from '../../base/collections.ts';
import { LONGEST_BYLINE, STAMP } from '../stamps.ts';
import type { Targets } from '../targets.ts';
import { collapse } from '../text.ts';
import { cutFromRuns, type Run, type Style, writeRuns } from './inline.ts';
import { escapeLineStart } from './syntax.ts';

/** What the conversion of one page needs to know. */
export interface Conversion {
  targets: Targets;
  ignore: RegExp[];
  /** The page loads a script that typesets the TeX in its text. */
  typesetsTex: boolean;
  onDrop: (text: string, why: string) => void;
}

/** Where the blocks will go. A heading or a table cell has one line, so it takes no block syntax. */
export type Place = 'page' | 'line';

function isByline(runs: Run[]): boolean {
  return (
    !runs.some(({ style }) => style.code) && sum(runs, ({ text, raw }) => (raw ? 1 : text.length)) <= LONGEST_BYLINE
  );
}

/** Collects text into paragraphs, and paragraphs and other blocks into a sequence. */
export class Flow {
  readonly conversion: Conversion;
  readonly place: Place;
  /** How many lists and quotations lie around it. */
  readonly depth: number;
  private readonly blocks: string[] = [];
  private runs: Run[] = [];
  private afterSpace = true;

  constructor(conversion: Conversion, place: Place = 'page', depth = 0) {
    this.conversion = conversion;
    this.place = place;
    this.depth = depth;
  }

  nested(place: Place = this.place): Flow {
    return new Flow(this.conversion, place, this.depth + 1);
  }

  text(source: string, style: Style): void {
    const collapsed = collapse(source);
    const text = this.afterSpace && collapsed.startsWith(' ') ? collapsed.slice(1) : collapsed;
    if (text) this.add({ text, style });
  }

  raw(markdown: string, style: Style): void {
    this.add({ text: markdown, style, raw: true });
  }

  block(markdown: string): void {
    this.endParagraph();
    if (markdown) this.blocks.push(markdown);
  }

  endParagraph(): void {
    const { runs } = this;
    if (runs.length === 0) return;
    this.runs = [];
    this.afterSpace = true;
    const { ignore, onDrop } = this.conversion;
    if (ignore.length) for (const text of cutFromRuns(runs, ignore)) onDrop(text, 'content.ignore');
    if (this.place === 'page' && isByline(runs))
      for (const text of cutFromRuns(runs, [STAMP])) onDrop(text, 'a time stamp or counter');
    const line = writeRuns(runs);
    if (!line) return;
    this.blocks.push(this.place === 'page' ? escapeLineStart(line) : line);
    for (const { style } of runs) if (style.link) style.link.written = true;
  }

  finish(): string[] {
    this.endParagraph();
    return this.blocks;
  }

  private add(run: Run): void {
    // A link around a whole card is written once, on its first line.
    if (run.style.link?.written) run.style = { ...run.style, link: undefined };
    this.runs.push(run);
    this.afterSpace = run.text.endsWith(' ');
  }
}
