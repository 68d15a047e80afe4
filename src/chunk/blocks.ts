import MarkdownIt, { type Token } from 'markdown-it';

/** A leaf of the Markdown tree. The blocks' sources, end to end, are the whole page. */
export interface Block {
  kind: 'heading' | 'term' | 'aside' | 'prose' | 'code' | 'row' | 'html';
  source: string;
  /** How many lists and quotes it lies in; for a heading, its level. */
  depth: number;
  /** Whether it is the first block of a list item. */
  opensItem: boolean;
  /** A heading's or term's own text; a row's table header; a code block's opening fence. */
  label: string;
}

const parser = new MarkdownIt({ html: true }).disable('reference');
/** A defined term or a caption. A bold link is an entry in a list of contents. */
const WHOLLY_BOLD = /^\*\*(?!\[)(?:[^*\\]|\\.|\*(?!\*)){1,400}\*{2,3}$/s;
/** A box's label may be marked up as a heading or in bold, but what follows the box is not about it. */
const ASIDE = /^\**(?:note|tip|hint|info|important|caution|warning|danger):?\**$/i;

/** Reads block structure alone: inline parsing would cost several times as much. */
export function readBlocks(markdown: string): Block[] {
  const text = markdown.replace(/\r\n?/g, '\n');
  const lines = text.split('\n');
  const tokens: Token[] = [];
  parser.block.parse(text, parser, {}, tokens);

  const starts: number[] = [];
  const blocks: Block[] = [];
  let depth = 0;
  let opensItem = false;
  const add = (line: number, kind: Block['kind'], label = '', level = depth): void => {
    starts.push(blocks.length ? line : 0);
    blocks.push({ kind, source: '', depth: level, opensItem, label });
    opensItem = false;
  };
  let tableLine = 0;
  let tableHeader = '';
  tokens.forEach(({ type, map, tag, nesting }, index) => {
    const line = map?.[0] ?? 0;
    const inline = tokens[index + 1]?.content ?? '';
    if (tag === 'li' || tag === 'blockquote') depth += nesting;
    if (type === 'list_item_open') opensItem = true;
    else if ((type === 'heading_open' || type === 'paragraph_open') && ASIDE.test(inline)) add(line, 'aside');
    else if (type === 'heading_open' && depth === 0) add(line, 'heading', inline, Number(tag[1]));
    else if (type === 'paragraph_open' && depth === 0 && WHOLLY_BOLD.test(inline)) add(line, 'term', inline);
    else if (type === 'paragraph_open' || type === 'heading_open') add(line, 'prose');
    else if (type === 'fence') add(line, 'code', `${lines[line]}\n`);
    else if (type === 'code_block') add(line, 'code');
    else if (type === 'html_block') add(line, 'html');
    else if (type === 'table_open') {
      tableLine = line;
      tableHeader = `${lines[line]}\n${lines[line + 1]}\n`;
      add(line, 'row');
    } else if (type === 'tr_open' && line > tableLine) add(line, 'row', tableHeader);
  });
  if (!blocks.length && text.trim()) add(0, 'prose');
  blocks.forEach((block, index) => {
    block.source = `${lines.slice(starts[index], starts[index + 1]).join('\n')}\n`;
  });
  return blocks;
}
