import type { Element } from 'domhandler';
import { childElements } from '../html/dom.ts';
import { isDataTable, type Row, rowsOf } from '../html/tables.ts';
import { escapeLineStart } from './syntax.ts';

/** A longer merged cell is written once, where it starts. */
const LONGEST_REPEAT = 400;
const MOST_HEAD_ROWS = 4;
const SIGNS: [RegExp, string][] = [
  [/^[✓✔✅☑🗸]\ufe0f?$/u, 'Yes'],
  [/^[✗✘✕✖❌❎]\ufe0f?$/u, 'No'],
];

/** The caption and the GFM table, or nothing if the element only lays out the page. */
export function writeTable(table: Element, linesOf: (cell: Element) => string[]): string[] | undefined {
  if (!isDataTable(table)) return undefined;
  const rows = rowsOf(table);
  const grid = gridOf(rows);
  if (!grid) return undefined;
  const texts = new Map(rows.flatMap((row) => row.cells.map((cell) => [cell, cellText(linesOf(cell))] as const)));
  const width = grid.reduce((widest, row) => Math.max(widest, row.length), 0);
  const written = new Set<Element>();
  const lines = grid.map((row) =>
    Array.from(row, (cell, column) => {
      const text = (cell && texts.get(cell)) ?? '';
      const isBanner = column > 0 && row[0] === cell && row[width - 1] === cell;
      if (!cell || isBanner || (written.has(cell) && text.length > LONGEST_REPEAT)) return '';
      written.add(cell);
      return text;
    }),
  );
  const firstValues = rows.findIndex((row) => !row.isHead);
  const headRows = firstValues < 0 ? 1 : Math.min(firstValues, MOST_HEAD_ROWS);
  const head = Array.from({ length: width }, (_, column) =>
    [...new Set(lines.slice(0, headRows).map((line) => line[column]))].filter(Boolean).join(' / '),
  );
  const body = lines.slice(headRows).filter((line) => line.some(Boolean));
  const captions = childElements(table).filter(({ name }) => name === 'caption');
  const text = [head, head.map(() => '---'), ...body].map((line) => `| ${line.join(' | ')} |`).join('\n');
  return [...captions.flatMap(linesOf).map(escapeLineStart), body.length || head.some(Boolean) ? text : ''];
}

function cellText(lines: string[]): string {
  const text = lines.join('<br>').replaceAll('|', '\\|');
  return SIGNS.find(([sign]) => sign.test(text))?.[1] ?? text;
}

/** Each cell in every slot that it spans; nothing if the spans would blow the table up out of all proportion. */
function gridOf(rows: Row[]): (Element | undefined)[][] | undefined {
  const grid = rows.map((): (Element | undefined)[] => []);
  const widest = rows.reduce((most, row) => Math.max(most, row.cells.length), 0);
  let budget = rows.reduce((slots, row) => slots + 16 * row.cells.length, 256);
  for (const [top, { cells }] of rows.entries()) {
    let left = 0;
    for (const cell of cells) {
      while (grid[top]?.[left]) left++;
      const down = cell.attribs.rowspan === '0' ? rows.length : span(cell.attribs.rowspan);
      // `colspan=100` is a way to say "the whole row".
      const across =
        cells.length === 1
          ? Math.min(span(cell.attribs.colspan), Math.max(widest, grid[0]?.length ?? 0))
          : span(cell.attribs.colspan);
      for (const row of grid.slice(top, top + down)) {
        budget -= across + Math.max(0, left - row.length);
        if (budget < 0) return undefined;
        for (let column = left; column < left + across; column++) row[column] ??= cell;
      }
      left += across;
    }
  }
  return grid;
}

function span(value = ''): number {
  return Math.max(1, Number.parseInt(value, 10) || 1);
}
