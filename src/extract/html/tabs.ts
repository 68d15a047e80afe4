import { Element, Text } from 'domhandler';
import { ancestorsOf, childElements, elementsAfter, erase, find, isBlank, setChildren, textOf } from './dom.ts';

const TAB_BAR = /(^|[ _-])(tabs|tabbed-labels|tab-?(list|bar|nav|buttons|labels|headers?)|nav-pills)( |$)/i;
const LABEL = /^(label|button|a|li)$/;
const LONGEST_LABEL = 80;

/** Moves each tab's label to the top of its panel and opens the panel. */
export function labelTabs(elements: Element[], byId: Map<string, Element>): void {
  const labelled = new Set<Element | undefined>();
  for (const bar of elements) {
    if (bar.attribs.role !== 'tablist' && !TAB_BAR.test(bar.attribs.class ?? '')) continue;
    const labels = labelsOf(bar);
    if (labels.length === 0 || labels.some((label) => textOf(label, LONGEST_LABEL).length > LONGEST_LABEL)) continue;
    const named = labels.map((label) => byId.get(panelIdOf(label)));
    // Pages repeat ids from one set of tabs to the next.
    const panels =
      named.some(Boolean) && !named.some((panel) => labelled.has(panel)) ? named : panelsInOrder(bar, labels);
    labels.forEach((label, index) => {
      const panel = panels[index];
      if (!panel || labelled.has(panel) || isBlank(panel) || ancestorsOf(label).includes(panel)) return;
      labelled.add(panel);
      putLabel(textOf(label), panel);
      erase(label);
    });
  }
}

/** The panel may itself be a `<pre>` or a table, so it moves into a wrapper beside its label. */
function putLabel(label: string, panel: Element): void {
  const term = new Element('dt', {});
  const inner = new Element(panel.name, { ...panel.attribs, role: 'tabpanel' });
  setChildren(term, [new Text(label)]);
  setChildren(inner, panel.children);
  setChildren(panel, [term, inner]);
  panel.name = 'div';
  panel.attribs = {};
}

function isPanel({ attribs }: Element): boolean {
  return attribs.role === 'tabpanel';
}

function labelsOf(bar: Element): Element[] {
  const tabs = find(bar, (element) => element.attribs.role === 'tab' || isPanel(element), 500).filter(
    (tab) => !isPanel(tab),
  );
  if (tabs.length) return tabs;
  const children = childElements(bar).filter((child) => !isBlank(child));
  return children.every(({ name }) => LABEL.test(name)) ? children : [];
}

function panelIdOf(label: Element): string {
  const { attribs } = find(label, ({ name }) => name === 'a' || name === 'button', 5)[0] ?? label;
  const target = attribs['data-bs-target'] ?? attribs['data-target'] ?? attribs.href;
  return attribs['aria-controls'] ?? attribs['data-tab'] ?? (target?.startsWith('#') ? target.slice(1) : '');
}

/** Where no label names its panel, the panels are the nearest group of as many elements as there are labels. */
function panelsInOrder(bar: Element, labels: Element[]): Element[] {
  const leadsAway = (label: Element): boolean =>
    [label, ...childElements(label)].some(({ attribs }) => /^[^#j]/.test(attribs.href ?? ''));
  if (labels.some(leadsAway)) return [];
  for (const start of [bar, ...ancestorsOf(bar, 2)]) {
    const following = elementsAfter(start, (_, index) => index <= labels.length);
    const groups = [
      following.flatMap((element) => (isPanel(element) ? [element] : find(element, isPanel))),
      following.filter(({ attribs }) => /tab|pane/i.test(attribs.class ?? '')),
      following[0]?.name === 'div' ? childElements(following[0]).filter((child) => !isBlank(child)) : [],
    ];
    const panels = groups.find((group) => group.length === labels.length);
    if (panels || following.length) return panels ?? [];
  }
  return [];
}
