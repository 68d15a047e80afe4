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
/** The vector search's share of a fused score, and a power below 1 where the best hits stand out less than they seem to. */
const FUSION = { sentence: { vectors: 0.75, power: 0.5 }, terms: { vectors: 0.5, power: 1 } };
const BONUS = { nameInText: 0.3, nameInLabel: 0.4, wordInLabel: 0.15 };
/** A page's best hit gains this share of its second's score, and fading shares of the rest. */
const SUPPORT = 0.3;
const SUPPORT_FADE = 0.6;
/** It also gains this much if its page's hits have all of the query's words between them. */
const COVERAGE = 0.6;
/** Each further passage of one page is scaled by this once more. */
const REPEAT = 0.7;
/** A neighbour is shown if it scores more than this share of the hit. */
const NEIGHBOUR = 0.8;

const LINK_TARGET = /\]\([^()\s]*\)/g;
/** A defined term, or a table row's first cell. */
const LABEL = /^\*\*[^[].*\*\*$|^\| [^|<]*/gm;

interface Candidate extends Hit {
  /** The words of its text and headings, in lower case. */
  words: Set<string>;
}

function bestFirst(a: Hit, b: Hit): number {
  return b.score - a.score || (a.chunk.id < b.chunk.id ? -1 : 1);
}

/** Cosines and BM25 have no common scale, so each list is stretched to run from 0 to `weight`. */
function stretched(hits: Hit[], weight: number, power: number, worst = hits.at(-1)?.score ?? 0): Hit[] {
  const best = hits[0]?.score ?? 0;
  return hits.map(({ chunk, score }) => ({
    chunk,
    score: weight * (best > worst ? (score - worst) / (best - worst) : 1) ** power,
  }));
}

function wordsIn(texts: string[]): Set<string> {
  return new Set(wordsOf(texts.join(' ').toLowerCase()));
}

/** The share of the wanted words that any of these sets has. */
function share(wanted: string[], ...sets: Set<string>[]): number {
  const found = wanted.filter((word) => sets.some((words) => words.has(word.toLowerCase())));
  return found.length / Math.max(1, wanted.length);
}

/** Rewards a chunk that has the query's names whole, and more if it is headed by them. */
function candidate(chunk: Chunk, score: number, keywords: Keywords): Candidate {
  const text = chunk.text.replace(LINK_TARGET, ']');
  const headings = [chunk.title, ...chunk.headings];
  const [words, labels] = [wordsIn([...headings, text]), wordsIn([...headings, ...(text.match(LABEL) ?? [])])];
  const bonus =
    BONUS.nameInText * share(keywords.names, words) +
    BONUS.nameInLabel * share(keywords.names, labels) +
    BONUS.wordInLabel * share(keywords.words, labels);
  return { chunk, score: score + bonus, words };
}

/** One page's hits, best first, as passages. The first gains from the others, which give way to other pages. */
function passagesOf(hits: Candidate[], keywords: Keywords): Passage[] {
  const support =
    SUPPORT * sum(hits.slice(1).entries(), ([index, { score }]) => score * SUPPORT_FADE ** index) +
    COVERAGE * share(keywords.words, ...hits.map(({ words }) => words));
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
    const ranked = passages.length ? score * REPEAT ** passages.length : score + support;
    passages.push({ chunk, text: parts.join('\n\n'), score: ranked });
  }
  return passages;
}

/** Fuses the two searches' hits, each list best first, into passages, best first. */
export function rank(nearest: Hit[], matching: Hit[], keywords: Keywords): Passage[] {
  const { vectors, power } = keywords.isSentence ? FUSION.sentence : FUSION.terms;
  // A short list holds every match, so even its last one is better than none.
  const keywordFloor = matching.length < CANDIDATES ? 0 : undefined;
  const both = [
    ...stretched(nearest, matching.length ? vectors : 1, power),
    ...stretched(matching, nearest.length ? 1 - vectors : 1, power, keywordFloor),
  ];
  const hits = [...groupBy(both, ({ chunk }) => chunk.id).values()].map((found) =>
    candidate(
      (found[0] as Hit).chunk,
      sum(found, ({ score }) => score),
      keywords,
    ),
  );
  const pages = groupBy(hits.sort(bestFirst), ({ chunk }) => chunk.path);
  return [...pages.values()].flatMap((page) => passagesOf(page, keywords)).sort(bestFirst);
}
