import { batches, collect } from '../../base/collections.ts';
import { FreshcorpusError } from '../../base/errors.ts';
import { noteId, wellFormed, wordsOf } from '../encoding.ts';
import {
  CHUNK_FIELDS,
  chunkFields,
  chunkFrom,
  type Field,
  type Fields,
  NOTE_FIELDS,
  noteFields,
  noteFrom,
} from '../fields.ts';
import {
  BATCH,
  distinctBatches,
  filterConditions,
  gatherVectors,
  sourceQueries,
  type WhichChunks,
} from '../selection.ts';
import type { WeaviateSettings } from '../settings.ts';
import type { Chunk, EmbeddedChunk, Filter, Hit, Note, NoteKey, NoteKind, Probe, Store } from '../store.ts';
import { Collection, MOST_RESULTS } from './collection.ts';
import { BUCKETS, emptyEntry, entryOf, fieldsOf, vectorOf } from './objects.ts';
import { unindexed } from './probe.ts';
import { near, type Query, type Result, type SearchRequest } from './protocol.ts';
import { SEARCHED } from './schema.ts';

/**
 * Weaviate botches the delete of an object with a searchable property whose lengths it has no tally of, and a crash
 * in mid-batch can lose that tally. A mark goes before all other writes, and with these blanks it starts each tally.
 */
const BLANKS: Fields = { title: '', headings: [''], text: '' };

export class WeaviateStore implements Store {
  readonly label: string;
  private readonly collection: Collection;

  private constructor(collection: Collection) {
    this.collection = collection;
    this.label = collection.label;
  }

  static async open(settings: WeaviateSettings): Promise<Store> {
    const collection = new Collection(settings);
    await collection.open();
    return new WeaviateStore(collection);
  }

  async *chunks(which: WhichChunks): AsyncIterable<Chunk[]> {
    const queries = 'ids' in which ? idQueries(which.ids) : sourceQueries(which.source, which.paths);
    for await (const page of this.pages(queries, CHUNK_FIELDS)) yield page.map(chunkOf);
  }

  count(source: string): Promise<number> {
    return this.collection.count(sourceQueries(source).flat());
  }

  vectors(embedHashes: string[]): Promise<Map<string, Float32Array>> {
    return gatherVectors(embedHashes, BATCH / 2, async (hashes) => {
      const results = await this.collection.search([['embed_hash', hashes]], {
        properties: { names: ['embed_hash'] },
        metadata: { vector: true },
        limit: BATCH,
      });
      return {
        found: results.map((result) => [String(fieldsOf(result).embed_hash), vectorOf(result)]),
        more: results.length === BATCH,
      };
    });
  }

  async put(chunks: EmbeddedChunk[]): Promise<void> {
    // Weaviate indexes only what differs from the object that it has, and deletes only what its indexes find.
    await this.collection.write(chunks.flatMap(({ chunk, mayLinger }) => (mayLinger ? emptyEntry(chunk.id) : [])));
    await this.collection.write(chunks.map(({ chunk, vector }) => entryOf(chunk.id, chunkFields(chunk), vector)));
  }

  remove(ids: string[]): Promise<void> {
    return this.collection.remove(ids);
  }

  unindexed(ids: string[], probe: Probe = 'absent'): Promise<string[]> {
    return unindexed(this.collection, ids, probe);
  }

  async notes(kind: NoteKind, which?: { source: string; keys?: string[] }): Promise<Note[]> {
    const query: Query = [['kind', [kind]]];
    if (which) query.push(['source', [which.source]]);
    const ids = which?.keys?.map((key) => noteId({ kind, source: which.source, key }));
    const results = await collect(this.pages(ids ? idQueries(ids) : [query], NOTE_FIELDS));
    return results.map((result) => noteFrom(kind, fieldsOf(result)));
  }

  /** With no vector and no searchable text, a note is out of reach of every kind of search. */
  putNotes(notes: Note[]): Promise<void> {
    const fields = (note: Note): Fields => ({ ...noteFields(note), ...(note.kind === 'mark' && BLANKS) });
    return this.collection.write(notes.map((note) => entryOf(noteId(note), fields(note))));
  }

  removeNotes(notes: NoteKey[]): Promise<void> {
    return this.collection.remove(notes.map(noteId));
  }

  async nearest(vector: Float32Array, filter: Filter, limit: number): Promise<Hit[]> {
    const results = await this.ranked({ near: near(vector), metadata: { id: true, distance: true } }, filter, limit);
    return results.map((result) => ({ chunk: chunkOf(result), score: 1 - result.metadata.distance }));
  }

  async matching(query: string, filter: Filter, limit: number): Promise<Hit[]> {
    if (!wordsOf(query).length) return [];
    const keywords = { query: wellFormed(query), properties: SEARCHED };
    const results = await this.ranked({ keywords, metadata: { id: true, score: true } }, filter, limit);
    return results.map((result) => ({ chunk: chunkOf(result), score: result.metadata.score }));
  }

  clear(): Promise<void> {
    return this.collection.drop();
  }

  async close(): Promise<void> {
    this.collection.close();
  }

  private async ranked(
    ranking: Omit<SearchRequest, 'limit' | 'properties'>,
    filter: Filter,
    limit: number,
  ): Promise<Result[]> {
    // To Weaviate, a limit of 0 means its default.
    if (limit < 1) return [];
    const request = { ...ranking, properties: { names: CHUNK_FIELDS }, limit: Math.min(limit, MOST_RESULTS) };
    // No filter on `kind`: any filter makes Weaviate scan up to 40,000 vectors instead of using its graph.
    return this.collection.search(filterConditions(filter), request);
  }

  private async *pages(queries: Query[], names: readonly Field[]): AsyncIterable<Result[]> {
    for (const query of queries) yield* this.pagesWithin(BUCKETS, query, names);
  }

  /** A reply that is full may be cut short, so its buckets are read again in groups that should half fill one. */
  private async *pagesWithin(buckets: string[], query: Query, names: readonly Field[]): AsyncIterable<Result[]> {
    const narrowed: Query = buckets === BUCKETS ? query : [...query, ['bucket', buckets]];
    const results = await this.collection.search(narrowed, {
      properties: { names },
      metadata: { id: true },
      limit: MOST_RESULTS,
    });
    if (results.length < MOST_RESULTS) {
      if (results.length) yield results;
      return;
    }
    if (buckets.length === 1)
      throw new FreshcorpusError(
        'limit',
        `${this.label} holds too many chunks of one source to list. Split the source.`,
      );
    const groups = Math.max(2, (2 * (await this.collection.count(narrowed))) / MOST_RESULTS);
    for (const group of batches(buckets, Math.ceil(buckets.length / groups)))
      yield* this.pagesWithin(group, query, names);
  }
}

function chunkOf(result: Result): Chunk {
  return chunkFrom(result.metadata.id, fieldsOf(result));
}

function idQueries(ids: string[]): Query[] {
  return distinctBatches(ids).map((batch) => [['_id', batch]]);
}
