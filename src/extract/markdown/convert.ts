import { type AnyNode, type Element, isTag, isText } from 'domhandler';
import { BLOCKS, find, isBlank, textOf } from '../html/dom.ts';
import { RELATIVE_TIME, STAMP } from '../stamps.ts';
import { isoTime } from '../text.ts';
import { isCodeBlock, writeCode } from './code.ts';
import { type Conversion, Flow } from './flow.ts';
import { writeIcon, writeImage } from './images.ts';
import type { Style } from './inline.ts';
import { writeList } from './list.ts';
import { writeFormula, writeTextWithTex } from './math.ts';
import { joinBlocks, prefixLines } from './syntax.ts';
import { writeTable } from './table.ts';

type Handler = (element: Element, flow: Flow, style: Style) => void;

/** Each level indents every line within it, so deeper lists and quotations are written at this one. */
const DEEPEST_INDENT = 16;

export function toMarkdown(roots: Element[], conversion: Conversion): string {
  const flow = new Flow(conversion);
  for (const root of roots) {
    visit([root], flow, {});
    flow.endParagraph();
  }
  return joinBlocks(flow.finish());
}

function visit(nodes: AnyNode[], flow: Flow, style: Style): void {
  for (const node of nodes) {
    if (isText(node)) {
      if (flow.conversion.typesetsTex && !style.code) writeTextWithTex(node.data, flow, style);
      else flow.text(node.data, style);
    } else if (isTag(node) && !writeFormula(node, flow, style) && !writeIcon(node, flow, style)) {
      if (isCodeBlock(node)) writeCode(node, flow);
      else (HANDLERS.get(node.name) ?? (BLOCKS.has(node.name) ? block : inline))(node, flow, style);
    }
  }
}

const inline: Handler = (element, flow, style) => visit(element.children, flow, style);

const block: Handler = (element, flow, style) => {
  flow.endParagraph();
  inline(element, flow, style);
  flow.endParagraph();
};

/** For controls and badges, which a style sheet sets apart from their neighbours. */
const spaced: Handler = (element, flow, style) => {
  flow.text(' ', style);
  inline(element, flow, style);
  flow.text(' ', style);
};

function marked(mark: 'bold' | 'italic' | 'struck' | 'code'): Handler {
  // Emphasis within code would cut one name into several spans.
  return (element, flow, style) => inline(element, flow, style.code ? style : { ...style, [mark]: true });
}

function blocksOf(nodes: AnyNode[], flow: Flow, style: Style): string[] {
  visit(nodes, flow, style);
  return flow.finish();
}

const heading: Handler = (element, flow, style) => {
  // A heading that was never closed holds the rest of its section.
  const end = element.children.findIndex(
    (child, index) =>
      index > 0 && isTag(child) && /^(p|pre|[uod]l|table)$/.test(child.name) && !isBlank(element.children[0]),
  );
  const own = end < 0 ? element.children : element.children.slice(0, end);
  flow.endParagraph();
  const text = blocksOf(own, flow.nested('line'), { link: style.link }).join(' ');
  const hashes = '#'.repeat(Number(element.name[1]));
  if (text) flow.block(flow.place === 'line' ? text : `${hashes} ${text.replace(/(?<=^| )#+$/, '\\$&')}`);
  visit(element.children.slice(own.length), flow, style);
};

/** A defined term or a label: a paragraph that is bold from end to end. */
const term: Handler = (element, flow, style) => block(element, flow, { ...style, bold: true });

const link: Handler = (element, flow, style) => {
  const { href } = element.attribs;
  const { targets } = flow.conversion;
  const isOwnAnchor = href && targets.isSamePage(href) && /^h[1-6]$/.test((element.parent as Element).name);
  const url = href && !isOwnAnchor ? targets.link(href) : undefined;
  inline(element, flow, url ? { ...style, link: { url } } : style);
};

function shifted(sign: string): Handler {
  return (element, flow, style) => {
    const text = textOf(element, 40);
    const isPlain = !/^[-−+]?[\p{L}\d]/u.test(text) || /^(st|nd|rd|th|tm)$/i.test(text);
    const isCompound = !isPlain && /.[^\p{L}\d.]/u.test(text);
    if (!isPlain) flow.text(isCompound ? `${sign}(` : sign, style);
    inline(element, flow, style);
    if (isCompound) flow.text(')', style);
  };
}

const quotation: Handler = (element, flow, style) => {
  if (flow.place === 'line' || flow.depth >= DEEPEST_INDENT) return block(element, flow, style);
  flow.endParagraph();
  const text = blocksOf(element.children, flow.nested(), style).join('\n\n');
  if (text) flow.block(prefixLines(text, '> ', '> '));
};

const list: Handler = (element, flow, style) => {
  if (flow.place === 'line' || flow.depth >= DEEPEST_INDENT) return block(element, flow, style);
  flow.endParagraph();
  flow.block(writeList(element, (nodes) => blocksOf(nodes, flow.nested(), style)));
};

const table: Handler = (element, flow, style) => {
  flow.endParagraph();
  const linesOf = (cell: Element): string[] => blocksOf(cell.children, flow.nested('line'), {});
  const blocks = flow.place === 'page' ? writeTable(element, linesOf) : undefined;
  if (!blocks) return block(element, flow, style);
  for (const text of blocks) flow.block(text);
};

/** The cells of a table within a cell share a line for each row. */
const cell: Handler = (element, flow, style) => (flow.place === 'line' ? spaced : block)(element, flow, style);

const time: Handler = (element, flow, style) => {
  const day = isoTime(element.attribs.datetime)?.slice(0, 10);
  // In a stamp the phrase goes with its verb; elsewhere the date says the same and holds still.
  const isInStamp = (): boolean => flow.place === 'page' && textOf(element.parent ?? element, 100).search(STAMP) >= 0;
  if (day && RELATIVE_TIME.test(textOf(element, 40)) && !isInStamp()) flow.text(day, style);
  else inline(element, flow, style);
};

const quoted: Handler = (element, flow, style) => {
  flow.text('“', style);
  inline(element, flow, style);
  flow.text('”', style);
};

const checkbox: Handler = ({ attribs }, flow, style) => {
  if (attribs.type === 'checkbox' && 'disabled' in attribs) flow.text('checked' in attribs ? '☑ ' : '☐ ', style);
};

/** Labels within a diagram are text too. */
const drawing: Handler = (element, flow, style) => {
  for (const label of find(element, ({ name }) => name === 'text' || name === 'foreignobject'))
    flow.text(` ${textOf(label)} `, style);
};

const HANDLERS = new Map(
  Object.entries<Handler>({
    'h1 h2 h3 h4 h5 h6': heading,
    'dt summary legend': term,
    'b strong': marked('bold'),
    'i em var cite dfn': marked('italic'),
    's del strike': marked('struck'),
    'code tt kbd samp': marked('code'),
    'ul ol menu dir': list,
    'button label option': spaced,
    'td th': cell,
    'time relative-time': time,
    a: link,
    br: block,
    sup: shifted('^'),
    sub: shifted('_'),
    q: quoted,
    blockquote: quotation,
    table,
    img: writeImage,
    svg: drawing,
    input: checkbox,
  }).flatMap(([names, handler]) => names.split(' ').map((name) => [name, handler] as const)),
);
