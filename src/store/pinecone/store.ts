import type { DocumentScoringMethod } from '@pinecone-database/pinecone';
import { collect } from '../../base/collections.ts';
import { noteId, wordsOf } from '../encoding.ts';
import { CHUNK_FIELDS, chunkFrom, type Field, NOTE_FIELDS, noteFields, noteFrom } from '../fields.ts';
import {
  type Condition,
  distinctBatches,
  filterConditions,
  gatherVectors,
  IS_CHUNK,
  sourceQueries,
  type WhichChunks,
} from '../selection.ts';
import type { PineconeSettings } from '../settings.ts';
import type { Chunk, EmbeddedChunk, Filter, Hit, Note, NoteKey, NoteKind, Store } from '../store.ts';
import { chunkDocument, type Document, filterOf, hiddenDocument } from './documents.ts';
import { Namespace } from './namespace.ts';

const MAX_RESULTS = 10_000;
/** Pinecone would give more, but the SDK takes time by the square of a page's length. */
const PAGE = 500;
const VECTORS_PER_PAGE = 100;

export class PineconeStore implements Store {
  readonly label: string;
  private readonly namespace: Namespace;

  private constructor(namespace: Namespace) {
    this.namespace = namespace;
    this.label = namespace.label;
  }

  static async open(settings: PineconeSettings): Promise<Store> {
    const namespace = new Namespace(settings);
    await namespace.open();
    return new PineconeStore(namespace);
  }

  async *chunks(which: WhichChunks): AsyncIterable<Chunk[]> {
    const pages =
      'ids' in which
        ? this.byId(which.ids, CHUNK_FIELDS)
        : this.byQuery(sourceQueries(which.source, which.paths), CHUNK_FIELDS);
    for await (const page of pages) if (page.length) yield page.map((document) => chunkFrom(document._id, document));
  }

  /** Pinecone has no call that counts a filter's matches. */
  async count(source: string): Promise<number> {
    let count = 0;
    for await (const page of this.byQuery(sourceQueries(source), ['kind'])) count += page.length;
    return count;
  }

  vectors(embedHashes: string[]): Promise<Map<string, Float32Array>> {
    return gatherVectors(embedHashes, PAGE, async (hashes) => {
      const { documents, next } = await this.namespace.fetch({
        filter: filterOf([['embed_hash', hashes]]),
        includeFields: ['embed_hash', 'embedding'],
        limit: VECTORS_PER_PAGE,
      });
      return {
        found: documents.map(({ embed_hash, embedding }) => [
          String(embed_hash),
          embedding && Float32Array.from(embedding),
        ]),
        more: Boolean(next),
      };
    });
  }

  async put(chunks: EmbeddedChunk[]): Promise<void> {
    await this.namespace.write(chunks.map(chunkDocument));
  }

  remove(ids: string[]): Promise<void> {
    return this.namespace.remove(ids);
  }

  /** An upsert is taken whole or not at all, and Pinecone indexes what it has taken. */
  async unindexed(): Promise<string[]> {
    return [];
  }

  async notes(kind: NoteKind, which?: { source: string; keys?: string[] }): Promise<Note[]> {
    const query: Condition[] = [['kind', [kind]]];
    if (which) query.push(['source', [which.source]]);
    const ids = which?.keys?.map((key) => noteId({ kind, source: which.source, key }));
    const documents = await collect(ids ? this.byId(ids, NOTE_FIELDS) : this.byQuery([query], NOTE_FIELDS));
    return documents.map((document) => noteFrom(kind, document));
  }

  putNotes(notes: Note[]): Promise<void> {
    return this.namespace.write(notes.map((note) => hiddenDocument(noteId(note), noteFields(note))));
  }

  removeNotes(notes: NoteKey[]): Promise<void> {
    return this.namespace.remove(notes.map(noteId));
  }

  nearest(vector: Float32Array, filter: Filter, limit: number): Promise<Hit[]> {
    return this.ranked({ type: 'dense_vector', fields: ['embedding'], values: [...vector] }, filter, limit);
  }

  async matching(query: string, filter: Filter, limit: number): Promise<Hit[]> {
    if (!wordsOf(query).length) return [];
    return this.ranked({ type: 'text', fields: ['trail', 'text'], query }, filter, limit);
  }

  clear(): Promise<void> {
    return this.namespace.clear();
  }

  /** Waits, so that the next command sees what this one wrote. The writes stand even if the wait fails. */
  async close(): Promise<void> {
    await this.namespace.caughtUp().catch(() => {});
  }

  private async ranked(method: DocumentScoringMethod, filter: Filter, limit: number): Promise<Hit[]> {
    if (limit < 1) return [];
    const matches = await this.namespace.search({
      scoreBy: [method],
      filter: filterOf([IS_CHUNK, ...filterConditions(filter)]),
      includeFields: [...CHUNK_FIELDS],
      topK: Math.min(limit, MAX_RESULTS),
    });
    return matches.map((match) => ({ chunk: chunkFrom(match._id, match as Document), score: match._score ?? 0 }));
  }

  private async *byId(all: string[], fields: readonly Field[]): AsyncIterable<Document[]> {
    for (const ids of distinctBatches(all, PAGE))
      yield (await this.namespace.fetch({ ids, includeFields: [...fields] })).documents;
  }

  private async *byQuery(queries: Condition[][], fields: readonly Field[]): AsyncIterable<Document[]> {
    for (const query of queries) {
      const request = { filter: filterOf(query), includeFields: [...fields], limit: PAGE };
      let paginationToken: string | undefined;
      do {
        const { documents, next } = await this.namespace.fetch({ ...request, paginationToken });
        yield documents;
        paginationToken = next || undefined;
      } while (paginationToken);
    }
  }
}
