import { type ChildNode, Comment, Document, Element, isText, type ParentNode, Text } from 'domhandler';
import { Tokenizer, type TokenizerCallbacks } from 'htmlparser2';
import { LIMITS } from '../../base/limits.ts';
import { nestedTooDeep } from '../nesting.ts';
import { BLOCKS, setOf } from './dom.ts';

const VOID = setOf('area base basefont br col embed frame hr img input link meta param source track wbr');
const IN_HEAD = setOf('base link meta noscript script style template title');
/** Old pages open these without end. Repeating one changes nothing that we write, so repeats make no element. */
const FORMATTING = setOf('b big center em font i nobr s small strike strong tt u');
const MOST_REPEATS = 3;
const WALLS = 'table td th caption template svg';

/** The open elements that a start tag ends, and those that shield them from it. */
const IMPLIED_ENDS = new Map(
  [
    ['li', 'li', `ul ol menu dir ${WALLS}`],
    ['dt dd', 'dt dd', `dl ${WALLS}`],
    ['td th', 'td th caption', 'table template'],
    ['tr', 'tr td th caption', 'table template'],
    ['thead tbody tfoot', 'thead tbody tfoot tr td th caption colgroup', 'table template'],
    ['option optgroup', 'option', 'select'],
    ['a', 'a', WALLS],
    ['h1 h2 h3 h4 h5 h6', 'h1 h2 h3 h4 h5 h6', `div ${WALLS}`],
  ].flatMap(([starts = '', ends = '', walls = '']) =>
    starts.split(' ').map((start) => [start, { ends: ends.split(' '), walls: walls.split(' ') }] as const),
  ),
);
const PARAGRAPH_WALLS = `button ${WALLS}`.split(' ');
const INLINE_WALLS = 'table ul ol dl pre'.split(' ');
const HEADINGS = 'h1 h2 h3 h4 h5 h6'.split(' ');

export interface Parsed {
  document: Document;
  /** In document order. */
  elements: Element[];
}

/**
 * htmlparser2's own tree ends an unclosed element only if it is the innermost, so `<li><p>a<li><p>b…` nests without
 * end and in quadratic time. This one ends elements where a browser does, at a constant cost for each tag.
 */
export function parseHtml(html: string): Parsed {
  const tree = new Tree();
  let tag = '';
  let attribs: Record<string, string> = {};
  let attribute = '';
  let value = '';
  const callbacks: TokenizerCallbacks = {
    ontext: (start, end) => tree.text(html.slice(start, end)),
    ontextentity: (code) => tree.text(String.fromCodePoint(code)),
    onopentagname(start, end) {
      tag = html.slice(start, end).toLowerCase();
      attribs = {};
    },
    onattribname(start, end) {
      attribute = html.slice(start, end).toLowerCase();
      value = '';
    },
    onattribdata(start, end) {
      value += html.slice(start, end);
    },
    onattribentity(code) {
      value += String.fromCodePoint(code);
    },
    onattribend() {
      attribs[attribute] ??= value;
    },
    onopentagend: () => tree.open(tag, attribs, false),
    onselfclosingtag: () => tree.open(tag, attribs, true),
    onclosetag: (start, end) => tree.close(html.slice(start, end).toLowerCase()),
    oncomment: (start, end, offset) => tree.comment(html.slice(start, end - offset)),
    oncdata: (start, end, offset) => tree.text(html.slice(start, end - offset)),
    ondeclaration() {},
    onprocessinginstruction() {},
    onend() {},
  };
  const tokenizer = new Tokenizer({}, callbacks);
  tokenizer.write(html);
  tokenizer.end();
  return tree;
}

class Tree implements Parsed {
  readonly document = new Document([]);
  readonly elements: Element[] = [];
  private readonly stack: Element[] = [];
  /** For each name, where in the stack it is open. */
  private readonly depths = new Map<string, number[]>();
  private readonly singletons = new Map<string, Element>();

  constructor() {
    this.open('html', {}, false);
  }

  open(name: string, attribs: Record<string, string>, selfClosing: boolean): void {
    if (name === 'html' || name === 'body' || name === 'head') {
      const first = this.singletons.get(name);
      if (first) first.attribs = { ...attribs, ...first.attribs };
      if (first) return;
    }
    if (FORMATTING.has(name) && (this.depths.get(name)?.length ?? 0) >= MOST_REPEATS) return;
    if (this.stack.at(-1)?.name === 'head' && !IN_HEAD.has(name)) this.popTo(this.stack.length - 1);
    if (BLOCKS.has(name)) this.end(['p'], PARAGRAPH_WALLS);
    const implied = IMPLIED_ENDS.get(name);
    while (implied && this.end(implied.ends, implied.walls));
    const element = new Element(name, attribs);
    this.append(element);
    this.elements.push(element);
    if (name === 'html' || name === 'body' || name === 'head') this.singletons.set(name, element);
    // `<a href=/docs/>` and `<a href="x"/>text</a>` are links in HTML; elsewhere the slash is meant as in XHTML.
    if (VOID.has(name) || (selfClosing && !(name === 'a' && attribs.href))) return;
    if (this.stack.length >= LIMITS.nestingDepth) throw nestedTooDeep();
    const depths = this.depths.get(name) ?? [];
    this.depths.set(name, depths);
    depths.push(this.stack.push(element) - 1);
  }

  close(name: string): void {
    if (name === 'body' || name === 'html') return;
    const names = HEADINGS.includes(name) ? HEADINGS : [name];
    if (name === 'table' || name === 'template' || name === 'svg') this.end(names, []);
    else if (/^t(r|d|h|head|body|foot)$|^caption$/.test(name)) this.end(names, ['table']);
    else if (name === 'br' || name === 'p') this.end(names, PARAGRAPH_WALLS) || this.open(name, {}, true);
    else if (BLOCKS.has(name)) this.end(names, ['table', 'template']);
    // A stray `</b>` or `</span>` ends a paragraph at most, never the list or table that it stands in.
    else this.end(names, INLINE_WALLS);
  }

  text(data: string): void {
    if (this.stack.at(-1)?.name === 'head' && /\S/.test(data)) this.popTo(this.stack.length - 1);
    const last = this.current.children.at(-1);
    if (last && isText(last)) last.data += data;
    else this.append(new Text(data));
  }

  /** Only the comments that bound a streamed part are of use. */
  comment(data: string): void {
    if (/^\/?\$[?!]?$/.test(data)) this.append(new Comment(data));
  }

  private get current(): ParentNode {
    return this.stack.at(-1) ?? this.document;
  }

  private append(node: ChildNode): void {
    const parent = this.current;
    const previous = parent.children.at(-1);
    if (previous) previous.next = node;
    node.prev = previous ?? null;
    node.parent = parent;
    parent.children.push(node);
  }

  private innermost(names: string[]): number {
    let depth = -1;
    for (const name of names) depth = Math.max(depth, this.depths.get(name)?.at(-1) ?? -1);
    return depth;
  }

  private end(names: string[], walls: string[]): boolean {
    const depth = this.innermost(names);
    if (depth < 0 || depth < this.innermost(walls)) return false;
    this.popTo(depth);
    return true;
  }

  private popTo(depth: number): void {
    while (this.stack.length > depth) this.depths.get(this.stack.pop()?.name ?? '')?.pop();
  }
}
