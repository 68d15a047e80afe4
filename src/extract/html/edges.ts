import { type AnyNode, type Element, isTag } from 'domhandler';
import { ancestorsOf, BLOCKS, find, isBlank, isHeading, textOf } from './dom.ts';
import { isDataTable } from './tables.ts';
import {
  COLOPHON,
  CONTAINER_NAME,
  LAYOUT_NAME,
  NAVIGATION_HEADING,
  NOTE_NAME,
  namesOf,
  PAGER_TEXT,
} from './vocabulary.ts';
import { addWeight, emptyWeight, endLine, isMostlyLinks, type Scale, type Weight } from './weight.ts';

/** A block, or the run of inline nodes between two blocks. */
interface Part {
  nodes: AnyNode[];
  block?: Element;
  weight: Weight;
}

export interface Frame {
  root: Element;
  /** The page marked the root as its content, so little within it is doubted. */
  isDeclared: boolean;
  heading?: Element;
  weigh: Scale;
  drop: (nodes: AnyNode[], why: string) => void;
}

/** The share of the page's prose that makes an element the core of the content. */
const CORE_SHARE = 0.6;
const LONGEST_COLOPHON = 500;

/** Drops what surrounds the content, judging by where it stands and what it is made of. */
export function trimEdges(frame: Frame): void {
  const start = frame.heading ?? firstContent(frame.root, frame.weigh);
  if (start) {
    const line = [start, ...ancestorsOf(start)];
    const spine = line.slice(0, line.indexOf(frame.root));
    const core = coreIndex(spine, frame);
    trimBefore(spine, core, frame);
    if (core >= 0) trimAfter(spine.slice(core), frame);
    if (core >= 0) trimEnd(spine[core] as Element, frame);
  }
  trimEnd(frame.root, frame);
}

/** On a page with no heading of its own: the first heading or sentence outside the furniture. */
function firstContent(root: Element, weigh: Scale): Element | undefined {
  const isStart = (element: Element): boolean =>
    isHeading(element)
      ? weigh(element).links === 0
      : /^(p|pre|dl|blockquote)$/.test(element.name) && weigh(element).prose + weigh(element).facts > 0;
  const isAside = (element: Element): boolean => isNamedLayout(element) && weigh(element).prose * 2 < weigh(root).prose;
  return find(root, (element) => isAside(element) || isStart(element)).find((element) => !isAside(element));
}

function isNamedLayout(element: Element): boolean {
  const names = namesOf(element, element.name !== 'section' && !isHeading(element));
  if (NOTE_NAME.test(names)) return false;
  return (
    /^(header|footer|aside)$/.test(element.name) || element.attribs.role === 'complementary' || LAYOUT_NAME.test(names)
  );
}

/** The innermost wrapper of the start that has most of the prose, or that is named as the content and has some. */
function coreIndex(spine: Element[], { root, weigh }: Frame): number {
  const plain = (element: Element): number =>
    weigh(element).prose + (weigh(element).text - weigh(element).linkText) / 4;
  const opening = weigh(spine[0] ?? root).text;
  return spine.findIndex((element, index) => {
    if (index === 0 || weigh(element).text <= opening || /^(header|hgroup|tr|tbody|li|dd|ul|dl)$/.test(element.name))
      return false;
    const isNamed =
      element.name === 'article' ||
      namesOf(element)
        .split(' ')
        .some((name) => CONTAINER_NAME.test(name));
    return plain(element) >= plain(root) * (isNamed ? CORE_SHARE / 3 : CORE_SHARE);
  });
}

