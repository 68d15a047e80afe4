import { type Element, isTag, isText } from 'domhandler';
import { ancestorsOf, BLOCKS, find, isGutter, isHeading, neighbour, setOf, textOf } from './dom.ts';
import { BUTTON_TEXT, CONTROL_NAME, CONTROL_TEXT, namesOf, PANEL_NAME, PRICE } from './vocabulary.ts';

export const UNSEEN = setOf(
  'head script style template noscript noembed iframe object embed video audio canvas datalist rp',
);
const CAN_BE_CONTROL = setOf('a button span div p h2 h3 h4 h5 h6 label');
/** Pages have spans by the thousand, so only those with a telling class are looked at. */
const CONTROL_SPAN = /sr-only|hidden|copy|link|screen-reader|line/i;
const HIDING_STYLE = /display: ?none|visibility: ?hidden/i;
const LONGEST_CONTROL = 80;

/** Why an element is a control or out of sight, wherever it stands; nothing if it may be content. */
export function controlReason(element: Element): string | undefined {
  const { name, attribs } = element;
  const isHidden = 'hidden' in attribs || (attribs.style !== undefined && HIDING_STYLE.test(attribs.style));
  if (isHidden && !isClosedPanel(element)) return 'hidden';
  if (name === 'title' && (element.parent as Element).name !== 'svg') return 'hidden';
  if (name === 'select' && !PRICE.test(textOf(element, 400))) return 'a control';
  if (attribs.role === 'tooltip' && !PRICE.test(textOf(element, 400))) return 'a tooltip';
  if (attribs.class?.startsWith('MathJax') && name !== 'mjx-container') return 'a second copy of a formula';
  if (!CAN_BE_CONTROL.has(name) || element.children.length > 6) return undefined;
  if (name === 'span' && !CONTROL_SPAN.test(attribs.class ?? '')) return undefined;
  if (/line/i.test(attribs.class ?? '') && isGutter(element)) return 'line numbers';
  const text = textOf(element, LONGEST_CONTROL);
  if (text.length > LONGEST_CONTROL) return undefined;
  if (name === 'a' && isPermalink(element, text)) return 'a permalink';
  return isControl(element, text) ? 'a control' : undefined;
}

function isControl(element: Element, text: string): boolean {
  const { name } = element;
  if (name === 'button' && CONTROL_NAME.test(namesOf(element, false))) return true;
  if (name === 'button' && BUTTON_TEXT.test(text)) return !isInRunningText(element);
  if (!CONTROL_TEXT.test(text) || (name !== 'span' && isInRunningText(element))) return false;
  // "Copy" is also the name of a command, and "Edit this page" of a section.
  if (/^\W*cop/i.test(text)) return name === 'button' || CONTROL_NAME.test(namesOf(element, false));
  if (isHeading(element)) return text.includes('?');
  return !find(element, (child) => isHeading(child) || child.name === 'code').length;
}

function isInRunningText(element: Element): boolean {
  if (ancestorsOf(element, 3).some(({ name }) => name === 'td' || name === 'th')) return true;
  if (BLOCKS.has(element.name)) return false;
  const beside = [neighbour(element, 'prev'), neighbour(element, 'next')];
  return beside.some((node) => node && isText(node) && /\p{L}/u.test(node.data));
}

/** A sign beside a heading or a term that links to it. */
function isPermalink(link: Element, text: string): boolean {
  if (!link.attribs.href?.includes('#') || find(link, ({ name }) => name === 'code').length) return false;
  if (/^(¶|§|#|🔗|⚓|◆|[\ue000-\uf8ff])\ufe0f?$/u.test(text)) return true;
  return /^(link|permalink|anchor)?$/i.test(text) && CONTROL_NAME.test(namesOf(link, false));
}

/** Hidden text counts if a reader can open it: a tab, an accordion's answer, the other billing period. */
function isClosedPanel(element: Element): boolean {
  const { name, attribs } = element;
  if (attribs.hidden === 'until-found' || /^(tabpanel|region)$/.test(attribs.role ?? '')) return true;
  if (attribs['aria-labelledby'] || /^(html|body|tr|tbody|dd|pre)$/.test(name)) return true;
  if (PANEL_NAME.test(namesOf(element)) || PRICE.test(textOf(element, 200))) return true;
  if (find(element, (child) => /^(pre|table|math|h[1-3])$/.test(child.name), 200).length) return true;
  const previous = neighbour(element, 'prev');
  if (!previous || !isTag(previous) || !BLOCKS.has(name)) return false;
  return isToggle(previous) || find(previous, isToggle, 10).length > 0;
}

function isToggle({ name, attribs }: Element): boolean {
  if (name === 'button' || /question|toggle|accordion/i.test(attribs.class ?? '')) return true;
  return 'aria-expanded' in attribs || 'aria-controls' in attribs || 'onclick' in attribs;
}
