import { type CheerioAPI, load } from 'cheerio';
import type { Element } from 'domhandler';
import MarkdownIt from 'markdown-it';
import type { Manual } from './manuals.ts';

/** Both sides are read with other parsers than the extractor's: parse5 for the page, markdown-it for the output. */
const renderer = new MarkdownIt({ html: true });
const BREAKS =
  'address,blockquote,br,button,caption,center,dd,div,dt,h1,h2,h3,h4,h5,h6,hr,li,option,p,pre,section,sub,summary,sup,td,th';

type Bag = Map<string, number>;

export interface Truth {
  content: Bag;
  furniture: Bag;
  neutral: Bag;
  code: Bag;
  cells: Bag;
}

export const MEASURES = ['content', 'furniture', 'code', 'cells'] as const;
export type Score = Record<(typeof MEASURES)[number], { kept: number; of: number }>;

function bagOf(items: string[]): Bag {
  const bag: Bag = new Map();
  for (const item of items) bag.set(item, (bag.get(item) ?? 0) + 1);
  return bag;
}

const wordsOf = (text: string) => text.normalize().match(/[\p{L}\d]+/gu) ?? [];

/** Indentation counts; blank lines and the ends of lines do not. */
function codeKey(code: string) {
  const lines = code.replaceAll('\xa0', ' ').replaceAll('\u200b', '').split('\n');
  return lines
    .map((line) => line.trimEnd())
    .filter(Boolean)
    .join('\n');
}

/** Each block of code, as the lines a browser shows. In a table cell, where GFM has no blocks, each line is a span. */
function codeOf($: CheerioAPI, blocks: Element[]) {
  return blocks.flatMap((block) => {
    const codes = $(block).children('code').toArray();
    const samples = codes.length > 1 && $(codes).text().trim() === $(block).text().trim() ? codes : [block];
    return samples
      .map((sample) => codeKey($(sample).clone().find('br').replaceWith('\n').end().text()))
      .filter(Boolean);
  });
}

/** Each cell as its letters and digits, with its column where no cell is merged. */
function cellsOf($: CheerioAPI, tables: Element[], isOutput: boolean) {
  return tables.flatMap((table) => {
    const rows = $(table)
      .children()
      .children('tr')
      .toArray()
      .map((row) => $(row).children('td, th').toArray());
    const isMerged = rows.flat().some(({ attribs }) => Number(attribs.colspan) > 1 || Number(attribs.rowspan) > 1);
    if (!isOutput && !(rows.flat().some(({ name }) => name === 'th') && rows.some((row) => row.length > 1))) return [];
    return rows.flatMap((row) =>
      row.flatMap((cell, column) => {
        const text = wordsOf($(cell).text()).join('');
        if (!text || (!isOutput && cell.name === 'th')) return [];
        return isOutput ? [text, `${column} ${text}`] : [isMerged ? text : `${column} ${text}`];
      }),
    );
  });
}

export function truthOf(html: string, manual: Manual): Truth | undefined {
  const $ = load(html);
  $('script, style, noscript, template').remove();
  const take = (selector = ':not(*)') => {
    const parts = $(selector).remove();
    parts.find(BREAKS).before(' ').after(' ');
    return parts.toArray().flatMap((part) => wordsOf($(part).text()));
  };
  const inner = take(manual.furniture);
  const neutral = take([manual.neutral ?? [], 'button', 'svg'].flat().join());
  const container = $(manual.content);
  const code = codeOf($, container.find('pre').toArray());
  const cells = cellsOf($, container.find('table').toArray(), false);
  const content = take(manual.content);
  if (content.length === 0) return undefined;
  const furniture = [...inner, ...take('body')];
  return {
    content: bagOf(content),
    furniture: bagOf(furniture),
    neutral: bagOf(neutral),
    code: bagOf(code),
    cells: bagOf(cells),
  };
}

export function scoreOf(markdown: string, truth: Truth): Score {
  const $ = load(renderer.render(markdown));
  const cellCode = $('td:has(code)')
    .toArray()
    .map((cell) => codeKey($(cell).clone().find('br').replaceWith('\n').end().text()));
  const code = bagOf(codeOf($, $('pre').toArray()));
  const flush = (text: string) => text.replace(/^\s+/gm, '');
  for (const [block, count] of truth.code)
    if (cellCode.some((cell) => flush(cell).includes(flush(block)))) code.set(block, count);
  const cells = bagOf(cellsOf($, $('table').toArray(), true));
  $(BREAKS).before(' ').after(' ');
  const words = bagOf(wordsOf($.root().text()));
  const share = (expected: Bag, found: (item: string) => number) => {
    const total = { kept: 0, of: 0 };
    for (const [item, count] of expected) {
      total.kept += Math.max(0, Math.min(count, found(item)));
      total.of += count;
    }
    return total;
  };
  const count = (bag: Bag) => (item: string) => bag.get(item) ?? 0;
  return {
    content: share(truth.content, count(words)),
    furniture: share(
      truth.furniture,
      (word) => count(words)(word) - count(truth.content)(word) - count(truth.neutral)(word),
    ),
    code: share(truth.code, count(code)),
    cells: share(truth.cells, count(cells)),
  };
}

/** The page as if written by hand: no landmark, role, class or id says what anything is. */
export function withoutHints(html: string): string {
  const $ = load(html);
  for (const element of $('body, body *').toArray()) {
    if (/^(main|nav|header|footer|aside|article|section)$/.test(element.name)) element.name = 'div';
    for (const name of Object.keys(element.attribs))
      if (/^(class|id|role|rel|accesskey|aria-.*|itemprop)$/.test(name)) delete element.attribs[name];
  }
  return $.html();
}
