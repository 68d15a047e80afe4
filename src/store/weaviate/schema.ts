import type { Field } from '../fields.ts';

export const FORMAT = 1;

export interface Definition {
  class: string;
  description?: string;
  vectorIndexType?: string;
  properties?: { name: string }[] | null;
}

// Every index costs time on each write, so a property has only those that some query needs.
const STORED = { indexFilterable: false, indexSearchable: false };
const TEXT = { dataType: ['text'], tokenization: 'field', ...STORED };
/** Compared whole. Weaviate's default splits into words, so that `/docs/api` would match `/docs/api/keys` too. */
const KEY = { ...TEXT, indexFilterable: true };
const WORDS = { ...TEXT, tokenization: 'word', indexSearchable: true };
const LIST = { dataType: ['text[]'] };
const TIME = { dataType: ['date'], indexFilterable: true };

const PROPERTIES: Record<Field | 'bucket', object> = {
  kind: KEY,
  source: KEY,
  path: KEY,
  url: KEY,
  title: WORDS,
  headings: { ...WORDS, ...LIST },
  text: WORDS,
  section: TEXT,
  ordinal: { dataType: ['int'], indexFilterable: false },
  lang: TEXT,
  lang_tags: { ...KEY, ...LIST },
  metadata: { ...KEY, ...LIST },
  embed_hash: KEY,
  content_hash: TEXT,
  commit: TEXT,
  supersedes: TEXT,
  content_changed_time: TIME,
  source_modified_time: TIME,
  queryable_time: TIME,
  bucket: KEY,
  note_key: TEXT,
  note_value: TEXT,
};

export const SEARCHED: Field[] = ['title', 'headings', 'text'];

/**
 * Building the graph is the largest cost of a write. These settings halve the breadth of the search that builds it,
 * and double that of a query to keep recall. Fewer links a chunk would leave some of a templated site's unreachable.
 */
export const LIGHT_GRAPH = { vectorIndexConfig: { efConstruction: 64, dynamicEfMin: 200 } };

export function definition(name: string): Definition & { vectorizer: 'none' } {
  return {
    class: name,
    description: `Written by freshcorpus (format ${FORMAT}). Filter on kind = "chunk".`,
    vectorizer: 'none',
    properties: Object.entries(PROPERTIES).map(([property, settings]) => ({ name: property, ...settings })),
  };
}

/** Nothing for a collection that is not ours. */
export function formatOf({ description = '' }: Definition): number | undefined {
  const format = /freshcorpus \(format (\d+)\)/.exec(description)?.[1];
  return format ? Number(format) : undefined;
}

/** Whether Weaviate guessed this collection from our own objects, as it does when they are sent to a missing one. */
export function isGuessed({ description = '', properties }: Definition): boolean {
  const names = properties?.map(({ name }) => name) ?? [];
  return (
    description.includes('auto-schema') &&
    ['kind', 'source', 'bucket'].every((name) => names.includes(name)) &&
    names.every((name) => name in PROPERTIES)
  );
}
