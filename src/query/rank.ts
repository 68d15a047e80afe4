import { sum } from '../base/collections.ts';
import type { Chunk, Hit } from '../store/store.ts';
import { type Evidence, evidenceOf, pageKey } from './evidence.ts';
import type { Keywords } from './keywords.ts';

export interface Passage {
  /** The chunk that matched best. */
  chunk: Chunk;
  /** What to show: that chunk's text, with the chunk before or after it if that is short and matched nearly as well. */
  text: string;
  /** Higher is better. It orders one search's results, and means nothing across searches. */
  score: number;
}

/** How one search's scores count. */
interface Scale {
  weight: number;
  /** Below 1 where its best hits stand out less than they seem to. */
  power: number;
}

/** Hits to ask of each search. It is fixed for common limits, so that a shorter list is the start of a longer one. */
export const CANDIDATES = 60;

// These weights were set on the PostgreSQL and Django manuals by the retrieval benchmark.
const FUSION: Record<'sentence' | 'terms', Record<'nearest' | 'matching', Scale>> = {
  sentence: { nearest: { weight: 0.8, power: 0.7 }, matching: { weight: 0.2, power: 0.3 } },
  terms: { nearest: { weight: 0.6, power: 1 }, matching: { weight: 0.4, power: 1 } },
};
/** For the one search that has hits. */
const ALONE: Scale = { weight: 1, power: 1 };
/** What a hit gains from its own evidence. */
const HIT = { namesInText: 0.3, namesInLabels: 0.3, wordsInLabels: 0.15, words: 0.3 };
/** A list of links names many subjects and answers no question. For a sentence, a hit that is all links loses this share. */
const ALL_LINKS = 0.5;
/** What a page's best hit gains from the page's other hits, from what they have between them, and from links to it. */
const PAGE = { others: 0.2, words: 0.6, pairs: 0.3, namesInTitle: 0.5, links: 0.3 };
/** Each further hit or link that speaks for a page counts this much of the one before. */
const FADE = 0.6;
/** Each further passage of one page is scaled by this once more. */
const REPEAT = 0.7;
/** A neighbour is shown if it scores more than this share of the hit. */
const NEIGHBOUR = 0.8;
/** In characters. Neighbours that made a passage longer would push other pages' passages out of a prompt. */
const LONGEST_JOINED = 1000;

interface Candidate extends Hit {
  evidence: Evidence;
}

/** One page's hits, best first. */
type Page = [Candidate, ...Candidate[]];

function bestFirst(a: Hit, b: Hit): number {
  return b.score - a.score || (a.chunk.id < b.chunk.id ? -1 : 1);
}

/** Cosines and BM25 have no common scale, so each list is stretched to run from 0 to `weight`. */
function stretched(hits: Hit[], { weight, power }: Scale, worst = hits.at(-1)?.score ?? 0): Hit[] {
  const best = hits[0]?.score ?? 0;
  return hits.map(({ chunk, score }) => ({
    chunk,
    score: weight * (best > worst ? (score - worst) / (best - worst) : 1) ** power,
  }));
}

function fuse(nearest: Hit[], matching: Hit[], keywords: Keywords): Hit[] {
  const scales = keywords.isSentence ? FUSION.sentence : FUSION.terms;
  // A short list holds every match, so even its last one is better than none.
  const keywordFloor = matching.length < CANDIDATES ? 0 : undefined;
  const both = [
    ...stretched(nearest, matching.length ? scales.nearest : ALONE),
    ...stretched(matching, nearest.length ? scales.matching : ALONE, keywordFloor),
  ];
  return [...Map.groupBy(both, ({ chunk }) => chunk.id).values()].map((found) => ({
    chunk: (found[0] as Hit).chunk,
    score: sum(found, ({ score }) => score),
  }));
}

/** The share of the places that are true in any of these lists. */
function covered(lists: boolean[][]): number {
  const places = lists[0] ?? [];
  return places.filter((_, place) => lists.some((list) => list[place])).length / Math.max(1, places.length);
}

function fadingSum(hits: Hit[]): number {
  return sum(hits.toSorted(bestFirst).entries(), ([index, { score }]) => score * FADE ** index);
}

function candidate({ chunk, score }: Hit, keywords: Keywords): Candidate {
  const evidence = evidenceOf(chunk, keywords);
  const bonus =
    HIT.namesInText * evidence.namesInText +
    HIT.namesInLabels * evidence.namesInLabels +
    HIT.wordsInLabels * evidence.wordsInLabels +
    HIT.words * covered([evidence.words]);
  const loss = keywords.isSentence ? ALL_LINKS * evidence.linkedWords : 0;
  return { chunk, score: (score + bonus) * (1 - loss), evidence };
}

function supportOf(page: Page, pages: Page[]): number {
  const [best, ...others] = page;
  const key = pageKey(best.chunk.url);
  const linking = pages.flatMap((other) => (other !== page && other.find((hit) => hit.evidence.links.has(key))) || []);
  return (
    PAGE.others * fadingSum(others) +
    PAGE.words * covered(page.map(({ evidence }) => evidence.words)) +
    PAGE.pairs * covered(page.map(({ evidence }) => evidence.pairs)) +
    PAGE.namesInTitle * best.evidence.namesInTitle +
    PAGE.links * fadingSum(linking)
  );
}

/** Names a chunk's place in its page, or the place so many steps on in its section. */
function placeOf({ ordinal, section }: Chunk, steps = 0): string {
  return `${ordinal + steps} ${section}`;
}

/** A page's hits as passages. The first gains the page's support, and the others give way to other pages. */
function passagesOf(page: Page, support: number): Passage[] {
  const unused = new Map(page.map((hit) => [placeOf(hit.chunk), hit]));
  const passages: Passage[] = [];
  for (const { chunk, score } of unused.values()) {
    unused.delete(placeOf(chunk));
    let { text } = chunk;
    for (const step of [-1, 1]) {
      const neighbour = unused.get(placeOf(chunk, step));
      if (!neighbour || neighbour.score <= NEIGHBOUR * score) continue;
      const joined = (step < 0 ? [neighbour.chunk.text, text] : [text, neighbour.chunk.text]).join('\n\n');
      if (joined.length > LONGEST_JOINED) continue;
      text = joined;
      unused.delete(placeOf(neighbour.chunk));
    }
    passages.push({ chunk, text, score: passages.length ? score * REPEAT ** passages.length : score + support });
  }
  return passages;
}

/** Fuses the two searches' hits, each list best first, into passages, best first. */
export function rank(nearest: Hit[], matching: Hit[], keywords: Keywords): Passage[] {
  const hits = fuse(nearest, matching, keywords).map((hit) => candidate(hit, keywords));
  const pages = [...Map.groupBy(hits.sort(bestFirst), ({ chunk }) => chunk.path).values()] as Page[];
  return pages.flatMap((page) => passagesOf(page, supportOf(page, pages))).sort(bestFirst);
}
