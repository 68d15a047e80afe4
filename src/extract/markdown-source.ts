import type { Nodes, Root } from 'mdast';
import { remark } from 'remark';
import remarkGfm from 'remark-gfm';
import { visit } from 'unist-util-visit';
import { isMap, isScalar, parseDocument } from 'yaml';
import { LIMITS } from '../base/limits.ts';
import { type Extraction, textExtraction } from './extraction.ts';
import { nestedTooDeep } from './nesting.ts';
import { nameOf, Targets } from './targets.ts';
import { collapse, isoTime, oneLine, verbatim, without } from './text.ts';

const FRONT_MATTER = /^---\n(.{0,20000}?)\n(?:---|\.\.\.)(?:\n|$)/s;
/** Quotations and lists opened on one line, or by indentation; brackets or emphasis opened in a row. */
const TOO_DEEP = new RegExp(
  String.raw`^(?:[ \t]{0,3}(?:>|[-*+] |\d{1,9}[.)] )){${LIMITS.nestingDepth}}|^[ \t]{${LIMITS.nestingDepth * 2},}[-*+\d]|\[{${LIMITS.nestingDepth}}`,
  'm',
);

const processor = remark()
  .use(remarkGfm, { tablePipeAlign: false })
  .data('settings', { bullet: '-', rule: '-', fences: true, resourceLink: true });

export function extractMarkdown(source: string, url: string, ignore: RegExp[]): Extraction {
  const { fields, body } = splitFrontMatter(verbatim(source));
  if (TOO_DEEP.test(body)) throw nestedTooDeep();
  const tree = processor.parse(body);
  if (isDeeperThan(tree, LIMITS.nestingDepth)) throw nestedTooDeep();
  const targets = new Targets(url);
  const hrefs = normalize(tree, targets, ignore);
  const field = (...names: string[]): string | undefined =>
    names.map((name) => fields[name]).find((value) => typeof value === 'string');
  const heading = tree.children.find((node) => node.type === 'heading' && node.depth === 1);
  const title = oneLine(without(field('title') ?? '', ignore)) || (heading && oneLine(textOf(heading))) || nameOf(url);
  return {
    ...textExtraction(title, processor.stringify(tree).normalize(), targets.web(hrefs)),
    lang: field('lang', 'language')?.match(/^[a-z]{2,3}(-\w{1,8})*$/i)?.[0],
    modifiedTime: isoTime(field('last_modified', 'lastmod', 'updated', 'modified')),
  };
}

/** Text between two rules is front matter only if it is a YAML mapping. */
function splitFrontMatter(source: string): { fields: Record<string, unknown>; body: string } {
  const [whole, yaml] = FRONT_MATTER.exec(source) ?? [];
  const document = parseDocument(yaml ?? '', { schema: 'failsafe' });
  if (!whole || !isMap(document.contents)) return { fields: {}, body: source };
  const entries = document.contents.items.map(({ key, value }) => [
    String(key),
    isScalar(value) ? value.value : undefined,
  ]);
  return { fields: Object.fromEntries(entries), body: source.slice(whole.length) };
}

/** Puts each paragraph on a line and makes every address absolute, in place. Returns the links. */
function normalize(tree: Root, targets: Targets, ignore: RegExp[]): string[] {
  const definitions = new Map<string, string>();
  visit(tree, 'definition', ({ identifier, url }) => {
    if (!definitions.has(identifier)) definitions.set(identifier, url);
  });
  const hrefs: string[] = [];
  const rewrite = (node: Nodes): Nodes[] => {
    if ('children' in node) node.children = node.children.flatMap(rewrite) as typeof node.children;
    switch (node.type) {
      case 'definition':
        return [];
      case 'text':
        return [{ ...node, value: collapse(without(collapse(node.value), ignore)) }];
      case 'code':
      case 'inlineCode':
      case 'html':
        return node.type === 'html' && /^<!--(?:(?!-->).)*-->$/s.test(node.value)
          ? []
          : [{ ...node, value: without(node.value, ignore) }];
      case 'link':
      case 'linkReference': {
        // A chunk is read without the rest of its file, so a reference has to carry its address.
        const href = node.type === 'link' ? node.url : (definitions.get(node.identifier) ?? '');
        const url = targets.link(href);
        hrefs.push(href);
        return url ? [{ type: 'link', url, children: node.children }] : node.children;
      }
      case 'image':
      case 'imageReference': {
        const url = targets.image(node.type === 'image' ? node.url : (definitions.get(node.identifier) ?? ''));
        return [url ? { type: 'image', url, alt: node.alt } : { type: 'text', value: node.alt ?? '' }];
      }
      default:
        return [node];
    }
  };
  rewrite(tree);
  return hrefs;
}

function isDeeperThan(node: Nodes, depth: number): boolean {
  return depth < 0 || ('children' in node && node.children.some((child) => isDeeperThan(child, depth - 1)));
}

function textOf(node: Nodes): string {
  if ('children' in node) return node.children.map(textOf).join('');
  return node.type === 'text' || node.type === 'inlineCode' ? node.value : '';
}
