import { type AnyNode, type Element, isTag } from 'domhandler';
import { controlReason, UNSEEN } from './controls.ts';
import { ancestorsOf, erase, find, isBlank, neighbour } from './dom.ts';
import { trimEdges } from './edges.ts';
import { furnitureAt } from './furniture.ts';
import type { Head } from './head.ts';
import { findHeading, findSureHeading } from './title.ts';
import { createScale } from './weight.ts';

export interface Content {
  roots: Element[];
  heading?: Element;
}

type Drop = (nodes: AnyNode[], why: string) => void;

/** Finds the content and erases the furniture in it. With a selection, only the second half is left to do. */
export function findContent(html: Element, selected: Element[], head: Head, drop: Drop): Content {
  const chosen = new Set(selected.flatMap((element) => [element, ...ancestorsOf(element)]));
  sweep(html, (element) => {
    if (chosen.has(element)) return;
    if (UNSEEN.has(element.name)) return erase(element);
    const why = controlReason(element);
    if (why) drop([element], why);
  });
  const isSelected = new Set(selected);
  const landmark = selected.length ? undefined : mainLandmark(html);
  const root = landmark ?? html;
  const roots = selected.length
    ? selected.filter((element) => !ancestorsOf(element).some((above) => isSelected.has(above)))
    : [root];
  const heading = findHeading(selected.length ? (roots[0] ?? root) : root, head);
  for (const element of heading ? [heading, ...ancestorsOf(heading)] : []) chosen.add(element);
  let weigh = createScale(head.targets);
  let dropped = false;
  for (const part of roots)
    sweep(part, (element) => {
      const furniture = chosen.has(element) ? undefined : furnitureAt(element, weigh);
      // A wrapper that is never closed, or is badly named, can hold the whole page.
      if (!furniture || (weigh(element).prose > 1000 && weigh(element).prose > weigh(part).prose * 0.9)) return;
      drop(...furniture);
      dropped = true;
    });
  if (selected.length) return { roots, heading };
  if (dropped) weigh = createScale(head.targets);
  trimEdges({ root, isDeclared: root !== html, heading, weigh, drop });
  if (!landmark) return { roots, heading };
  const opening = heading ? [] : openingAbove(landmark, html, head);
  return { roots: [...opening, landmark], heading: heading ?? opening[0] };
}

/** Visits the elements below a root from the top down, except within code and within what the visitor erases. */
function sweep(root: Element, visit: (element: Element) => void): void {
  for (const child of root.children) {
    if (!isTag(child)) continue;
    visit(child);
    if (child.name !== 'pre') sweep(child, visit);
    else for (const unseen of find(child, ({ name }) => UNSEEN.has(name))) erase(unseen);
  }
}

function mainLandmark(html: Element): Element | undefined {
  const landmarks = find(html, ({ name, attribs }) => name === 'main' || attribs.role === 'main').filter(
    (element) => !isBlank(element),
  );
  const [first, last] = [landmarks[0], landmarks.at(-1)];
  if (!first || !last || first === last) return first;
  const shared = new Set(ancestorsOf(last));
  return ancestorsOf(first).find((element) => shared.has(element) && element.name !== 'body' && element !== html);
}

/** Some layouts put the page's heading and its lead in a band above `<main>`. */
function openingAbove(landmark: Element, html: Element, head: Head): Element[] {
  if (find(landmark, ({ name }) => name === 'h1').length) return [];
  const heading = findSureHeading(html, head);
  if (!heading) return [];
  const opening = [heading];
  for (let node = neighbour(heading, 'next'); node && isTag(node) && node.name === 'p'; node = neighbour(node, 'next'))
    opening.push(node);
  return opening;
}
