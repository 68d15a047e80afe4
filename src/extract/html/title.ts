import type { Element } from 'domhandler';
import { ancestorsOf, find, isHeading, textOf } from './dom.ts';
import type { Head } from './head.ts';
import { namesOf } from './vocabulary.ts';

const SEPARATOR = / (?:[|–—·•»/-]|::) /;
const VERSION = /\bv?\d+\.\d+/;
const SITE_WORDS = /\b(documentation|docs|manual|reference|handbook|version|help cent(er|re))\b/i;
const SITE_PART = /(^|[ -])(site-(header|title|name)|masthead|logo|brand|\w*sidebar|footer|modal|nav(bar)?)([ -]|$)/;
const LONGEST_TITLE = 300;

function key(text: string): string {
  return text.toLowerCase().replace(/[^\p{L}\d]+/gu, '');
}

/** The heading that names this page, as opposed to the site or a section of the page. */
export function findHeading(root: Element, head: Head, onlyIfSure = false): Element | undefined {
  const title = head.title.slice(0, LONGEST_TITLE);
  const segments = title.split(SEPARATOR).map(key).filter(Boolean);
  const headings = find(root, isHeading).slice(0, 200);
  const topLevel = headings.filter(({ name }) => name === 'h1');
  let best: { heading?: Element; score: number } = { score: onlyIfSure ? 1 : Number.NEGATIVE_INFINITY };
  for (const [index, heading] of headings.entries()) {
    if (heading.name > 'h2' && index > 10) continue;
    const text = key(textOf(heading, LONGEST_TITLE));
    const first = segments[0] ?? '';
    const opensTitle = first !== '' && (text === first || (text.startsWith(first) && key(title).startsWith(text)));
    const isInTitle =
      opensTitle || segments.includes(text) || (first !== '' && heading.name === 'h1' && text.includes(first));
    if (!text || (!isInTitle && (heading.name !== 'h1' || topLevel.length > 2)) || isSiteName(heading, head)) continue;
    const isLast = segments.length > 1 && text === segments.at(-1);
    // Far down the page, a heading that repeats the title is a section's.
    const score =
      (opensTitle ? 3 : 0) +
      (heading.name === 'h1' ? 2 : 0) +
      (isInTitle && !isLast ? 1 : 0) -
      (isInSitePart(heading, root) ? 5 : 0) -
      (best.heading?.name === 'h1' &&
      heading.name !== 'h1' &&
      best.score >= 2 &&
      !isSiteSegment(textOf(best.heading, LONGEST_TITLE), segments)
        ? 3
        : 0);
    if (score > best.score && !(onlyIfSure && isLast)) best = { heading, score };
  }
  return best.heading;
}

function isSiteSegment(text: string, segments: string[]): boolean {
  return segments.length > 1 && key(text) === segments.at(-1);
}

/** A logo: a heading that links to another page. */
function isSiteName(heading: Element, { targets }: Head): boolean {
  const link = [...ancestorsOf(heading, 2), ...find(heading, ({ name }) => name === 'a')].find(
    ({ attribs }) => attribs.href !== undefined,
  );
  const href = link?.attribs.href;
  if (!link || !href || targets.isSamePage(href)) return false;
  return (
    textOf(link, LONGEST_TITLE).length >= textOf(heading, LONGEST_TITLE).length &&
    /(^|\/|\.\.?|index\.html?)$/.test(href) &&
    /^(https?:\/\/[^/]+)?[./]*([\w-]+\/)?(index\.html?)?$/.test(href)
  );
}

function isInSitePart(heading: Element, root: Element): boolean {
  const line = [heading, ...ancestorsOf(heading)];
  return line.slice(0, Math.min(5, line.indexOf(root))).some((element) => {
    if (element.name === 'header') return find(element, ({ name }) => name === 'nav', 100).length > 0;
    return (
      /^(nav|aside|footer|dialog)$/.test(element.name) ||
      element.attribs.role === 'banner' ||
      (SITE_PART.test(namesOf(element, !isHeading(element) && element.name !== 'section')) &&
        !/(has|with|no)-/.test(namesOf(element)))
    );
  });
}

/** The page's own title, without the site's name or release. */
export function titleOf(heading: Element | undefined, head: Head): string {
  const segments = head.title.slice(0, LONGEST_TITLE).split(SEPARATOR);
  const text = heading ? textOf(heading, LONGEST_TITLE).slice(0, LONGEST_TITLE) : '';
  if (text)
    return (
      segments.find(
        (segment) => text.startsWith(segment) && /^ ?[@v(]+\d[\w.-]*\)?$/.test(text.slice(segment.length)),
      ) ?? text
    );
  const own = segments.filter(
    (segment) =>
      (segment !== head.siteName &&
        !(VERSION.test(segment) && SITE_WORDS.test(segment)) &&
        !/^v?[\d.]+$/.test(segment)) ||
      /^\d+$/.test(segment),
  );
  if (own.length === 0) return segments[0] ?? '';
  return (own.length === segments.length && own.length > 1 ? own.slice(0, -1) : own).join(' - ');
}
