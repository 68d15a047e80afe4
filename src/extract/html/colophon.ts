import type { Element } from 'domhandler';
import { ancestorsOf, find, isHeading, setOf, textOf } from './dom.ts';
import { type Frame, MOST_FURNITURE_PROSE, type Part, partsOf, textIn, within } from './parts.ts';
import { isDataTable } from './tables.ts';
import { COLOPHON, namesOf, PAGER_TEXT, SITE_LINK_TEXT } from './vocabulary.ts';
import { isMostlyLinks } from './weight.ts';

const WRAPPERS = setOf('div section article main body center font span form table tbody tr td');

/** Peels copyright lines, footers and pagers off the end. Returns whether any content is left. */
export function trimEnd(parent: Element, frame: Frame): boolean {
  for (const part of partsOf(parent.children, frame.weigh).reverse()) {
    const { block } = part;
    if (isColophon(part, frame) || isClosingLinks(part, frame)) frame.drop(part.nodes, 'a footer');
    else if (!block || !WRAPPERS.has(block.name) || (block.name === 'table' && isDataTable(block))) return true;
    else if (trimEnd(block, frame)) return true;
  }
  return false;
}

export function isColophon(part: Part, frame: Frame): boolean {
  const { weight, block } = part;
  if (!isSmall(part, frame)) return false;
  if (block && !frame.isDeclared && isSiteFooter(block)) return true;
  // A wrapper goes whole only if it opens as a footer, so that one closing line does not take the text above it.
  const [opening = part] = block ? partsOf(block.children, frame.weigh) : [];
  if (opening.block && opening !== part) return isColophon(opening, frame);
  const position = textIn(opening).search(COLOPHON);
  return position >= 0 && (position < 40 || weight.prose === 0);
}

function isSiteFooter(block: Element): boolean {
  if (ancestorsOf(block).some(({ name }) => name === 'article' || name === 'section')) return false;
  const isSigned =
    block.name === 'address' &&
    (block.parent as Element).name === 'body' &&
    /\b(19|20)\d\d\b| Server at /.test(textOf(block));
  return isSigned || block.name === 'footer' || /(^| )((site|page)-)?footer( |$)/.test(namesOf(block));
}

/** "Previous | Up | Next", or a row of links between bars. */
function isClosingLinks(part: Part, frame: Frame): boolean {
  const { weight, block } = part;
  if (weight.prose > 0 || weight.links === 0 || !isSmall(part, frame)) return false;
  const links = within(part, ({ name }) => name === 'a').filter(
    (link) => !find(link, ({ name }) => name === 'code').length,
  );
  const labels = links.map((link) => textOf(link, 100));
  const steps = labels.filter((label) => PAGER_TEXT.test(label)).length;
  const arrows = labels.filter((label) => /^[«‹←]|[»›→]$/.test(label)).length;
  if (steps > 1 || arrows > 1)
    return Math.max(steps, arrows) * 3 >= weight.links && (isMostlyLinks(weight) || block?.name === 'table');
  if (!isMostlyLinks(weight)) return false;
  if (!frame.isDeclared && hasSiteLinks(part)) return true;
  return steps * 3 >= weight.links || (!frame.isDeclared && weight.links > 2 && /[|·•] .* [|·•]/.test(textIn(part)));
}

/** "Terms", "Privacy", "Contact": the links of a footer. */
export function hasSiteLinks(part: Part): boolean {
  const links = within(part, ({ name }) => name === 'a');
  return links.filter((link) => SITE_LINK_TEXT.test(textOf(link, 30))).length > 1;
}

function isSmall(part: Part, { root, weigh }: Frame): boolean {
  const { text, facts } = part.weight;
  return text <= MOST_FURNITURE_PROSE && text < weigh(root).text && facts === 0 && within(part, isHeading).length === 0;
}
