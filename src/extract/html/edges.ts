import type { Element } from 'domhandler';
import { sum } from '../../base/collections.ts';
import { LONGEST_BYLINE, STAMP } from '../stamps.ts';
import { hasSiteLinks, isColophon, trimEnd } from './colophon.ts';
import { ancestorsOf, find, isHeading, textOf } from './dom.ts';
import { type Frame, hasNote, isMenu, MOST_FURNITURE_PROSE, type Part, partsBeside, textIn, within } from './parts.ts';
import { isDataTable } from './tables.ts';
import { CONTAINER_NAME, LAYOUT_NAME, NAVIGATION_HEADING, NOTE_NAME, namesOf } from './vocabulary.ts';

/** The share of the page's own words that makes an element the core of the content. */
const CORE_SHARE = 0.6;

/**
 * Drops what surrounds the content, by where it stands and what it is made of. The spine is the page's heading and its
 * wrappers, innermost first. One of them is the core, and what lies beside the spine further out is under suspicion.
 */
export function trimEdges(frame: Frame): void {
  const start = frame.heading ?? firstContent(frame);
  if (start) {
    const line = [start, ...ancestorsOf(start)];
    const spine = line.slice(0, line.indexOf(frame.root));
    const core = spine.findIndex((element) => isCore(element, start, frame));
    const [inner, outer] = core < 0 ? [spine, []] : [spine.slice(0, core), spine.slice(core)];
    if (frame.heading || !frame.isDeclared) trimBefore(inner, outer, frame);
    for (const part of inner.slice(1).flatMap((element) => partsBeside(element, 'after', frame.weigh)))
      if (isSidebarOrFooter(part, frame)) frame.drop(part.nodes, 'a sidebar or footer');
    if (outer[0]) {
      trimAfter(outer[0], outer, frame);
      trimEnd(outer[0], frame);
    }
  }
  trimEnd(frame.root, frame);
}

/** On a page with no heading of its own: the first heading or sentence outside the furniture. */
function firstContent({ root, weigh }: Frame): Element | undefined {
  const isStart = (element: Element): boolean => {
    const { links, prose, facts } = weigh(element);
    return isHeading(element) ? links === 0 : /^(p|pre|dl|blockquote)$/.test(element.name) && prose + facts > 0;
  };
  const isAside = (element: Element): boolean => isNamedLayout(element) && weigh(element).prose * 2 < weigh(root).prose;
  return find(root, (element) => isAside(element) || isStart(element)).find((element) => !isAside(element));
}

function isCore(element: Element, start: Element, { root, weigh }: Frame): boolean {
  if (weigh(element).text <= weigh(start).text || /^(header|hgroup|tr|tbody|li|dd|ul|dl)$/.test(element.name))
    return false;
  const ownWords = (part: Element): number => weigh(part).prose + (weigh(part).text - weigh(part).linkText) / 4;
  const isNamed =
    element.name === 'article' ||
    namesOf(element)
      .split(' ')
      .some((name) => CONTAINER_NAME.test(name));
  return ownWords(element) >= ownWords(root) * (isNamed ? CORE_SHARE / 3 : CORE_SHARE);
}

function isNamedLayout(element: Element | undefined): boolean {
  if (!element) return false;
  const names = namesOf(element, element.name !== 'section' && !isHeading(element));
  if (NOTE_NAME.test(names)) return false;
  return (
    /^(header|footer|aside)$/.test(element.name) || element.attribs.role === 'complementary' || LAYOUT_NAME.test(names)
  );
}

function isHeadedAsNavigation(part: Part): boolean {
  if (part.weight.prose * 2 > part.weight.linkText || part.weight.facts > 0 || part.weight.links === 0) return false;
  const [heading] = within(part, isHeading);
  return !!heading && NAVIGATION_HEADING.test(textOf(heading, 40));
}

