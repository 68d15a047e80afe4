import MarkdownIt from 'markdown-it';
import { oneLine } from '../chunk/plain.ts';

/** Stands between the cells of a table's row. */
export const CELL_BREAK = ' | ';

/** A line of Markdown as it reads on the page. */
export interface Line {
  text: string;
  /** The addresses of its links and images. */
  targets: string[];
}

const parser = new MarkdownIt();
const BLOCK_MARKER = /^\s*(?:(?:>|[-*+] |\d{1,9}[.)] |#{1,6} )\s*)*/;
const NO_WORDS = /^(?:[\s|:-]*|(?:`{3,}|~{3,})[\w+#.-]*)$/;

export function readLine(markdown: string): Line {
  const content = markdown.replace(BLOCK_MARKER, '').trim();
  const tokens = NO_WORDS.test(content) ? [] : (parser.parseInline(content, {})[0]?.children ?? []);
  const text = oneLine(
    tokens
      .map((token) => token.content)
      .join('')
      .replaceAll('<br>', ' '),
  );
  return {
    text: content.startsWith('|') ? text.replace(/^\| ?| ?\|$/g, '') : text,
    targets: tokens.flatMap((token) => String(token.attrGet('href') ?? token.attrGet('src') ?? '') || []),
  };
}

export function readLines(markdown: string): Line[] {
  return markdown
    .split('\n')
    .map(readLine)
    .filter(({ text, targets }) => text || targets.length > 0);
}
