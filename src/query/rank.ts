import { groupBy, sum } from '../base/collections.ts';
import type { Chunk, Hit } from '../store/store.ts';
import { type Keywords, wordsOf } from './keywords.ts';

export interface Passage {
  /** The chunk that matched best. */
  chunk: Chunk;
  /** What to show: that chunk's text, with the chunk before or after it if that matched nearly as well. */
  text: string;
  /** Higher is better. It orders one search's results, and means nothing across searches. */
  score: number;
}

/** Hits to ask of each search. It is fixed for common limits, so that a shorter list is the start of a longer one. */
export const CANDIDATES = 60;

// These weights were set on the PostgreSQL manual by the retrieval benchmark.
/** The vector search's share of a fused score. */
const VECTOR_WEIGHT = { sentence: 0.75, terms: 0.5 };
const BONUS = { nameInText: 0.3, nameInLabel: 0.4, wordInLabel: 0.15 };
/** A page's best hit gains this share of its second's score, and fading shares of the rest. */
const SUPPORT = 0.3;
const SUPPORT_FADE = 0.6;
/** Each further passage of one page is scaled by this once more. */
const REPEAT = 0.7;
/** A neighbour is shown if it scores more than this share of the hit. */
const NEIGHBOUR = 0.8;

const LINK_TARGET = /\]\([^()\s]*\)/g;
/** A defined term, or a table row's first cell. */
const LABEL = /^\*\*[^[].*\*\*$|^\| [^|<]*/gm;

function bestFirst(a: Hit, b: Hit): number {
  return b.score - a.score || (a.chunk.id < b.chunk.id ? -1 : 1);
}

/** Cosines and BM25 have no common scale, so each list is stretched to run from 0 to `weight`. */
function stretched(hits: Hit[], weight: number, worst = hits.at(-1)?.score ?? 0): Hit[] {
  const best = hits[0]?.score ?? 0;
  return hits.map(({ chunk, score }) => ({
    chunk,
    score: weight * (best > worst ? (score - worst) / (best - worst) : 1),
  }));
}

/** Rewards a chunk that has the query's names whole, and more if it is headed by them. */
function exactness(chunk: Chunk, { words, names }: Keywords): number {
  const text = chunk.text.replace(LINK_TARGET, ']');
  const headings = [chunk.title, ...chunk.headings].join(' ');
  const share = (wanted: string[], within: string): number => {
    if (!wanted.length) return 0;
    const present = new Set(wordsOf(within.toLowerCase()));
    return wanted.filter((word) => present.has(word.toLowerCase())).length / wanted.length;
  };
  const labels = [headings, ...(text.match(LABEL) ?? [])].join(' ');
  return (
    BONUS.nameInText * share(names, `${headings} ${text}`) +
    BONUS.nameInLabel * share(names, labels) +
    BONUS.wordInLabel * share(words, labels)
  );
}

/** One page's hits, best first, as passages. The first gains from the others, which give way to other pages. */
function passagesOf(hits: Hit[]): Passage[] {
  const support = sum(hits.slice(1).entries(), ([index, { score }]) => score * SUPPORT_FADE ** index);
  const unused = new Map(hits.map((hit) => [`${hit.chunk.ordinal} ${hit.chunk.section}`, hit]));
  const passages: Passage[] = [];
  for (const [, { chunk, score }] of unused) {
    const parts = [-1, 0, 1].flatMap((step) => {
      const place = `${chunk.ordinal + step} ${chunk.section}`;
      const hit = unused.get(place);
      if (!hit || (step && hit.score <= NEIGHBOUR * score)) return [];
      unused.delete(place);
      return hit.chunk.text;
    });
    const ranked = passages.length ? score * REPEAT ** passages.length : score + SUPPORT * support;
    passages.push({ chunk, text: parts.join('\n\n'), score: ranked });
  }
  return passages;
}

/** Fuses the two searches' hits, each list best first, into passages, best first. */
export function rank(nearest: Hit[], matching: Hit[], keywords: Keywords): Passage[] {
  const vectorWeight = keywords.isSentence ? VECTOR_WEIGHT.sentence : VECTOR_WEIGHT.terms;
  // A short list holds every match, so even its last one is better than none.
  const keywordFloor = matching.length < CANDIDATES ? 0 : undefined;
  const both = [
    ...stretched(nearest, matching.length ? vectorWeight : 1),
    ...stretched(matching, nearest.length ? 1 - vectorWeight : 1, keywordFloor),
  ];
  const hits = [...groupBy(both, ({ chunk }) => chunk.id).values()].map((found): Hit => {
    const { chunk } = found[0] as Hit;
    return { chunk, score: sum(found, ({ score }) => score) + exactness(chunk, keywords) };
  });
  const pages = groupBy(hits.sort(bestFirst), ({ chunk }) => chunk.path);
  return [...pages.values()].flatMap(passagesOf).sort(bestFirst);
}
