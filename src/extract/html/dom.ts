import { type AnyNode, type Element, hasChildren, isTag, isText, type ParentNode } from 'domhandler';
import { oneLine } from '../text.ts';

export function setOf(words: string): Set<string> {
  return new Set(words.split(/\s+/));
}

export const BLOCKS = setOf(`address article aside blockquote body caption center dd details dialog dir div dl dt
  fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr html legend li listing main menu nav ol p
  pre section summary table tbody td tfoot th thead tr ul xmp`);

const GUTTER =
  /(^|[ _-])(linenos?|linenodiv|line-?num(bers?)?(-rows|-wrapper)?|lnt?|gutter|blob-num|ln-numbers|gl)( |$)/i;
const ICON_FONT = /(^| )material-(icons|symbols)/;

export function isHeading({ name }: Element): boolean {
  return /^h[1-6]$/.test(name);
}

export function childElements(parent: ParentNode): Element[] {
  return parent.children.filter(isTag);
}

/** Nearest first. */
export function ancestorsOf(node: AnyNode, limit = Number.POSITIVE_INFINITY): Element[] {
  const ancestors: Element[] = [];
  for (let parent = node.parent; parent && isTag(parent) && ancestors.length < limit; parent = parent.parent)
    ancestors.push(parent);
  return ancestors;
}

/** The outermost matches below a node, in document order, among the first `budget` elements. */
export function find(
  root: ParentNode,
  test: (element: Element) => boolean,
  budget = Number.POSITIVE_INFINITY,
): Element[] {
  const found: Element[] = [];
  let left = budget;
  const visit = (parent: ParentNode): void => {
    for (const child of parent.children) {
      if (!isTag(child)) continue;
      if (left-- <= 0) return;
      if (test(child)) found.push(child);
      else visit(child);
    }
  };
  visit(root);
  return found;
}

export function rawText(node: AnyNode): string {
  if (isText(node)) return node.data;
  return hasChildren(node) ? node.children.map(rawText).join('') : '';
}

/** The text as it reads, on one line. With a limit it stops soon after, so asking about a large element is cheap. */
export function textOf(root: AnyNode, limit = Number.POSITIVE_INFINITY): string {
  let text = '';
  let steps = limit * 4;
  const visit = (node: AnyNode): void => {
    if (isText(node)) text += node.data.slice(0, limit * 20).replace(/\s+/g, ' ');
    if (!hasChildren(node)) return;
    const gap = isTag(node) && (BLOCKS.has(node.name) || node.name === 'br') ? ' ' : '';
    text += gap;
    for (const child of node.children) {
      if (text.length > limit * 3 || steps-- < 0) return;
      visit(child);
    }
    text += gap;
  };
  visit(root);
  return oneLine(text);
}

export function isBlank(node: AnyNode | undefined): boolean {
  if (!node) return true;
  if (isTag(node)) return node.name !== 'img' && node.children.every(isBlank);
  return !isText(node) || !/\S/.test(node.data);
}

/** The nearest sibling on one side that shows anything, if it is close. */
export function neighbour(node: AnyNode, side: 'prev' | 'next'): AnyNode | undefined {
  let sibling = node[side];
  for (let steps = 0; sibling && steps < 8; steps++, sibling = sibling[side]) if (!isBlank(sibling)) return sibling;
  return undefined;
}

/** The elements that follow one, up to the first that fails the test or the first loose text. */
export function elementsAfter(element: Element, test: (next: Element, index: number) => boolean): Element[] {
  const following: Element[] = [];
  let node = neighbour(element, 'next');
  while (node && isTag(node) && test(node, following.length)) {
    following.push(node);
    node = neighbour(node, 'next');
  }
  return following;
}

/** Empties a node where it stands. Taking it out of its parent would cost a pass over its siblings each time. */
export function erase(node: AnyNode): void {
  if (isText(node)) node.data = '';
  if (!isTag(node)) return;
  for (const child of node.children) child.parent = null;
  node.name = BLOCKS.has(node.name) ? 'hr' : 'wbr';
  node.attribs = {};
  node.children = [];
}

export function setChildren(parent: ParentNode, children: AnyNode[]): void {
  parent.children = children;
  children.forEach((child, index) => {
    child.parent = parent;
    child.prev = children[index - 1] ?? null;
    child.next = children[index + 1] ?? null;
  });
}

/** The line numbers beside a code sample. */
export function isGutter(element: Element): boolean {
  return GUTTER.test(element.attribs.class ?? '') && /^[\d\s.:|]*$/.test(textOf(element, 200));
}

/** An icon spelled as a word, which a font turns into a picture. */
export function isIconFont({ attribs }: Element): boolean {
  return attribs.class !== undefined && ICON_FONT.test(attribs.class);
}
