import { type Element, isComment, Text } from 'domhandler';
import { LIMITS } from '../../base/limits.ts';
import { nestedTooDeep } from '../nesting.ts';
import { ancestorsOf, erase, find, isGutter, rawText, setChildren } from './dom.ts';
import { labelTabs } from './tabs.ts';

const ELEMENT_FOR_ROLE = new Map(
  Object.entries({
    table: 'table',
    grid: 'table',
    row: 'tr',
    cell: 'td',
    gridcell: 'td',
    columnheader: 'th',
    rowheader: 'th',
  }),
);

/** Does what the page's scripts and styles would have done, so that the rest can read plain HTML. */
export function repair(elements: Element[]): void {
  const byId = new Map<string, Element>();
  for (const element of elements)
    if (element.attribs.id && !byId.has(element.attribs.id)) byId.set(element.attribs.id, element);
  for (const element of elements) {
    const { name, attribs } = element;
    if (attribs.role) applyRole(element, attribs.role);
    if (attribs['data-cfemail'] || attribs.href?.includes('/cdn-cgi/l/email-protection')) revealEmail(element);

    if (name === 'template' && attribs.shadowrootmode) element.name = 'div';
    if (name === 'script' && attribs.type?.startsWith('math/tex')) revealTex(element);
    if (name === 'table') unwrapNumberedCode(element);
  }
  placeStreamedParts(elements, byId);

  labelTabs(elements, byId);
}

function applyRole(element: Element, role: string): void {
  if (element.name !== 'div' && element.name !== 'span') return;
  if (role === 'heading') element.name = `h${/^[1-6]$/.exec(element.attribs['aria-level'] ?? '') ?? 2}`;
  else element.name = ELEMENT_FOR_ROLE.get(role) ?? element.name;
}

/** Cloudflare hides whatever looks like an address, `package@1.2.3` too, under a key that is new at each request. */
function revealEmail(element: Element): void {
  const { href, 'data-cfemail': text } = element.attribs;
  const decode = (hex: string): string => {
    const bytes = Buffer.from(hex, 'hex');
    return new TextDecoder().decode(bytes.subarray(1).map((byte) => byte ^ (bytes[0] ?? 0)));
  };
  const target = href?.split('#')[1];
  element.attribs = target ? { href: `mailto:${decode(target)}` } : {};
  if (text) setChildren(element, [new Text(decode(text))]);
}

function placeStreamedParts(elements: Element[], byId: Map<string, Element>): void {
  const parts = elements.filter(({ attribs }) => 'hidden' in attribs && /S:[\da-f]+$/.test(attribs.id ?? ''));
  for (const part of parts) placeStreamedPart(part, part.attribs.id ?? '', byId);
  // Parts streamed into each other can nest deeper than the markup did.
  const isTooDeep = (element: Element): boolean =>
    ancestorsOf(element, LIMITS.nestingDepth + 1).length > LIMITS.nestingDepth;
  if (parts.length && elements.some(isTooDeep)) throw nestedTooDeep();
}

/** React streams a late part as a hidden `S:n`, to replace the fallback after the template `B:n` or `P:n`. */
function placeStreamedPart(part: Element, id: string, byId: Map<string, Element>): void {
  const slot = byId.get(id.replace(/S:(?=\w+$)/, 'B:')) ?? byId.get(id.replace(/S:(?=\w+$)/, 'P:'));
  if (slot?.name !== 'template' || ancestorsOf(slot, LIMITS.nestingDepth).includes(part)) return;
  let open = slot.attribs.id?.includes('B:') ? 1 : 0;
  for (let node = slot.next; node && open > 0; node = node.next) {
    if (isComment(node)) open += node.data.startsWith('/') ? -1 : 1;
    erase(node);
  }
  const { children } = part;
  erase(part);
  slot.name = 'span';
  slot.attribs = {};
  setChildren(slot, children);
}

function revealTex(script: Element): void {
  const tex = rawText(script);
  setChildren(script, [new Text(script.attribs.type?.includes('display') ? `\\[${tex}\\]` : `\\(${tex}\\)`)]);
  script.name = 'span';
  script.attribs = { class: 'math' };
}

/** A table that sets line numbers beside code, in one row or in a row for each line. */
function unwrapNumberedCode(table: Element): void {
  const isCell = ({ name }: Element): boolean => name === 'td' || name === 'th';
  const [first] = find(table, isCell, 4);
  const holdsCode = (cell: Element): boolean => find(cell, ({ name }) => name === 'pre', 4).length > 0;
  if (!first || !(isGutter(first) || (holdsCode(first) && find(first, isGutter, 4).length))) return;
  const code = find(table, isCell).filter((cell) => cell !== first && !isGutter(cell));
  const isCode = (cell: Element): boolean => /code|line/i.test(cell.attribs.class ?? '') || holdsCode(cell);
  if (code.length === 0 || !code.every(isCode) || !/^[\d\s]*$/.test(rawText(first))) return;
  table.name = 'pre';
  for (const cell of code) cell.name = 'div';
  const samples = code.map((cell) => find(cell, ({ name }) => name === 'pre')[0] ?? cell);
  setChildren(table, samples);
}
