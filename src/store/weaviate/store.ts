import { batches, collect } from '../../base/collections.ts';
import { FreshcorpusError } from '../../base/errors.ts';
import { metadataTags, noteId, vectorBytes, wellFormed } from '../encoding.ts';
import type { WeaviateSettings } from '../settings.ts';
import type { Chunk, EmbeddedChunk, Filter, Hit, Note, NoteKey, NoteKind, Store } from '../store.ts';
import { BATCH, Collection } from './collection.ts';
import {
  BUCKETS,
  CHUNK_PROPERTIES,
  chunkEntry,
  chunkFrom,
  NOTE_PROPERTIES,
  noteEntry,
  noteFrom,
  textOf,
  vectorFrom,
} from './objects.ts';
import { allOf, oneOf, type Result, type SearchRequest, SINGLE_FLOAT32, type Where } from './protocol.ts';
import { type Property, SEARCHED } from './schema.ts';

const IS_CHUNK = oneOf('kind', ['chunk']);
/** The most that one read asks for. */
const PAGE = 5000;

export class WeaviateStore implements Store {
  readonly label: string;

  private constructor(private readonly collection: Collection) {
    this.label = collection.label;
  }

  static async open(settings: WeaviateSettings): Promise<Store> {
    const collection = new Collection(settings);
    await collection.open();
    return new WeaviateStore(collection);
  }

  async *chunks(which: { source: string; paths?: string[] } | { ids: string[] }): AsyncIterable<Chunk[]> {
    const selections =
      'ids' in which
        ? anyOf('_id', which.ids, IS_CHUNK)
        : which.paths
          ? anyOf('path', which.paths, chunksOf(which.source))
          : [chunksOf(which.source)];
    for await (const page of this.pages(selections, CHUNK_PROPERTIES)) yield page.map(chunkFrom);
  }

  count(source: string): Promise<number> {
    return this.collection.count(chunksOf(source));
  }

  async vectors(embedHashes: string[]): Promise<Map<string, Float32Array>> {
    const found = new Map<string, Float32Array>();
    for (const batch of batches(embedHashes, BATCH / 2)) {
      const wanted = new Set(batch);
      // Text that many pages repeat can fill a reply by itself, so ask again for the rest.
      while (wanted.size) {
        const results = await this.collection.search({
          where: oneOf('embed_hash', [...wanted]),
          properties: { names: ['embed_hash'] },
          metadata: { vector: true },
          limit: BATCH,
        });
        const before = wanted.size;
        for (const result of results) {
          const [hash, vector] = [textOf(result, 'embed_hash'), vectorFrom(result)];
          wanted.delete(hash);
          if (vector) found.set(hash, vector);
        }
        if (results.length < BATCH || wanted.size === before) break;
      }
    }
    return found;
  }

  async put(chunks: EmbeddedChunk[]): Promise<void> {
    await this.collection.write(chunks.map(chunkEntry));
  }

  remove(ids: string[]): Promise<void> {
    return this.collection.remove(ids);
  }

  async unindexed(ids: string[]): Promise<string[]> {
    const missing: string[] = [];
    const bare = { properties: { names: [] }, limit: BATCH };
    for (const where of anyOf('_id', ids, IS_CHUNK)) {
      const stored = (await this.collection.search({ ...bare, where, metadata: { id: true, vector: true } })).flatMap(
        (r) => {
          const vector = vectorFrom(r);
          return vector ? [{ id: r.metadata.id, vector }] : [];
        },
      );
      if (!stored[0]) continue;
      const hits = await this.collection.search({
        ...bare,
        where,
        metadata: { id: true },
        near: near(stored[0].vector),
      });
      const found = new Set(hits.map(({ metadata }) => metadata.id));
      missing.push(...stored.map(({ id }) => id).filter((id) => !found.has(id)));
    }
    return missing;
  }

