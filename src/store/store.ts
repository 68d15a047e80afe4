/** A piece of a page, as stored. Times are ISO 8601 with milliseconds, in UTC. */
export interface Chunk {
  /** A UUID of its place (source, path, section, ordinal), so an edit overwrites its predecessor. */
  id: string;
  source: string;
  /** The page's file, from the repository's root. */
  path: string;
  /** Empty, like `lang`, where the file gives none. */
  url: string;
  title: string;
  lang: string;
  headings: string[];
  /** Names the section within its page. */
  section: string;
  /** Counts from 0 within the section. */
  ordinal: number;
  text: string;
  metadata: Record<string, string>;
  /** Of the model and the embedded text: the key under which a vector is reused. */
  embedHash: string;
  /** Of all the fields above. Those below are lineage, and never cause a write. */
  contentHash: string;
  commit: string;
  /** The `contentHash` that stood in this place before, or empty. */
  supersedes: string;
  contentChangedTime?: string;
  sourceModifiedTime?: string;
  queryableTime: string;
}

export interface EmbeddedChunk {
  chunk: Chunk;
  /** Absent under `provider: none`. */
  vector?: Float32Array;
  /** A write that never finished may have left it half stored, so it must be indexed from scratch. */
  mayLinger?: boolean;
}

export type NoteKind = 'source' | 'mark' | 'page';

export interface NoteKey {
  kind: NoteKind;
  source: string;
  key: string;
}

/** Bookkeeping that lives beside the chunks, so it is wiped and restored with them. No search ever returns one. */
export interface Note extends NoteKey {
  value: string;
}

export interface Filter {
  sources?: string[];
  /** `en` also matches `en-GB`; case does not matter. */
  lang?: string;
  metadata?: Record<string, string>;
}

export interface Hit {
  chunk: Chunk;
  /** Higher is better: cosine similarity from `nearest`, the store's BM25 from `matching`. */
  score: number;
}

/**
 * What to look for, each with the ones before it. The last two take a search for each chunk.
 * - `absent`: chunks that the vector index does not hold.
 * - `damaged`: chunks, of any source, at which searches for these come to a dead end.
 * - `missed`: all else that keeps a search with no filter from them. A healthy index can have some of that.
 */
export type Probe = 'absent' | 'damaged' | 'missed';

/**
 * Every call takes lists of any length, the empty one included, and may overlap with others. A write that resolves
 * is whole, and later reads through this object see it. Reading creates nothing: a missing collection reads as empty.
 */
export interface Store {
  /** For reports: `Weaviate collection Corpus`. */
  readonly label: string;

  /** All of a source's chunks, those of some of its files, or those with the given ids; in batches, in any order. */
  chunks(which: { source: string; paths?: string[] } | { ids: string[] }): AsyncIterable<Chunk[]>;
  count(source: string): Promise<number>;
  /** The vector stored under each of these `embedHash`es, if there is one. */
  vectors(embedHashes: string[]): Promise<Map<string, Float32Array>>;
  /** Inserts or overwrites. Rejects if any one chunk failed, or may have missed the vector index. */
  put(chunks: EmbeddedChunk[]): Promise<void>;
  remove(ids: string[]): Promise<void>;
  /** What must be inserted anew for vector search to find these stored chunks. */
  unindexed(ids: string[], probe?: Probe): Promise<string[]>;

  notes(kind: NoteKind, which?: { source: string; keys?: string[] }): Promise<Note[]>;
  putNotes(notes: Note[]): Promise<void>;
  removeNotes(notes: NoteKey[]): Promise<void>;

  nearest(vector: Float32Array, filter: Filter, limit: number): Promise<Hit[]>;
  /** Keyword search over title, headings and text. The query is plain words, never syntax. */
  matching(query: string, filter: Filter, limit: number): Promise<Hit[]>;

  /** Removes every chunk and note, after which vectors may have another length. */
  clear(): Promise<void>;
  close(): Promise<void>;
}
