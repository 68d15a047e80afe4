import { normalizeUrl, requestUrl } from '../base/url.ts';
import type { Chunk } from '../store/store.ts';
import { isTelling, type Keywords, wordsOf } from './keywords.ts';

/** What a chunk has of a query. A number is the share of the query's names or words that stand in that place. */
export interface Evidence {
  namesInText: number;
  /** In its headings, its defined terms or a row's first cell. */
  namesInLabels: number;
  namesInTitle: number;
  wordsInLabels: number;
  /** For each of the query's words, whether the chunk has it. */
  words: boolean[];
  /** For each two words that follow each other in the query, whether they do in the chunk. */
  pairs: boolean[];
  /** The pages that it links to, by `pageKey`. */
  links: Set<string>;
  /** The share of the chunk's own words that are the text of links. */
  linkedWords: number;
}

const LINK_TARGET = /\]\(([^()\s]*)\)/g;
const LINK_TEXT = new RegExp(String.raw`\[[^[\]]*(?=${LINK_TARGET.source})`, 'g');
/** A defined term, or a table row's first cell. */
const LABEL = /^\*\*[^[].*\*\*$|^\| [^|<]*/gm;
/** Words that begin alike count as one, which takes off most endings in most languages. */
const STEM_LETTERS = 5;

/** The same for every address of one page, and empty for what is no web address. */
export function pageKey(address: string): string {
  return requestUrl(address) ? normalizeUrl(address) : '';
}

function wordsIn(texts: string[]): string[] {
  return wordsOf(texts.join(' ').toLowerCase());
}

function share(wanted: string[], words: string[]): number {
  return wanted.filter((word) => words.includes(word)).length / Math.max(1, wanted.length);
}

function stemsOf(words: string[]): string[] {
  return words.map((word) => word.slice(0, STEM_LETTERS));
}

/** The stem of the first telling word after each telling word that has this stem. */
function followersOf(stem: string, stems: string[], words: string[]): string[] {
  const followers: string[] = [];
  for (let at = stems.indexOf(stem); at >= 0; at = stems.indexOf(stem, at + 1)) {
    if (!isTelling(words[at] as string)) continue;
    let next = at + 1;
    while (next < words.length && !isTelling(words[next] as string)) next++;
    followers.push(stems[next] ?? '');
  }
  return followers;
}

export function evidenceOf(chunk: Chunk, keywords: Keywords): Evidence {
  const text = chunk.text.replace(LINK_TARGET, ']');
  const headings = [chunk.title, ...chunk.headings];
  const words = wordsIn([...headings, text]);
  const labels = wordsIn([...headings, ...(text.match(LABEL) ?? [])]);
  const asked = wordsIn(keywords.words);
  const [askedStems, stems] = [stemsOf(asked), stemsOf(words)];
  const targets = Array.from(chunk.text.matchAll(LINK_TARGET), ([, target]) => pageKey(target ?? ''));
  return {
    namesInText: share(keywords.names, words),
    namesInLabels: share(keywords.names, labels),
    namesInTitle: share(keywords.names, wordsIn([chunk.title])),
    wordsInLabels: share(asked, labels),
    words: askedStems.map((stem) => stems.includes(stem)),
    pairs: askedStems
      .slice(0, -1)
      .map((stem, at) => followersOf(stem, stems, words).includes(askedStems[at + 1] as string)),
    links: new Set(targets.filter(Boolean)),
    linkedWords: wordsIn(chunk.text.match(LINK_TEXT) ?? []).length / Math.max(1, words.length),
  };
}