function partsOf(nodes: AnyNode[], weigh: Scale): Part[] {
  const parts: Part[] = [];
  let run: Part | undefined;
  for (const node of nodes) {
    if (
      isTag(node) &&
      (BLOCKS.has(node.name) || node.name === 'br' || find(node, ({ name }) => BLOCKS.has(name), 3).length)
    ) {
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
function partsBeside(element: Element, side: 'before' | 'after', weigh: Scale): Part[] {
  const siblings = element.parent?.children ?? [];
  const index = siblings.indexOf(element);
  return side === 'after'
    ? partsOf(siblings.slice(index + 1), weigh)
    : partsOf(siblings.slice(0, index), weigh).reverse();
}

function within({ nodes }: Part, test: (element: Element) => boolean): Element[] {
  return nodes.filter(isTag).flatMap((element) => (test(element) ? [element] : find(element, test)));
}

function textIn({ nodes }: Part): string {
  return nodes
    .slice(0, 100)
    .map((node) => textOf(node, LONGEST_COLOPHON))
    .join(' ')
    .trim();
}

function isMenu({ weight }: Part): boolean {
  return weight.prose * 2 <= weight.linkText && isMostlyLinks(weight);
}

function isNote(part: Part): boolean {
  return (
    within(part, (element) => NOTE_NAME.test(namesOf(element, false)) || element.attribs.role === 'note').length > 0
  );
}

/** Little but notices stands above a page's own heading, and nothing of the page stands above a menu. */
function trimBefore(spine: Element[], core: number, { root, isDeclared, heading, weigh, drop }: Frame): void {
  let pastMenu = false;
  for (const [level, element] of spine.entries()) {
    const isOutside = core >= 0 && level >= core;
    for (const part of partsBeside(element, 'before', weigh)) {
      const { weight, block } = part;
      const isNamed = !!block && isNamedLayout(block);
      if (weight.prose * 2 > weigh(root).prose && weight.prose > LONGEST_COLOPHON) continue;
      if (!(isNamed && isOutside && !isDeclared) && (weight.facts > 0 || isNote(part))) continue;
      const isMenuPart = isMenu(part) && (weight.text > 0 || !isDeclared);
      const isLabel =
        weight.prose === 0 && (weight.controls > 0 || (heading && weight.text > 0) || (heading && isOutside));
      if (isMenuPart) drop(part.nodes, 'navigation above the content');
      else if (!isDeclared && (pastMenu || isNamed || isLabel)) drop(part.nodes, 'the site header');
      pastMenu ||= isMenuPart && weight.links > 1;
    }
  }
}

/** After the core come further sections, which stay, or sidebars and footers. */
function trimAfter(spine: Element[], { isDeclared, weigh, drop }: Frame): void {
  const coreProse = weigh(spine[0] as Element).prose;
  let pastFurniture = false;
  for (const part of spine.flatMap((element) => partsBeside(element, 'after', weigh))) {
    const { weight, block } = part;
    const headings = within(part, isHeading);
    const isNavigation =
      headings.length > 0 &&
      NAVIGATION_HEADING.test(textOf(headings[0] as Element, 40)) &&
      weight.prose * 2 <= weight.linkText;
    const isNamed =
      !!block &&
      isNamedLayout(block) &&
      (isDeclared ? isMenu(part) : weight.prose <= Math.max(coreProse, LONGEST_COLOPHON) || block.name === 'footer');
    const isSection = weight.facts > 0 || isNote(part) || headings.some(({ name }) => name <= 'h2');
    const isList =
      isMenu(part) &&
      (weight.ownLinks > 0 || coreProse > 0) &&
      !within(part, (table) => table.name === 'table' && isDataTable(table)).length;
    if (
      isNavigation ||
      (isNamed && (weight.facts === 0 || (!isDeclared && block.name === 'footer'))) ||
      (!isDeclared && !isSection && (isList || (pastFurniture && weight.prose < LONGEST_COLOPHON)))
    ) {
      drop(part.nodes, 'a sidebar or footer');
      pastFurniture = true;
    } else if (isSection || weight.prose > 0) pastFurniture = false;
  }
}

/** Peels copyright lines and pagers off the end. Returns whether any content is left. */
function trimEnd(parent: Element, frame: Frame): boolean {
  for (const part of partsOf(parent.children, frame.weigh).reverse()) {
    const { weight, block } = part;
    const headings = weight.text > LONGEST_COLOPHON ? undefined : within(part, isHeading);
    const isSmall = headings?.length === 0 && weight.facts === 0;
    if (block && isHeading(block)) return true;
    if (
      block &&
      /^(div|section|article|main|body|center|font|span|form)$/.test(block.name) &&
      !(isSmall && isClosing(part, frame))
    ) {
      if (isSmall || trimEnd(block, frame)) return true;
    } else if (isSmall && isClosing(part, frame)) frame.drop(part.nodes, 'a footer');
    else if (block && /^(table|tbody|tr|td)$/.test(block.name) && (block.name !== 'table' || !isDataTable(block))) {
      if (trimEnd(block, frame)) return true;
    } else return true;
  }
  return false;
}

function isClosing(part: Part, { root, isDeclared, weigh }: Frame): boolean {
  const { weight, block } = part;
  if (weight.text >= weigh(root).text) return false;
  if (
    block &&
    !isDeclared &&
    (block.name === 'address' ||
      (block.name === 'footer' && !ancestorsOf(block).some(({ name }) => name === 'article' || name === 'section')))
  )
    return true;
  const lines = block ? partsOf(block.children, weigh) : [];
  // A wrapper goes whole only if it opens as a footer, so that one closing line does not take the text above it.
  const text = textIn(lines.length > 1 && lines[0] ? lines[0] : part);
  if (text.search(COLOPHON) >= 0 && (text.search(COLOPHON) < 40 || weight.prose === 0)) return true;
  if (block && !isDeclared && /footer/.test(namesOf(block))) return true;
  if (weight.prose > 0 || weight.links === 0) return false;
  const steps = within(part, ({ name }) => name === 'a').filter(
    (link) => PAGER_TEXT.test(textOf(link, 60)) && !find(link, ({ name }) => name === 'code').length,
  );
  const isRow = isMostlyLinks(weight) && !isDeclared && weight.links > 2 && /[|·•] .* [|·•]/.test(text);
  return isRow || (steps.length > 0 && steps.length * 3 >= weight.links && (isMostlyLinks(weight) || steps.length > 1));
}