/** Once its menus are gone, a sidebar may hold only the page's age, as a heading and a line. */
function isOnlyStamp(part: Part): boolean {
  if (part.weight.text > LONGEST_BYLINE || part.weight.facts > 0) return false;
  const text = textIn(part);
  return text.match(STAMP)?.[0] === text;
}

function isSidebarOrFooter(part: Part, { isDeclared }: Frame): boolean {
  if (isHeadedAsNavigation(part)) return true;
  if (isDeclared) return false;
  return (
    (isNamedLayout(part.block) && isOnlyStamp(part)) || (isMenu(part) && part.weight.facts === 0 && hasSiteLinks(part))
  );
}

/** Little but notices stands above a page's own heading, and nothing of the page stands above a menu. */
function trimBefore(inner: Element[], outer: Element[], frame: Frame): void {
  const { root, isDeclared, heading, weigh, drop } = frame;
  const [near, far] = [inner, outer].map((spine) =>
    spine.flatMap((element) => partsBeside(element, 'before', weigh)),
  ) as [Part[], Part[]];
  const isFar = new Set(far);
  const parts = [...near, ...far];
  // With this much text above it, the heading is not where the content starts, and only what is marked can go.
  const proseAbove = sum(parts, ({ block, weight }) => (isNamedLayout(block) ? 0 : weight.prose));
  const isSure =
    proseAbove <= Math.max(MOST_FURNITURE_PROSE / 2, Math.min(weigh(root).prose / 4, MOST_FURNITURE_PROSE * 2));
  let pastMenu = false;
  for (const part of parts) {
    const { weight } = part;
    const isNamed = isNamedLayout(part.block) && weight.prose <= Math.max(MOST_FURNITURE_PROSE, weigh(root).prose / 2);
    if ((weight.facts > 0 || hasNote(part)) && !(isNamed && isFar.has(part) && !isDeclared)) continue;
    if (isMenu(part) && (isSure || isFar.has(part)) && (weight.text > 0 || !isDeclared)) {
      drop(part.nodes, 'navigation above the content');
      pastMenu ||= weight.links > 1;
      continue;
    }
    const isLabel = weight.prose === 0 && (weight.controls > 0 || (!!heading && (weight.text > 0 || isFar.has(part))));
    if (!isDeclared && (isNamed || (isSure && (pastMenu || isLabel)))) drop(part.nodes, 'the site header');
  }
}

/** After the core come further sections, which stay, or sidebars and footers. */
function trimAfter(core: Element, outer: Element[], frame: Frame): void {
  const { isDeclared, weigh, drop } = frame;
  const coreProse = weigh(core).prose;
  let last: 'content' | 'furniture' | 'colophon' = 'content';
  const isFurniture = (part: Part): boolean => {
    const { weight, block } = part;
    if (isSidebarOrFooter(part, frame)) return true;
    if (isDeclared) return isNamedLayout(block) && isMenu(part) && weight.facts === 0;
    const isSlight = weight.prose < MOST_FURNITURE_PROSE;
    if (block?.name === 'footer' || (last === 'colophon' && isSlight)) return true;
    if (weight.facts > 0) return false;
    if (isNamedLayout(block) && (isSlight || weight.prose <= coreProse)) return true;
    if (hasNote(part) || within(part, isHeading).some(({ name }) => name <= 'h2')) return false;
    if (!isMenu(part)) return last === 'furniture' && isSlight;
    const isTable = within(part, (table) => table.name === 'table' && isDataTable(table)).length > 0;
    return !isTable && (weight.ownLinks > 0 || coreProse > 0);
  };
  for (const part of outer.flatMap((element) => partsBeside(element, 'after', weigh))) {
    if (!isDeclared && isColophon(part, frame)) last = 'colophon';
    else if (!isFurniture(part)) last = 'content';
    else if (last === 'content') last = 'furniture';
    if (last !== 'content') drop(part.nodes, 'a sidebar or footer');
  }
}
