import type { Element } from 'domhandler';
import { digest } from '../../base/hash.ts';
import { ancestorsOf, find, isIconFont, textOf } from '../html/dom.ts';
import { oneLine, without } from '../text.ts';
import type { Flow } from './flow.ts';
import type { Style } from './inline.ts';
import { destination, escapeText } from './syntax.ts';

const TICK = /(^|[^a-z])(check(mark|ed)?|tick|yes|done|included|available|supported)([^a-z]|$)/i;
const CROSS =
  /(^|[^a-z])(x-?mark|cross|times|close|cancel|clear|minus|dash|ban|excluded|unavailable|unsupported|not[-_ ]\w+|no(?![-\w])|(icon|lucide|feather|bi|fa|tabler)-x)([^a-z]|$)/i;
const LARGEST_ICON = 32;

export function writeImage({ attribs }: Element, flow: Flow, style: Style): void {
  const { targets, ignore } = flow.conversion;
  const alt = oneLine(without(attribs.alt ?? '', ignore));
  const isTiny = Number(attribs.width) <= LARGEST_ICON || Number(attribs.height) <= 1;
  const url = targets.image(attribs['data-src'] ?? attribs['data-lazy-src'] ?? attribs.src ?? '');
  if (!url || isTiny || attribs.role === 'presentation' || /emoji/.test(attribs.class ?? '')) flow.text(alt, style);
  else flow.raw(`![${escapeText(alt)}](${destination(url)})`, style);
}

/**
 * Writes an icon that says something: a word if it is all that a table cell holds, a sign if it is a tick or a cross
 * in a cell or a list item. Returns whether the element is dealt with.
 */
export function writeIcon(element: Element, flow: Flow, style: Style): boolean {
  const isGlyph = isIconFont(element);
  const isEmpty = element.children.length === 0 && /^(i|span|div)$/.test(element.name) && namesOf(element) !== '';
  if (!isGlyph && !isEmpty && element.name !== 'svg' && element.name !== 'img') return false;
  const holder = ancestorsOf(element, 4).find(({ name }) => name === 'td' || name === 'th' || name === 'li');
  if (!holder) return isGlyph;
  const meaning = meaningOf(element);
  if (holder.name !== 'li' && flow.place === 'line' && !hasWords(holder)) {
    if (element.name === 'img' && meaning === undefined) return false;
    const word = labelOf(element, holder) || (meaning === undefined ? shapeOf(element) : meaning ? 'Yes' : 'No');
    flow.text(` ${word} `, style);
    return true;
  }
  if (meaning === undefined || element.name === 'img' || style.link) return isGlyph;
  if (!find(holder, ({ attribs }) => /sr-only|visually-?hidden/i.test(attribs.class ?? ''), 20).length)
    flow.text(meaning ? '✓ ' : '✗ ', style);
  return true;
}

function hasWords(cell: Element): boolean {
  const icons = find(cell, (element) => element.name === 'svg' || isIconFont(element), 20);
  const text = textOf(cell, 200).replaceAll(' ', '');
  return text.length > icons.map((icon) => textOf(icon, 200).replaceAll(' ', '')).join('').length;
}

function labelOf(icon: Element, cell: Element): string {
  const labels = [icon, icon.parent as Element, cell].map(
    ({ attribs }) => attribs['aria-label'] ?? attribs.alt ?? attribs.title,
  );
  const [title] = find(icon, ({ name }) => name === 'title');
  return oneLine(labels.find(Boolean) ?? (title ? textOf(title) : ''));
}

function namesOf({ attribs }: Element): string {
  const file = (attribs.src ?? attribs.href ?? attribs['xlink:href'] ?? '').slice(-60).replace(/.*\//, '');
  const names = [attribs.class, attribs['data-icon'], attribs['data-testid'], attribs['aria-label'], attribs.alt, file];
  return names.filter(Boolean).join(' ');
}

/** True for a tick, false for a cross. */
function meaningOf(icon: Element): boolean | undefined {
  const parts = [icon, ...find(icon, ({ name }) => name === 'use', 20)];
  const ligature = isIconFont(icon) ? textOf(icon, 40) : '';
  const names = [...parts.map(namesOf), ligature].join(' ').replace(/([a-z])([A-Z])/g, '$1-$2');
  if (CROSS.test(names)) return false;
  return TICK.test(names) ? true : undefined;
}

/** A drawing with no name still has to differ from another. */
function shapeOf(icon: Element): string {
  if (icon.name !== 'svg')
    return (
      /(?:^| )(?:fa|bi|icon)-(?!solid|regular|fw)([a-z-]+)/.exec(icon.attribs.class ?? '')?.[1] ?? textOf(icon, 40)
    );
  const strokes = find(icon, ({ children }) => children.length === 0).map(
    ({ name, attribs }) =>
      attribs.d ?? attribs.points ?? attribs.href?.replace(/.*#/, '') ?? attribs['xlink:href'] ?? name,
  );
  return strokes.length ? `(icon ${digest(strokes.join()).slice(0, 4)})` : '';
}
