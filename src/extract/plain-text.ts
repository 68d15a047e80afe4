import { type Extraction, textExtraction } from './extraction.ts';
import { codeFence, escapeLineStart, escapeText, joinBlocks } from './markdown/syntax.ts';
import { nameOf } from './targets.ts';
import { oneLine, verbatim, without } from './text.ts';

const LONGEST_TITLE = 100;
const BULLET = /^ {0,3}(?:[-*+•]|(\d{1,8})[.)]) +/;

/** Text is not Markdown: its paragraphs are unwrapped and escaped, and what depends on its layout is fenced. */
export function extractPlainText(source: string, url: string, ignore: RegExp[]): Extraction {
  const lines = without(verbatim(source), ignore)
    .split('\n')
    .map((line) => line.trimEnd());
  const blocks = lines
    .join('\n')
    .split(/\n{2,}/)
    .map((block) => block.split('\n').filter(Boolean))
    .filter((block) => block.length);
  const opening = oneLine(blocks[0]?.[0] ?? '');
  const title = /\p{L}/u.test(opening) && opening.length <= LONGEST_TITLE ? opening : nameOf(url);
  return textExtraction(title, joinBlocks(blocks.map(writeBlock)), []);
}

export function paragraph(text: string): string {
  return escapeLineStart(escapeText(oneLine(text)));
}

function writeBlock(lines: string[]): string {
  const [first = '', second = ''] = lines;
  if (lines.length === 2 && /^(={3,}|-{3,})$/.test(second))
    return `${second.startsWith('=') ? '#' : '##'} ${paragraph(first)}`;
  if (BULLET.test(first))
    return lines
      .join('\n')
      .split(/\n(?= {0,3}(?:[-*+•]|\d{1,8}[.)]) )/)
      .map(writeItem)
      .join('\n');
  const indents = new Set(lines.map((line) => line.search(/\S/)));
  const isLaidOut = indents.size > 1 || /^( {4}|\t)/.test(first) || lines.some((line) => /\S( {3}|\t)/.test(line));
  return isLaidOut ? codeFence(lines.join('\n')) : paragraph(lines.join(' '));
}

function writeItem(item: string): string {
  const number = BULLET.exec(item)?.[1];
  return `${number ? `${number}.` : '-'} ${paragraph(item.replace(BULLET, ''))}`;
}
