import { type Element, isTag } from 'domhandler';
import { ancestorsOf, BLOCKS, find, isGutter, isHeading, neighbour, setOf, textOf } from './dom.ts';
import { BUTTON_TEXT, CONTROL_NAME, CONTROL_TEXT, NOTE_NAME, namesOf, PANEL_NAME, PRICE } from './vocabulary.ts';

export const UNSEEN = setOf(
  'head script style template noscript noembed iframe object embed video audio canvas datalist rp',
);
const CAN_BE_CONTROL = setOf('a button span div p h2 h3 h4 h5 h6 label');
const HIDING_STYLE = /display: ?none|visibility: ?hidden/i;
const LONGEST_CONTROL = 80;

/** Why an element is a control or out of sight, wherever it stands; nothing if it may be content. */
export function controlReason(element: Element): string | undefined {
  const { name, attribs } = element;
  if (name === 'title' && (element.parent as Element).name !== 'svg') return 'not shown';
  if (('hidden' in attribs || (attribs.style && HIDING_STYLE.test(attribs.style))) && !isClosedPanel(element))
    return 'hidden';
  if (name === 'select' && !PRICE.test(textOf(element, 400))) return 'a control';
  if (attribs.role === 'tooltip') return 'a tooltip';
  if (!CAN_BE_CONTROL.has(name) || element.children.length > 6) return undefined;
  if (name === 'a' && isPermalink(element)) return 'a permalink';
  if (attribs.class && name !== 'p' && isGutter(element) && /line/i.test(attribs.class)) return 'line numbers';
  if (name === 'span' && !attribs.class?.match(/sr-only|hidden|copy|tooltip|MathJax|link|screen-reader/i))
    return undefined;
  const text = textOf(element, LONGEST_CONTROL);
  if (text.length > LONGEST_CONTROL) return undefined;
  if (name === 'button' && BUTTON_TEXT.test(text) && !isInRunningText(element)) return 'a control';
  if (CONTROL_TEXT.test(text) && isControlPhrase(element, text)) return 'a control';
  if (
    attribs.class &&
    (name === 'button' || /^MathJax/.test(attribs.class) || text.length < 2) &&
    !isHeading(element) &&
    CONTROL_NAME.test(namesOf(element, false)) &&
    !find(element, (child) => child.name === 'img' || child.name === 'math').length
  )
    return 'a control';
  return undefined;
}

/** "Copy" is also the name of a command, so it is a control only where the markup agrees. */
function isControlPhrase(element: Element, text: string): boolean {
  if (isInRunningText(element) && element.name !== 'span') return false;
  if (/^\W*cop/i.test(text)) return element.name === 'button' || /copy|clipboard/i.test(element.attribs.class ?? '');
  if (isHeading(element)) return /\?/.test(text);
  return !find(element, (child) => isHeading(child) || child.name === 'code').length;
}

function isInRunningText(element: Element): boolean {
  if (ancestorsOf(element, 3).some(({ name }) => name === 'td' || name === 'th')) return true;
  const next = neighbour(element, 'next');
  const previous = neighbour(element, 'prev');
  return (
    !BLOCKS.has(element.name) &&
    [previous, next].some((node) => node?.type === 'text' && /\p{L}/u.test(textOf(node, 40)))
  );
}

/** A sign beside a heading or a term that links to it. */
function isPermalink(link: Element): boolean {
  const { href, class: classes = '' } = link.attribs;
  if (!href?.includes('#')) return false;
  const text = textOf(link, 20);
  if (/^(¶|§|#|🔗|⚓|[\ue000-\uf8ff])\ufe0f?$/u.test(text)) return !find(link, ({ name }) => name === 'code').length;
  return /^(link|permalink|anchor)$/i.test(text) && /anchor|link/.test(classes) && href.startsWith('#');
}

/** Hidden text counts if a reader can open it: a tab, an accordion's answer, the other billing period. */
function isClosedPanel(element: Element): boolean {
  const { name, attribs } = element;
  if (attribs.hidden === 'until-found' || /^(tabpanel|region)$/.test(attribs.role ?? '') || attribs['aria-labelledby'])
    return true;
  if (/^(html|body|tr|tbody|dd|pre)$/.test(name) || /^(app|root|__next)$/.test(attribs.id ?? '')) return true;
  const names = namesOf(element);
  if (PANEL_NAME.test(names) || (NOTE_NAME.test(names) && /footnote/.test(names)) || PRICE.test(textOf(element, 200)))
    return true;
  if (find(element, (child) => /^(pre|table|math|h[1-3])$/.test(child.name), 200).length) return true;
  const previous = neighbour(element, 'prev');
  if (!previous || !isTag(previous) || !BLOCKS.has(name)) return false;
  const isToggle = (candidate: Element): boolean =>
    candidate.name === 'button' ||
    ['aria-expanded', 'aria-controls', 'onclick'].some((key) => key in candidate.attribs) ||
    /question|toggle|accordion/i.test(candidate.attribs.class ?? '');
  return isToggle(previous) || find(previous, isToggle, 10).length > 0;
}
