import { type AnyNode, type Element, isTag, isText } from 'domhandler';
import type { Targets } from '../targets.ts';
import { BLOCKS, childElements, isHeading } from './dom.ts';
import { PRICE } from './vocabulary.ts';

/** What a part of the page holds. Lengths count visible characters, without spaces. */
export interface Weight {
  text: number;
  linkText: number;
  links: number;
  /** Links that lead to a place on this page. */
  ownLinks: number;
  /** The text outside links in lines long enough to be sentences. */
  prose: number;
  /** Buttons and fields. */
  controls: number;
  /** Code samples, tables with headings and prices: furniture has none. */
  facts: number;
  /** Text outside links whose line is still open, and so not yet known to be prose. */
  loose: number;
}

export type Scale = (node: AnyNode) => Weight;

const SHORTEST_SENTENCE = 45;
const LONGEST_PRICE_TAG = 60;

export function emptyWeight(): Weight {
  return { text: 0, linkText: 0, links: 0, ownLinks: 0, prose: 0, controls: 0, facts: 0, loose: 0 };
}

export function addWeight(total: Weight, part: Weight): Weight {
  total.text += part.text;
  total.linkText += part.linkText;
  total.links += part.links;
  total.ownLinks += part.ownLinks;
  total.prose += part.prose;
  total.controls += part.controls;
  total.facts += part.facts;
  total.loose += part.loose;
  return total;
}

export function endLine(weight: Weight): Weight {
  if (weight.loose >= SHORTEST_SENTENCE) weight.prose += weight.loose;
  weight.loose = 0;
  return weight;
}

export function isMostlyLinks({ text, linkText, links }: Weight): boolean {
  return links > 0 && linkText * 2 >= text;
}

/** Weighs each element once, until it is told to forget a node that has changed. */
export function createScale(targets: Targets): { weigh: Scale; forget: (node: AnyNode) => void } {
  const known = new Map<AnyNode, Weight>();
  const addTo = (total: Weight, node: AnyNode): void => {
    if (isTag(node)) addWeight(total, weigh(node));
    if (!isText(node)) return;
    const length = visibleLength(node.data);
    total.text += length;
    total.loose += length;
    if (length > 1 && length < LONGEST_PRICE_TAG && PRICE.test(node.data)) total.facts++;
  };
  const weigh: Scale = (node) => {
    let weight = known.get(node);
    if (weight) return weight;
    weight = emptyWeight();
    if (!isTag(node)) {
      addTo(weight, node);
      return weight;
    }
    for (const child of node.children) addTo(weight, child);
    const { name, attribs } = node;
    if (name === 'a' && attribs.href !== undefined) {
      Object.assign(weight, { linkText: weight.text, links: 1, prose: 0, loose: 0 });
      weight.ownLinks = Number(targets.isSamePage(attribs.href));
    } else if (name === 'button' || name === 'input' || name === 'select' || name === 'textarea') weight.controls++;
    else if (name === 'pre' || (name === 'tr' && isHeadedRow(node))) weight.facts++;
    if (isHeading(node)) weight.loose = 0;
    if (BLOCKS.has(name)) endLine(weight);
    known.set(node, weight);
    return weight;
  };
  const forget = (node: AnyNode): void => {
    if (known.delete(node) && node.parent) forget(node.parent);
  };
  return { weigh, forget };
}

function isHeadedRow(row: Element): boolean {
  const cells = childElements(row);
  return cells.length > 1 && cells[0]?.name === 'th';
}

/** A Chinese, Japanese or Korean character says about as much as three letters. */
function visibleLength(text: string): number {
  let length = 0;
  for (let index = 0; index < text.length; index++) {
    const code = text.charCodeAt(index);
    if (code > 0x20 && code !== 0xa0) length += code >= 0x3040 && code < 0xd800 ? 3 : 1;
  }
  return length;
}
