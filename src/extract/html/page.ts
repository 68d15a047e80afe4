import { type AnyNode, type Document, type Element, isTag } from 'domhandler';
import { FreshcorpusError, messageOf } from '../../base/errors.ts';
import type { ContentRules } from '../../config/types.ts';
import type { Extraction } from '../extraction.ts';
import { toMarkdown } from '../markdown/convert.ts';
import { nameOf } from '../targets.ts';
import { oneLine, without } from '../text.ts';
import { cleanSelection, findContent } from './content.ts';
import { ancestorsOf, erase, find, isBlank, textOf } from './dom.ts';
import { readHead } from './head.ts';
import { parseHtml } from './parse.ts';
import { repair } from './repairs.ts';
import { botCheckOf, hasVacancy, isShell } from './signals.ts';
import { titleOf } from './title.ts';

/** A page with more text than this is to be read, even if it also forwards. */
const LONGEST_STUB = 1000;
const EXCERPT = 60;

export async function extractHtml(
  html: string,
  url: string,
  rules: ContentRules,
  ignore: RegExp[],
  explain: boolean,
): Promise<Extraction> {
  const { document, elements } = parseHtml(html);
  const root = elements[0] as Element;
  const dropped: Extraction['dropped'] = [];
  const note = (what: string, why: string): void => {
    if (explain) dropped.push({ what, why });
  };
  const drop = (nodes: AnyNode[], why: string): void => {
    if (explain && !nodes.every(isBlank)) note(describe(nodes), why);
    nodes.forEach(erase);
  };

  const head = readHead(elements, url);
  const botCheck = botCheckOf(elements, head.scripts);
  const [selected, removed] = await Promise.all([
    matches(document, rules.select ? [rules.select] : []),
    matches(document, rules.remove),
  ]);
  repair(elements);
  const vacancy = hasVacancy(elements, head.scripts);
  for (const element of removed) drop([element], 'content.remove');
  const { roots, heading } = selected.length ? cleanSelection(selected, head, drop) : findContent(root, head, drop);
  if (explain)
    for (const outside of outsideOf(roots, root))
      note(describe([outside]), selected.length ? 'outside content.select' : 'outside the main landmark');

  const typesetsTex = head.scripts.some((script) => /mathjax|katex/i.test(script));
  const markdown = toMarkdown(roots, {
    targets: head.targets,
    ignore,
    typesetsTex,
    onDrop: (text, why) => note(JSON.stringify(text), why),
  });
  const forwardsTo = markdown.length < LONGEST_STUB ? head.forwardsTo : undefined;
  const hasFrames = elements.some(({ name }) => name === 'frame');
  const { lang, modifiedTime, links, feeds, robots } = head;
  return {
    title: oneLine(without(titleOf(heading, head), ignore)).normalize() || nameOf(url),
    lang,
    markdown,
    modifiedTime,
    links,
    feeds,
    forwardsTo,
    robots,
    signals: {
      shell: !forwardsTo && !hasFrames && isShell(markdown, head.scripts.length > 0, vacancy),
      selectMissed: !!rules.select && selected.length === 0,
      password: roots.some(
        (part) => find(part, ({ attribs }) => attribs.type?.toLowerCase() === 'password').length > 0,
      ),
      botCheck,
    },
    dropped,
  };
}

async function matches(document: Document, selectors: string[]): Promise<Element[]> {
  if (selectors.length === 0) return [];
  const $ = (await import('cheerio/slim')).load(document);
  return selectors.flatMap((selector) => {
    try {
      return $.root().find(selector).toArray();
    } catch (cause) {
      throw new FreshcorpusError(
        'config',
        `\`${selector}\` under \`content\` is not a CSS selector: ${messageOf(cause)}`,
        { cause },
      );
    }
  });
}

function outsideOf(roots: Element[], html: Element): Element[] {
  const kept = new Set(roots);
  const around = new Set(roots.flatMap((root) => ancestorsOf(root)));
  return kept.has(html)
    ? []
    : find(html, (element) => !around.has(element)).filter((element) => !kept.has(element) && !isBlank(element));
}

/** A selector that a user can put in the config, and the first words. */
function describe(nodes: AnyNode[]): string {
  const text = oneLine(nodes.map((node) => textOf(node, EXCERPT)).join(' '));
  const excerpt = JSON.stringify(text.length > EXCERPT ? `${text.slice(0, EXCERPT)}…` : text);
  const element = nodes.findLast(isTag);
  if (!element) return excerpt;
  const { id, class: classes } = element.attribs;
  const name = id ? `#${id}` : classes?.trim() ? `.${classes.trim().split(/\s+/)[0]}` : '';
  return `${oneLine(element.name + name).slice(0, EXCERPT)} ${excerpt}`;
}
