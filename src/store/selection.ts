import { batches } from '../base/collections.ts';
import { metadataTags } from './encoding.ts';
import type { Field } from './fields.ts';
import type { Filter, Store } from './store.ts';

export type WhichChunks = Parameters<Store['chunks']>[0];

/** Holds if the field, or any item of a list, equals one of the values. */
export type Condition = [field: Field, values: string[]];

/** Pinecone's cap on ids in a request, and well within Weaviate's on results. */
export const BATCH = 1000;

export const IS_CHUNK: Condition = ['kind', ['chunk']];

export function filterConditions({ sources, lang, metadata = {} }: Filter): Condition[] {
  const conditions = metadataTags(metadata).map((tag): Condition => ['metadata', [tag]]);
  if (lang) conditions.push(['lang_tags', [lang.toLowerCase()]]);
  if (sources?.length) conditions.push(['source', sources]);
  return conditions;
}

export function distinctBatches(values: string[], size: number = BATCH): string[][] {
  return batches([...new Set(values)], size);
}

/** The queries that between them find a source's chunks, or those of some of its files. */
export function sourceQueries(source: string, paths?: string[]): Condition[][] {
  const ofSource: Condition[] = [IS_CHUNK, ['source', [source]]];
  return paths ? distinctBatches(paths).map((batch) => [...ofSource, ['path', batch]]) : [ofSource];
}

/** Gives some of the chunks with these hashes, and whether there may be more. */
export type VectorQuery = (
  hashes: string[],
) => Promise<{ found: [hash: string, vector?: Float32Array][]; more: boolean }>;

/** Text that many pages repeat can fill a reply by itself, so each round asks only for the hashes not yet seen. */
export async function gatherVectors(
  hashes: string[],
  size: number,
  query: VectorQuery,
): Promise<Map<string, Float32Array>> {
  const vectors = new Map<string, Float32Array>();
  for (let wanted of distinctBatches(hashes, size)) {
    while (wanted.length) {
      const { found, more } = await query(wanted);
      for (const [hash, vector] of found) if (vector) vectors.set(hash, vector);
      const seen = new Set(found.map(([hash]) => hash));
      const rest = wanted.filter((hash) => !seen.has(hash));
      wanted = more && rest.length < wanted.length ? rest : [];
    }
  }
  return vectors;
}
