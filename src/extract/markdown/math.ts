import { type AnyNode, type Element, isTag } from 'domhandler';
import { childElements, find, rawText, textOf } from '../html/dom.ts';
import { oneLine } from '../text.ts';
import type { Flow } from './flow.ts';
import type { Style } from './inline.ts';

const FORMULA_CLASS = /(^| )(katex(-display)?|math|arithmatex|mwe-math-element)( |$)/;
const DELIMITED = /^(?:\\\((.+)\\\)|\\\[(.+)\\\]|\$\$(.+)\$\$|\$(.+)\$|(\\begin\{.+))$/;
const TEX_IN_TEXT = /(\\\((?:(?!\\\().){1,2000}?\\\)|\\\[(?:(?!\\\[).){1,2000}?\\\]|\$\$[^$]{1,2000}\$\$)/s;

/** Writes a typeset or untypeset formula once, as TeX. Returns whether the element was one. */
export function writeFormula(element: Element, flow: Flow, style: Style): boolean {
  const { name, attribs } = element;
  if (name !== 'math' && name !== 'mjx-container' && !FORMULA_CLASS.test(attribs.class ?? '')) return false;
  const [math] = name === 'math' ? [element] : find(element, (child) => child.name === 'math', 8);
  if (math) {
    const [annotation] = find(math, (child) => /tex/i.test(child.attribs.encoding ?? ''));
    const tex = annotation ? rawText(annotation) : (math.attribs.alttext ?? linear(math));
    write(tex, math.attribs.display === 'block' || /katex-display/.test(attribs.class ?? ''), flow, style);
    return true;
  }
  if (name === 'img') return writeDelimited(`$${attribs.alt ?? ''}$`, flow, style);
  return /^[\\$]/.test(textOf(element, 10)) && writeDelimited(rawText(element), flow, style);
}

export function writeTextWithTex(text: string, flow: Flow, style: Style): void {
  text.split(TEX_IN_TEXT).forEach((part, index) => {
    if (index % 2 === 0 || !writeDelimited(part, flow, style)) flow.text(part, style);
  });
}

function writeDelimited(text: string, flow: Flow, style: Style): boolean {
  const [, inline, display, dollars, dollar, environment] = DELIMITED.exec(oneLine(text)) ?? [];
  const tex = inline ?? display ?? dollars ?? dollar ?? environment;
  if (tex) write(tex, !inline && !dollar, flow, style);
  return tex !== undefined;
}

function write(source: string, isDisplayed: boolean, flow: Flow, style: Style): void {
  // TeX ignores these spaces, and they keep a formula from being read as a tag or a link.
  const tex = oneLine(source)
    .replace(/<(?=\S)/g, '< ')
    .replaceAll('](', '] (');
  if (!tex) return;
  if (isDisplayed) flow.block(`$$${tex}$$`);
  else flow.raw(`$${tex}$`, style);
}

const LAYOUTS: Record<string, (parts: string[]) => string> = {
  mfrac: ([above, below]) => `\\frac{${above}}{${below}}`,
  msup: ([base, power]) => `${base}^{${power}}`,
  msub: ([base, index]) => `${base}_{${index}}`,
  msubsup: ([base, index, power]) => `${base}_{${index}}^{${power}}`,
  munderover: ([base, from, to]) => `${base}_{${from}}^{${to}}`,
  msqrt: (parts) => `\\sqrt{${parts.join('')}}`,
  mroot: ([base, degree]) => `\\sqrt[${degree}]{${base}}`,
  mtr: (cells) => `${cells.join(' & ')} \\\\ `,
  semantics: ([shown]) => shown ?? '',
};

/** MathML that carries no TeX of its own. */
function linear(node: AnyNode): string {
  const layout = isTag(node) && Object.hasOwn(LAYOUTS, node.name) ? LAYOUTS[node.name] : undefined;
  if (!isTag(node)) return rawText(node).trim();
  return layout ? layout(childElements(node).map(linear)) : node.children.map(linear).join('');
}
