import type { AnyNode, Element } from 'domhandler';
import { ancestorsOf, childElements, find, isHeading, neighbour, setOf, textOf } from './dom.ts';
import {
  COLOPHON,
  CONTENTS_LABEL,
  CONTENTS_NAME,
  NAVIGATION_NAME,
  NOTE_NAME,
  namesOf,
  WIDGET_NAME,
} from './vocabulary.ts';
import { isMostlyLinks, type Scale, type Weight } from './weight.ts';

const REASON_FOR_ROLE = new Map(
  Object.entries({
    navigation: 'navigation',
    menu: 'navigation',
    menubar: 'navigation',
    banner: 'the site header',
    contentinfo: 'the site footer',
    search: 'a search box',
    toolbar: 'a toolbar',
    dialog: 'a dialog',
    alertdialog: 'a dialog',
  }),
);
const ROLE_OF_ELEMENT = new Map(Object.entries({ nav: 'navigation', dialog: 'dialog', search: 'search' }));
const GROUPS = setOf('div section aside header footer ul ol dl p table form details center span a');
/** More than this much prose is content, whatever its wrapper is called. */
const MOST_WIDGET_PROSE = 600;

/** What is furniture even in the midst of the content, with the reason. */
export function furnitureAt(element: Element, weigh: Scale): [nodes: AnyNode[], why: string] | undefined {
  const { name, attribs } = element;
  const byRole = REASON_FOR_ROLE.get(attribs.role ?? ROLE_OF_ELEMENT.get(name) ?? '');
  if (byRole && !isChapterList(element, weigh)) return [[element], byRole];
  if (!GROUPS.has(name)) return undefined;
  const weight = weigh(element);
  if (weight.facts > 0 && name !== 'table') return undefined;
  if (weight.links + weight.controls === 0 && name !== 'footer') return undefined;
  const names = attribs.class || attribs.id ? namesOf(element, !isSectionId(element)) : '';
  if (isOwnContents(weight) && name !== 'a' && name !== 'span' && name !== 'p') {
    const label = neighbour(element, 'prev');
    if (label && CONTENTS_LABEL.test(textOf(label, 30)))
      return [[label, element], 'a list of the headings on this page'];
    if (CONTENTS_NAME.test(names)) return [[element], 'a list of the headings on this page'];
  }
  const why = widgetReason(element, names, weight);
  return why ? [[element], why] : undefined;
}

function widgetReason(element: Element, names: string, weight: Weight): string | undefined {
  const { name } = element;
  if (
    names &&
    WIDGET_NAME.test(names) &&
    (weight.prose < MOST_WIDGET_PROSE || /comments-area|cookie|onetrust/.test(names))
  )
    return 'a widget, by its name';
  if (name === 'span' || name === 'a' || weight.facts > 0 || (names && NOTE_NAME.test(names))) return undefined;
  if (name === 'form' && weight.prose < MOST_WIDGET_PROSE && isSignUpOrSearch(element)) return 'a form';
  if (name === 'footer' && isPageFooter(element, weight)) return 'a footer';
  if (weight.prose > 0 || weight.links === 0) return undefined;
  if (isPager(element, weight)) return 'links to the previous and next page';
  if (isLanguageList(element, weight)) return 'links to translations';
  if (weight.links >= 3 && isMostlyLinks(weight) && (name === 'aside' || NAVIGATION_NAME.test(names)))
    return 'navigation';
  return undefined;
}

/** A `<nav>` after an introduction, holding cards or sentences, is what a section's front page is made of. */
function isChapterList(element: Element, weigh: Scale): boolean {
  const { prose, facts, linkText } = weigh(element);
  return (
    element.name === 'nav' &&
    (facts > 0 || prose > linkText) &&
    ancestorsOf(element).some(({ name }) => name === 'main' || name === 'article')
  );
}

/** Generators derive a section's id from its heading, so `id="navigation"` may only name the subject. */
function isSectionId(element: Element): boolean {
  const { id } = element.attribs;
  if (!id) return false;
  const [heading] = find(element, isHeading, 6);
  const letters = (text: string): string => text.toLowerCase().replace(/[^a-z]/g, '');
  const text = heading ? textOf(heading, 100) : '';
  return text !== '' && letters(text).includes(letters(id)) && !CONTENTS_LABEL.test(text);
}

function isOwnContents(weight: Weight): boolean {
  return weight.ownLinks > 0 && weight.ownLinks === weight.links && weight.prose === 0 && isMostlyLinks(weight);
}

function isSignUpOrSearch(form: Element): boolean {
  const fields = find(form, ({ name }) => name === 'input' || name === 'textarea');
  const types = fields.map(({ name, attribs }) => (name === 'textarea' ? 'text' : (attribs.type ?? 'text')));
  return !types.includes('password') && types.some((type) => /^(text|search|email)$/i.test(type));
}

/** A quotation's source and a card's small print are footers too. */
function isPageFooter(footer: Element, weight: Weight): boolean {
  if (ancestorsOf(footer, 3).some(({ name }) => name === 'blockquote' || name === 'figure' || name === 'li'))
    return false;
  const text = textOf(footer, 400);
  const isStamp = weight.prose === 0 && /\b20\d\d\b|\bv?\d+\.\d+\.\d+|\b(?=[a-f]*\d)[\da-f]{7,}\b/.test(text);
  return isStamp || isMostlyLinks(weight) || (weight.prose < MOST_WIDGET_PROSE && COLOPHON.test(text));
}

function isLanguageList(element: Element, { links }: Weight): boolean {
  if (element.name !== 'p' && element.name !== 'ul') return false;
  const translations = find(element, ({ attribs }) => 'hreflang' in attribs && attribs.rel === 'alternate', 200);
  return translations.length > 0 && translations.length >= links - 1;
}

function isPager(element: Element, weight: Weight): boolean {
  if (weight.links > 8 || weight.text > 300 || find(element, isHeading, 60).length) return false;
  const links = find(element, ({ name }) => name === 'a', 60);
  const steps = links.filter(
    ({ attribs }) => /^(prev(ious)?|next|up)$/.test(attribs.rel ?? '') || /^[pnu]$/i.test(attribs.accesskey ?? ''),
  );
  // A wrapper around the pager and a short piece of content is not the pager.
  const parts = childElements(element).filter((child) => /^(div|p|ul|ol|dl|section)$/.test(child.name));
  return (
    steps.length > 0 &&
    steps.length * 3 >= weight.links &&
    parts.every((part) => !textOf(part, 10) || find(part, (child) => steps.includes(child), 60).length > 0)
  );
}
