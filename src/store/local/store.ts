import { FreshcorpusError } from '../../base/errors.ts';
import { languageTags, metadataTags, vectorBytes, vectorFromBytes } from '../encoding.ts';
import { BATCH, distinctBatches, type WhichChunks } from '../selection.ts';
import type { Chunk, EmbeddedChunk, Filter, Hit, Note, NoteKey, NoteKind, Store } from '../store.ts';
import { Database } from './database.ts';
import { keywordSearch, nearestSearch, type Search } from './search.ts';

const IN_LIST = 'IN (SELECT value FROM json_each(?))';

interface ChunkRow {
  row: number;
  chunk: string;
}

/** One SQLite file, with FTS5 for keywords and an exact scan for vectors. */
export class LocalStore implements Store {
  readonly label = 'local store';
  private readonly database: Database;

  private constructor(database: Database) {
    this.database = database;
  }

  static async open(folder: string): Promise<Store> {
    return new LocalStore(await Database.open(folder));
  }

  async *chunks(which: WhichChunks): AsyncIterable<Chunk[]> {
    for (const rows of this.rows(which)) if (rows.length) yield rows.map(({ chunk }) => JSON.parse(chunk));
  }

  async count(source: string): Promise<number> {
    return this.database.read<{ n: number }>('SELECT count(*) AS n FROM chunks WHERE source = ?', source)[0]?.n ?? 0;
  }

  async vectors(embedHashes: string[]): Promise<Map<string, Float32Array>> {
    const rows = this.database.read<{ hash: string; vector: ArrayBuffer | null }>(
      `SELECT value AS hash, (SELECT vector FROM chunks JOIN vectors USING (row) WHERE embed_hash = value) AS vector
       FROM json_each(?)`,
      JSON.stringify(embedHashes),
    );
    return new Map(
      rows.flatMap(({ hash, vector }) => (vector ? [[hash, vectorFromBytes(new Uint8Array(vector))]] : [])),
    );
  }

  async put(chunks: EmbeddedChunk[]): Promise<void> {
    if (!chunks.length) return;
    const latest = new Map(chunks.map((embedded) => [embedded.chunk.id, embedded]));
    this.database.write(() => {
      this.checkLengths(chunks.flatMap(({ vector }) => (vector ? [vector] : [])));
      this.delete([...latest.keys()]);
      for (const embedded of latest.values()) this.insert(embedded);
    });
  }

  async remove(ids: string[]): Promise<void> {
    if (ids.length && this.database.exists()) this.database.write(() => this.delete(ids));
  }

  /** A chunk and its vector are written in one transaction, and the scan has no index to miss. */
  async unindexed(): Promise<string[]> {
    return [];
  }

  async notes(kind: NoteKind, which?: { source: string; keys?: string[] }): Promise<Note[]> {
    const all = 'SELECT kind, source, key, value FROM notes WHERE kind = ?';
    if (!which) return this.database.read(all, kind);
    if (!which.keys) return this.database.read(`${all} AND source = ?`, kind, which.source);
    return this.database.read(
      `${all} AND source = ? AND key ${IN_LIST}`,
      kind,
      which.source,
      JSON.stringify(which.keys),
    );
  }

  async putNotes(notes: Note[]): Promise<void> {
    if (!notes.length) return;
    this.database.write(() => {
      for (const { kind, source, key, value } of notes)
        this.database.run('INSERT OR REPLACE INTO notes VALUES (?, ?, ?, ?)', kind, source, key, value);
    });
  }

  async removeNotes(notes: NoteKey[]): Promise<void> {
    if (!notes.length || !this.database.exists()) return;
    this.database.write(() => {
      for (const { kind, source, key } of notes)
        this.database.run('DELETE FROM notes WHERE kind = ? AND source = ? AND key = ?', kind, source, key);
    });
  }

  async nearest(vector: Float32Array, filter: Filter, limit: number): Promise<Hit[]> {
    this.checkLengths([vector]);
    return this.hits(nearestSearch(vector, filter, limit));
  }

  async matching(query: string, filter: Filter, limit: number): Promise<Hit[]> {
    return this.hits(keywordSearch(query, filter, limit));
  }

  async clear(): Promise<void> {
    if (!this.database.exists()) return;
    this.database.write(() => {
      for (const table of ['chunks', 'vectors', 'notes']) this.database.run(`DELETE FROM ${table}`);
      this.database.run("INSERT INTO words (words) VALUES ('delete-all')");
    });
  }

  async close(): Promise<void> {
    this.database.close();
  }

  /** Each batch is a query of its own: a cursor left open would keep writers out. */
  private *rows(which: WhichChunks): Iterable<ChunkRow[]> {
    const where = (test: string, ...values: (string | number)[]): ChunkRow[] =>
      this.database.read(`SELECT row, chunk FROM chunks WHERE ${test}`, ...values);
    if ('ids' in which) {
      for (const ids of distinctBatches(which.ids)) yield where(`id ${IN_LIST}`, JSON.stringify(ids));
    } else if (which.paths) {
      for (const paths of distinctBatches(which.paths))
        yield where(`source = ? AND path ${IN_LIST}`, which.source, JSON.stringify(paths));
    } else {
      for (let last: number | undefined = 0; last !== undefined; ) {
        const rows = where('source = ? AND row > ? ORDER BY row LIMIT ?', which.source, last, BATCH);
        last = rows.at(-1)?.row;
        yield rows;
      }
    }
  }

  private hits(search: Search): Hit[] {
    const rows = this.database.read<{ chunk: string; score: number }>(...search);
    return rows.map(({ chunk, score }) => ({ chunk: JSON.parse(chunk), score }));
  }

  private insert({ chunk, vector }: EmbeddedChunk): void {
    const row = this.database.run(
      'INSERT INTO chunks (id, source, path, embed_hash, lang_tags, metadata, chunk) VALUES (?, ?, ?, ?, ?, ?, ?)',
      chunk.id,
      chunk.source,
      chunk.path,
      chunk.embedHash,
      JSON.stringify(languageTags(chunk.lang)),
      JSON.stringify(metadataTags(chunk.metadata)),
      JSON.stringify(chunk),
    );
    const words = [chunk.title, chunk.headings.join('\n'), chunk.text];
    this.database.run(
      'INSERT INTO words (rowid, title, headings, text) VALUES (CAST(? AS INTEGER), ?, ?, ?)',
      row,
      ...words,
    );
    if (vector) this.database.run('INSERT INTO vectors VALUES (?, ?)', row, vectorBytes(vector));
  }

  private delete(ids: string[]): void {
    for (const table of ['words', 'vectors', 'chunks'])
      this.database.run(
        `DELETE FROM ${table} WHERE rowid IN (SELECT row FROM chunks WHERE id ${IN_LIST})`,
        JSON.stringify(ids),
      );
  }

  private checkLengths(vectors: Float32Array[]): void {
    const [stored] = this.database.read<{ length: number }>('SELECT length(vector) / 4 AS length FROM vectors LIMIT 1');
    const expected = (stored ?? vectors[0])?.length;
    const odd = vectors.find(({ length }) => length !== expected);
    if (!odd) return;
    const message =
      `The local store holds vectors of ${expected} dimensions, not ${odd.length}. ` +
      'After a change of model, run "freshcorpus index --rebuild".';
    throw new FreshcorpusError('store', message);
  }
}
