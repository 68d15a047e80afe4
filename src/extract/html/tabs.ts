import { Element, isTag, Text } from 'domhandler';
import { ancestorsOf, childElements, erase, find, isBlank, neighbour, setChildren, textOf } from './dom.ts';

const TAB_BAR = /(^|[ _-])(tabs|tabbed-labels|tab-?(list|bar|nav|buttons|labels|headers?)|nav-pills)( |$)/i;
const LABEL = /^(label|button|a|li)$/;
const LONGEST_LABEL = 80;

/** Moves each tab's label to the top of its panel and opens the panel. */
export function labelTabs(elements: Element[], byId: Map<string, Element>): void {
  for (const bar of elements) {
    if (bar.attribs.role !== 'tablist' && !TAB_BAR.test(bar.attribs.class ?? '')) continue;
    const labels = labelsOf(bar);
    if (labels.length === 0 || labels.some((label) => textOf(label, LONGEST_LABEL).length > LONGEST_LABEL)) continue;
    const named = labels.map((label) => byId.get(panelIdOf(label)));
    const panels = named.some(Boolean) ? named : panelsInOrder(bar, labels);
    labels.forEach((label, index) => {
      const panel = panels[index];
      if (!panel || isBlank(panel) || ancestorsOf(label).includes(panel)) return;
      const term = new Element('dt', {});
      setChildren(term, [new Text(textOf(label))]);
      const inner = new Element(panel.name, {
        class: panel.attribs.class?.match(/language-\S+/)?.[0] ?? '',
        'data-language': panel.attribs['data-language'] ?? '',
      });
      if (!inner.attribs['data-language']) delete inner.attribs['data-language'];
      setChildren(inner, panel.children);
      panel.name = 'div';
      panel.attribs = { role: 'tabpanel' };
      setChildren(panel, [term, inner]);
      erase(label);
    });
  }
}

function labelsOf(bar: Element): Element[] {
  const tabs = find(bar, ({ attribs }) => attribs.role === 'tab' || attribs.role === 'tabpanel', 500).filter(
    ({ attribs }) => attribs.role === 'tab',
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
    const following: Element[] = [];
    for (
      let node = neighbour(start, 'next');
      node && isTag(node) && following.length <= labels.length;
      node = neighbour(node, 'next')
    )
      following.push(node);
    const isPanel = ({ attribs }: Element): boolean => attribs.role === 'tabpanel';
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
