import { type AnyNode, type Element, isTag } from 'domhandler';
import { BLOCKS, find, isBlank, textOf } from './dom.ts';
import { NOTE_NAME, namesOf } from './vocabulary.ts';
import { addWeight, emptyWeight, endLine, isMostlyLinks, type Scale, type Weight } from './weight.ts';

/** A block, or the run of inline nodes between two blocks, as old pages have them directly in `<body>`. */
export interface Part {
  nodes: AnyNode[];
  block?: Element;
  weight: Weight;
}

/** Where the content is sought, and how to weigh and drop what is in it. */
export interface Frame {
  root: Element;
  /** The page marked the root as its content, so little within it is doubted. */
  isDeclared: boolean;
  heading?: Element;
  weigh: Scale;
  forget: (node: AnyNode) => void;
  drop: (nodes: AnyNode[], why: string) => void;
}

/** A header or footer has no more prose than this. */
export const MOST_FURNITURE_PROSE = 500;

export function partsOf(nodes: AnyNode[], weigh: Scale): Part[] {
  const parts: Part[] = [];
  let run: Part | undefined;
  for (const node of nodes) {
    if (isTag(node) && (isBlock(node) || node.name === 'br' || find(node, isBlock, 3).length)) {
      parts.push({ nodes: [node], block: node, weight: { ...weigh(node) } });
      run = undefined;
      continue;
    }
    if (!run) {
      run = { nodes: [], weight: emptyWeight() };
      parts.push(run);
    }
    run.nodes.push(node);
    addWeight(run.weight, weigh(node));
  }
  for (const { weight } of parts) endLine(weight);
  return parts.filter((part) => part.weight.controls > 0 || !part.nodes.every(isBlank));
}

/** The parts on one side of an element, nearest first. */
export function partsBeside(element: Element, side: 'before' | 'after', weigh: Scale): Part[] {
  const siblings = element.parent?.children ?? [];
  const index = siblings.indexOf(element);
  if (side === 'after') return partsOf(siblings.slice(index + 1), weigh);
  return partsOf(siblings.slice(0, index), weigh).reverse();
}

export function within({ nodes }: Part, test: (element: Element) => boolean): Element[] {
  return nodes.filter(isTag).flatMap((element) => (test(element) ? [element] : find(element, test)));
}

export function textIn({ nodes }: Part): string {
  const texts = nodes.slice(0, 100).map((node) => textOf(node, MOST_FURNITURE_PROSE));
  return texts.filter(Boolean).join(' ');
}

export function isMenu({ weight }: Part): boolean {
  return weight.prose * 2 <= weight.linkText && isMostlyLinks(weight);
}

/** Whether it holds a warning, a footnote or the like. */
export function hasNote(part: Part): boolean {
  const isNote = (element: Element): boolean =>
    element.attribs.role === 'note' ||
    (isBlock(element) && element.name !== 'li' && NOTE_NAME.test(namesOf(element, false)));
  return within(part, isNote).length > 0;
}

function isBlock({ name }: Element): boolean {
  return BLOCKS.has(name);
}
