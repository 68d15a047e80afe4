import { vectorBytes, wordsOf } from '../encoding.ts';
import { filterConditions } from '../selection.ts';
import type { Filter } from '../store.ts';
import type { Parameter } from './database.ts';

/** SQL that selects `chunk` and `score`, then its parameters. */
export type Search = [sql: string, ...parameters: Parameter[]];

/** A longer query costs time with every word, and ranks no better. */
const MAX_WORDS = 64;

/** So common in English that they hardly affect a ranking, yet would have nearly every chunk scored. */
const STOP_WORDS = new Set('a an and are as at be by for in is it of on or that the this to with'.split(' '));

export function nearestSearch(vector: Float32Array, filter: Filter, limit: number): Search {
  const scores = 'SELECT row, 1 - coalesce(vector_distance_cos(vector, ?), 1) AS score FROM vectors';
  return best(scores, vectorBytes(vector), filter, limit);
}

export function keywordSearch(query: string, filter: Filter, limit: number): Search {
  const all = [...new Set(wordsOf(query))];
  const telling = all.filter((word) => !STOP_WORDS.has(word));
  const words = (telling.length ? telling : all).slice(0, MAX_WORDS);
  // Quoted, a word such as NOT or NEAR is no operator. An empty phrase matches nothing.
  const expression = `"${words.join('" OR "')}"`;
  return best('SELECT rowid AS row, -bm25(words) AS score FROM words WHERE words MATCH ?', expression, filter, limit);
}

/** Ranks row numbers first, so that only the winners' text is read. */
function best(scores: string, subject: Parameter, filter: Filter, limit: number): Search {
  const tests = conditions(filter);
  const where = tests.length ? `CROSS JOIN chunks USING (row) WHERE ${tests.map(([sql]) => sql).join(' AND ')}` : '';
  return [
    `SELECT chunk, score FROM (SELECT row, score FROM (${scores}) ${where} ORDER BY score DESC LIMIT ?)
     CROSS JOIN chunks USING (row) ORDER BY score DESC, id`,
    subject,
    ...tests.map(([, value]) => value),
    limit,
  ];
}

function conditions(filter: Filter): [sql: string, values: string][] {
  const wanted = 'IN (SELECT value FROM json_each(?))';
  return filterConditions(filter).map(([column, values]) => [
    column === 'source' ? `source ${wanted}` : `EXISTS (SELECT 1 FROM json_each(${column}) WHERE value ${wanted})`,
    JSON.stringify(values),
  ]);
}
