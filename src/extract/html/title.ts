import type { Element } from 'domhandler';
import { ancestorsOf, find, isHeading, textOf } from './dom.ts';
import type { Head } from './head.ts';
import { namesOf } from './vocabulary.ts';

const SEPARATOR = / (?:[|–—·•»/-]|::) /;
const RELEASE_BADGE = /^ ?[@v(]+\d[\w.-]*\)?$/;
const SITE_WORDS = /\b(documentation|docs|manual|reference|handbook|version|help cent(er|re))\b/i;
const SITE_PART = /(^|[ -])(site-(header|title|name)|masthead|logo|brand|\w*sidebar|footer|modal|nav(bar)?)([ -]|$)/;
const HOME = /^(https?:\/\/[^/]+)?[./]*([\w-]+\/)?(index\.html?)?$/;
const LONGEST_TITLE = 300;

/** How well a heading does as the page's own; the lower, the better. */
const RANK = { titleH1: 0, openingTitle: 1, otherH1: 2, laterTitle: 3, siteH1: 4, inHeader: 4.5, inFurniture: 10 };

/** The heading that names this page, as opposed to the site or a section of the page. */
export function findHeading(root: Element, head: Head): Element | undefined {
  return rankedHeadings(root, head)[0]?.heading;
}

/** An `<h1>` so plainly the page's own that it belongs to the content even if it stands outside. */
export function findSureHeading(root: Element, head: Head): Element | undefined {
  const sure = [RANK.titleH1, RANK.otherH1, RANK.titleH1 + RANK.inHeader];
  return rankedHeadings(root, head).find(({ rank }) => sure.includes(rank))?.heading;
}

/** The page's own title, without the site's name or release. */
export function titleOf(heading: Element | undefined, head: Head): string {
  const segments = segmentsOf(head);
  const text = heading ? shortText(heading) : '';
  const unbadged = segments.find((part) => text.startsWith(part) && RELEASE_BADGE.test(text.slice(part.length)));
  if (text) return unbadged || text;
  const own = segments.filter((part) => part !== head.siteName && !namesRelease(part));
  if (own.length === 0) return segments[0] ?? '';
  return (own.length === segments.length && own.length > 1 ? own.slice(0, -1) : own).join(' - ');
}

function rankedHeadings(root: Element, head: Head): { heading: Element; rank: number }[] {
  const segments = segmentsOf(head).map(key).filter(Boolean);
  const [first = '\0'] = segments;
  const title = segments.join('');
  const headings = find(root, isHeading).slice(0, 200);
  // Where every section is an `<h1>`, being one says nothing.
  const h1Counts = headings.filter(({ name }) => name === 'h1').length <= 2;
  const rankOf = (heading: Element, index: number): number | undefined => {
    const shown = shortText(heading);
    const text = key(shown);
    const opensTitle = text.startsWith(first) && title.startsWith(text);
    if (!text || isLogo(heading, head)) return undefined;
    if (heading.name !== 'h1') {
      if (opensTitle) return index < 2 && root.name === 'html' ? RANK.openingTitle : RANK.laterTitle;
      return index < 2 && root.name !== 'html' && segments.includes(text) ? RANK.siteH1 : undefined;
    }
    if (segments.length > 1 && text === segments.at(-1)) return namesRelease(shown) ? undefined : RANK.siteH1;
    if (opensTitle || (text.includes(first) && index < 2)) return RANK.titleH1;
    return h1Counts || segments.includes(text) ? RANK.otherH1 : undefined;
  };
  return headings
    .flatMap((heading, index) => {
      const rank = rankOf(heading, index);
      return rank === undefined ? [] : [{ heading, rank: rank + placePenalty(heading, root) }];
    })
    .sort((a, b) => a.rank - b.rank);
}

function placePenalty(heading: Element, root: Element): number {
  const line = [heading, ...ancestorsOf(heading)];
  const wrappers = line.slice(0, line.indexOf(root));
  if (wrappers.slice(0, 5).some(isSitePart)) return RANK.inFurniture;
  const isInArticle = root.name !== 'html' || wrappers.some(({ name }) => /^(article|section|main)$/.test(name));
  const header = wrappers.find(({ name, attribs }) => name === 'header' || attribs.id === 'header');
  if (!header || isInArticle) return 0;
  return find(header, ({ name }) => name === 'nav', 100).length ? RANK.inFurniture : RANK.inHeader;
}

function isSitePart(element: Element): boolean {
  if (/^(nav|aside|footer|dialog)$/.test(element.name) || element.attribs.role === 'banner') return true;
  const names = namesOf(element, !isHeading(element) && element.name !== 'section');
  return element.name !== 'body' && SITE_PART.test(names) && !/(has|with|no)-/.test(names);
}

function isLogo(heading: Element, { targets }: Head): boolean {
  const link = [...ancestorsOf(heading, 2), ...find(heading, ({ name }) => name === 'a')].find(
    ({ attribs }) => attribs.href,
  );
  const href = link?.attribs.href ?? '';
  return !!link && HOME.test(href) && !targets.isSamePage(href) && shortText(link).length >= shortText(heading).length;
}

/** "Acme 2.4 documentation", "v2.4". */
function namesRelease(text: string): boolean {
  return /^v?\d+(\.\d+)+$/.test(text) || (/\bv?\d+\.\d+/.test(text) && SITE_WORDS.test(text));
}

function segmentsOf({ title }: Head): string[] {
  return title.slice(0, LONGEST_TITLE).split(SEPARATOR);
}

function shortText(element: Element): string {
  return textOf(element, LONGEST_TITLE).slice(0, LONGEST_TITLE);
}

function key(text: string): string {
  return text.toLowerCase().replace(/[^\p{L}\d]+/gu, '');
}
