import { unescape as percentDecode } from 'node:querystring';
import type { Extraction } from '../extract/extraction.ts';
import { type Candidate, isNamed, NOT_FOUND, readsAs } from './page-notices.ts';
import { type PageText, readPage } from './page-text.ts';

const REQUEST_ID = /(?=.*\d)[\w:.-]{8,}/;

/** Whether the page says that it does not exist, or is what the site answers for any address. */
export function isSoftNotFound(candidate: Candidate, notFoundPage?: Extraction): boolean {
  if (readsAs(candidate, NOT_FOUND)) return true;
  if (!notFoundPage?.markdown) return false;
  const { text, before, url, page } = candidate;
  const sample = readPage(notFoundPage);
  if (isNamed(sample, NOT_FOUND) || NOT_FOUND.sentence.test(sample.plain)) {
    // Such a page may go on to suggest other pages, different ones each time.
    const opening = ({ plain }: PageText): string => plain.split('\n', 2).join('\n');
    return (
      isEcho(text.plain, sample.plain, url) ||
      (isNamed(sample, NOT_FOUND) && isEcho(opening(text), opening(sample), url))
    );
  }
  // Some sites answer with their front page, which is then a real page at its own address.
  const isOwn = before ? before.names[0] === text.names[0] : isFrontPage(url, page.links);
  return !isOwn && isEcho(text.plain, sample.plain, url);
}

/** Whether two texts are the same, but for where each repeats its own address or a request id. */
function isEcho(text: string, sample: string, url: string): boolean {
  const { pathname, hash } = new URL(url);
  const name =
    (pathname + hash)
      .split('/')
      .findLast(Boolean)
      ?.replace(/\.\w+$/, '') ?? '/';
  const words = text.replaceAll(percentDecode(name), name).split(/\s+/);
  const expected = sample.split(/\s+/);
  if (words.length !== expected.length || !words.some((word, index) => word === expected[index])) return false;
  return words.every(
    (word, index) =>
      word === expected[index] ||
      word.includes(name) ||
      (REQUEST_ID.test(word.slice(0, 100)) && REQUEST_ID.test(expected[index]?.slice(0, 100) ?? '')),
  );
}

function isFrontPage(url: string, links: string[]): boolean {
  const { origin, pathname } = new URL(url);
  const folder = origin + pathname.replace(/\/(index\.\w+)?$|$/, '/');
  return (
    folder === `${origin}/` || links.some((link) => link.startsWith(folder) && /^[^#?]/.test(link.slice(folder.length)))
  );
}
