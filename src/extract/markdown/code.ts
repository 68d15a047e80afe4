import { type AnyNode, type Element, isTag, isText } from 'domhandler';
import { ancestorsOf, childElements, find, isGutter, rawText } from '../html/dom.ts';
import { verbatim, without } from '../text.ts';
import type { Flow } from './flow.ts';
import { codeFence, codeSpan } from './syntax.ts';

const PREFORMATTED = new Set(['pre', 'xmp', 'listing']);
const LINE_ELEMENTS = new Set(['div', 'p', 'tr', 'li', 'pre']);
const LINE_CLASS = /(^| )((code|token|ec|cm|view)[-_]?)?line( |$)/i;
const LANGUAGE_CLASS = /(?:^| )(?:lang(?:uage)?-|highlight-(?:source-)?|src-|brush: ?|sourceCode )([\w+#.-]+)/;
const NO_LANGUAGE = /^(none|default|text|txt|plain(text)?|undefined|nohighlight|auto)$/;

/** Besides `<pre>`: code that a style sheet keeps in lines. */
export function isCodeBlock(element: Element): boolean {
  const { name, attribs } = element;
  if (PREFORMATTED.has(name)) return true;
  if (name === 'code')
    return (
      (/white-space: ?pre/.test(attribs.style ?? '') || LANGUAGE_CLASS.test(attribs.class ?? '')) &&
      rawText(element).trim().includes('\n') &&
      (element.parent as Element).name !== 'p'
    );
  if (name !== 'div' || !attribs.class) return false;
  if (!/(^| )(fragment|cm-content|code|codeblock|code-block)( |$)/.test(attribs.class)) return false;
  const lines = childElements(element).filter((child) => child.children.length);
  return lines.length > 0 && lines.every((line) => LINE_CLASS.test(line.attribs.class ?? ''));
}

export function writeCode(element: Element, flow: Flow): void {
  const codes = childElements(element).filter(({ name }) => name === 'code');
  // One sample in several languages, of which a switch shows one.
  const samples = new Set(codes.map(declaredLanguage)).size > 1 && codes.every(declaredLanguage) ? codes : [element];
  for (const sample of samples) {
    const source = without(verbatim(sourceOf(sample)), flow.conversion.ignore);
    const lines = source.split('\n').map((line) => line.trimEnd());
    const code = lines.slice(lines.findIndex(Boolean)).join('\n').trimEnd();
    if (flow.place === 'page') flow.block(code && codeFence(code, languageOf(sample)));
    else for (const line of lines) flow.block(line && codeSpan(line));
  }
}

function sourceOf(root: Element): string {
  const parts: string[] = [];
  /** A line element has ended, and no newline has followed yet. */
  let owesNewline = false;
  const append = (text: string): void => {
    if (owesNewline && !text.startsWith('\n')) parts.push('\n');
    parts.push(text);
    owesNewline = false;
  };
  const visit = (node: AnyNode): void => {
    if (isText(node) && node.data) append(node.data);
    if (!isTag(node) || node.name === 'button' || isGutter(node)) return;
    if (node.name === 'br') append('\n');
    const isLine = LINE_ELEMENTS.has(node.name) || LINE_CLASS.test(node.attribs.class ?? '');
    if (isLine && owesNewline) append('\n');
    const start = parts.length;
    node.children.forEach(visit);
    if (isLine) owesNewline = parts.length === start || !parts.at(-1)?.endsWith('\n');
  };
  root.children.forEach(visit);
  return parts.join('');
}

function declaredLanguage({ attribs }: Element): string | undefined {
  const named = attribs['data-language'] ?? attribs['data-lang'] ?? attribs['data-code-lang'] ?? attribs.language;
  return (named ?? LANGUAGE_CLASS.exec(attribs.class ?? '')?.[1])?.toLowerCase();
}

function languageOf(sample: Element): string {
  const inner = find(sample, ({ name }) => name === 'code').slice(0, 1);
  const wrappers = ancestorsOf(sample, 6).filter(({ name }) => name !== 'body' && name !== 'html');
  const language = [...inner, sample, ...wrappers].map(declaredLanguage).find(Boolean) ?? '';
  return /^[\w+#.-]{1,30}$/.test(language) && !NO_LANGUAGE.test(language) ? language : '';
}
