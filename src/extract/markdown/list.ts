import { type AnyNode, type Element, isTag } from 'domhandler';
import { isBlank } from '../html/dom.ts';
import { prefixLines } from './syntax.ts';

/** A list that may follow a paragraph without a blank line. */
const SUBLIST = /^(- |1\. )/;

export function writeList(list: Element, blocksOf: (nodes: AnyNode[]) => string[]): string {
  let number = startingNumber(list.attribs.start) ?? 1;
  const written: string[] = [];
  for (const nodes of itemsOf(list)) {
    const blocks = blocksOf(nodes);
    const marker = list.name === 'ol' ? `${number++}. ` : '- ';
    const text = blocks.map((block, index) => (index === 0 ? '' : SUBLIST.test(block) ? '\n' : '\n\n') + block);
    if (blocks.length) written.push(prefixLines(text.join(''), marker, ' '.repeat(marker.length)));
  }
  return written.join('\n');
}

function startingNumber(value = ''): number | undefined {
  return /^\d{1,8}$/.test(value) ? Number(value) : undefined;
}

/** What stands between items, such as a sublist outside any `<li>`, belongs to the item before it. */
function itemsOf(list: Element): AnyNode[][] {
  const items: AnyNode[][] = [];
  let afterItem = false;
  for (const child of list.children) {
    const isItem = isTag(child) && (child.name === 'li' || (!afterItem && child.name === 'div'));
    afterItem ||= isTag(child) && child.name === 'li';
    if (isItem || (items.length === 0 && !isBlank(child))) items.push([child]);
    else items.at(-1)?.push(child);
  }
  return items;
}
