import { type AnyNode, type Element, isTag } from 'domhandler';
import { controlReason, UNSEEN } from './controls.ts';
import { ancestorsOf, elementsAfter, erase, find, isBlank } from './dom.ts';
import { trimEdges } from './edges.ts';
import { furnitureAt } from './furniture.ts';
import type { Head } from './head.ts';
import { type Frame, MOST_FURNITURE_PROSE } from './parts.ts';
import { findHeading, findSureHeading } from './title.ts';
import { createScale } from './weight.ts';

export interface Content {
  roots: Element[];
  heading?: Element;
}

type Drop = Frame['drop'];

/** Finds the content and erases the furniture in and around it. */
export function findContent(html: Element, head: Head, drop: Drop): Content {
  dropControls(html, new Set(), drop);
  const root = mainLandmark(html) ?? html;
  const frame = frameOf(root, head, drop);
  dropFurniture(frame, new Set());
  trimEdges(frame);
  const opening = frame.isDeclared && frame.heading?.name !== 'h1' ? openingAbove(root, html, head) : [];
  return { roots: [...opening, root], heading: opening[0] ?? frame.heading };
}

/** The user has said where the content is, so nothing is guessed from layout and no selected element is dropped. */
export function cleanSelection(selected: Element[], head: Head, drop: Drop): Content {
  const isSelected = new Set(selected);
  const kept = new Set(selected.flatMap(lineOf));
  const roots = selected.filter((element) => !ancestorsOf(element).some((above) => isSelected.has(above)));
  let heading: Element | undefined;
  for (const root of roots) {
    dropControls(root, kept, drop);
    const frame = frameOf(root, head, drop);
    dropFurniture(frame, kept);
    heading ??= root.name === 'h1' ? root : frame.heading;
  }
  return { roots, heading };
}

function frameOf(root: Element, head: Head, drop: Drop): Frame {
  const isDeclared = root.name !== 'html';
  return { root, isDeclared, heading: findHeading(root, head), ...createScale(head.targets), drop };
}

function dropControls(root: Element, kept: Set<Element>, drop: Drop): void {
  sweep(root, (element) => {
    if (kept.has(element)) return;
    if (UNSEEN.has(element.name)) return erase(element);
    const why = controlReason(element);
    if (why) drop([element], why);
  });
}

function dropFurniture({ root, heading, weigh, drop, forget }: Frame, kept: Set<Element>): void {
  const aroundHeading = new Set(heading && lineOf(heading));
  // A wrapper that is never closed, or is badly named, can hold the whole page.
  const mostProse = Math.max(MOST_FURNITURE_PROSE * 2, weigh(root).prose * 0.9);
  const dropped: AnyNode[] = [];
  sweep(root, (element) => {
    const furniture = kept.has(element) || aroundHeading.has(element) ? undefined : furnitureAt(element, weigh);
    if (!furniture || weigh(element).prose > mostProse) return;
    drop(...furniture);
    dropped.push(...furniture[0]);
  });
  dropped.forEach(forget);
}

function lineOf(element: Element): Element[] {
  return [element, ...ancestorsOf(element)];
}

/** Visits the elements below a root from the top down, except within code and within what the visitor erases. */
function sweep(root: Element, visit: (element: Element) => void): void {
  if (root.name === 'pre') find(root, ({ name }) => UNSEEN.has(name)).forEach(erase);
  for (const child of root.name === 'pre' ? [] : root.children) {
    if (!isTag(child)) continue;
    visit(child);
    sweep(child, visit);
  }
}

function mainLandmark(html: Element): Element | undefined {
  const isMain = ({ name, attribs }: Element): boolean => name === 'main' || attribs.role === 'main';
  const landmarks = find(html, isMain).filter((element) => !isBlank(element));
  const [first, last] = [landmarks[0], landmarks.at(-1)];
  if (!first || !last || first === last) return first;
  const shared = new Set(ancestorsOf(last));
  return ancestorsOf(first).find((element) => shared.has(element) && element.name !== 'body' && element !== html);
}

/** Some layouts put the page's heading and its lead in a band above `<main>`. */
function openingAbove(landmark: Element, html: Element, head: Head): Element[] {
  const heading = find(landmark, ({ name }) => name === 'h1').length ? undefined : findSureHeading(html, head);
  if (!heading || ancestorsOf(landmark).includes(heading)) return [];
  return [heading, ...elementsAfter(heading, ({ name }) => name === 'p')];
}