  async notes(kind: NoteKind, which?: { source: string; keys?: string[] }): Promise<Note[]> {
    const ofKind = oneOf('kind', [kind]);
    const ids = which?.keys?.map((key) => noteId({ kind, source: which.source, key }));
    const selections = ids
      ? anyOf('_id', ids, ofKind)
      : [which ? allOf(ofKind, oneOf('source', [which.source])) : ofKind];
    return (await collect(this.pages(selections, NOTE_PROPERTIES))).map((result) => noteFrom(kind, result));
  }

  putNotes(notes: Note[]): Promise<void> {
    return this.collection.write(notes.map(noteEntry));
  }

  removeNotes(notes: NoteKey[]): Promise<void> {
    return this.collection.remove(notes.map(noteId));
  }

  async nearest(vector: Float32Array, filter: Filter, limit: number): Promise<Hit[]> {
    const results = await this.ranked({ near: near(vector), metadata: { id: true, distance: true } }, filter, limit);
    return results.map((result) => ({ chunk: chunkFrom(result), score: 1 - result.metadata.distance }));
  }

  async matching(query: string, filter: Filter, limit: number): Promise<Hit[]> {
    if (!query.trim()) return [];
    const keywords = { query: wellFormed(query), properties: SEARCHED };
    const results = await this.ranked({ keywords, metadata: { id: true, score: true } }, filter, limit);
    return results.map((result) => ({ chunk: chunkFrom(result), score: result.metadata.score }));
  }

  clear(): Promise<void> {
    return this.collection.drop();
  }

  async close(): Promise<void> {
    this.collection.close();
  }

  private async ranked(
    ranking: Pick<SearchRequest, 'near' | 'keywords' | 'metadata'>,
    { sources, lang, metadata = {} }: Filter,
    limit: number,
  ): Promise<Result[]> {
    // To Weaviate, a limit of 0 means its default.
    if (limit < 1) return [];
    const tests = metadataTags(metadata).map((tag) => oneOf('metadata', [tag]));
    if (lang) tests.push(oneOf('lang_tags', [lang.toLowerCase()]));
    if (sources?.length) tests.push(oneOf('source', sources));
    const where = allOf(IS_CHUNK, ...tests);
    return this.collection.search({
      ...ranking,
      where,
      properties: { names: CHUNK_PROPERTIES },
      limit: Math.min(limit, PAGE),
    });
  }

  private async *pages(selections: Where[], names: Property[]): AsyncIterable<Result[]> {
    for (const where of selections) yield* this.pagesWithin(BUCKETS, where, names);
  }

  /** A reply that is full may be cut short, so its buckets are read again in groups that should half fill one. */
  private async *pagesWithin(buckets: string[], selection: Where, names: Property[]): AsyncIterable<Result[]> {
    const where = buckets === BUCKETS ? selection : allOf(selection, oneOf('bucket', buckets));
    const results = await this.collection.search({ where, properties: { names }, metadata: { id: true }, limit: PAGE });
    if (results.length < PAGE) {
      if (results.length) yield results;
      return;
    }
    if (buckets.length === 1)
      throw new FreshcorpusError(
        'limit',
        `${this.label} holds too many chunks of one source to list. Split the source.`,
      );
    const groups = Math.max(2, (2 * (await this.collection.count(where))) / PAGE);
    for (const group of batches(buckets, Math.ceil(buckets.length / groups)))
      yield* this.pagesWithin(group, selection, names);
  }
}

function chunksOf(source: string): Where {
  return allOf(IS_CHUNK, oneOf('source', [source]));
}

function anyOf(property: Property | '_id', values: string[], within: Where): Where[] {
  return batches([...new Set(values)], BATCH).map((batch) => allOf(within, oneOf(property, batch)));
}

function near(vector: Float32Array): SearchRequest['near'] {
  return { vectors: [{ bytes: vectorBytes(vector), type: SINGLE_FLOAT32 }] };
}
