import { FreshcorpusError } from '../base/errors.ts';
import type { Note, NoteKind, Store } from '../store/store.ts';

const FORMAT = 1;

/** What a store holds of one source. */
export interface SourceRecord {
  repository: string;
  branch: string;
  /** What was last synced to the end; absent until then. `tree` is the id of the source's folder. */
  commit?: string;
  tree?: string;
  chunks: number;
  tokens: number;
  model: string;
  chunker: number;
  metadata: Record<string, string>;
  /** Files that could not be indexed. */
  unreadable: string[];
}

/** Left by a run before its first write, and removed after its last. */
export interface Mark {
  host: string;
  pid: number;
  started: number;
  /** 0 once the run has given up. */
  renewed: number;
}

/** Which version of a page is searchable, and since when. Kept apart from its chunks, so that they need no rewrite. */
export interface PageRecord {
  blob: string;
  tokens: number;
  url?: string;
  contentHash?: string;
  contentChangedTime?: string;
  sourceModifiedTime?: string;
  commit: string;
  queryableTime: string;
}

/** When the source was last compared with git. It is written on quiet runs, and so must not overwrite the record. */
export interface Check {
  time: string;
}

export function noteOf(
  kind: NoteKind,
  source: string,
  key: string,
  value: SourceRecord | Mark | PageRecord | Check,
): Note {
  return { kind, source, key, value: JSON.stringify({ version: FORMAT, ...value }) };
}

export const recordNote = (source: string, record: SourceRecord): Note => noteOf('source', source, 'record', record);
export const checkNote = (source: string): Note =>
  noteOf('source', source, 'check', { time: new Date().toISOString() });

function readNote<T>(note: Note): T {
  const { version, ...value } = JSON.parse(note.value);
  if (version > FORMAT)
    throw new FreshcorpusError('config', 'The store was written by a newer freshcorpus. Upgrade this one.');
  return value;
}

/** By source. */
export async function readRecords(store: Store): Promise<Map<string, SourceRecord>> {
  const notes = (await store.notes('source')).filter((note) => note.key === 'record');
  const records = new Map(notes.map((note) => [note.source, readNote<SourceRecord>(note)]));
  // A first sync that failed before its first chunk binds the store to no model.
  for (const [source, { commit }] of records) if (!commit && (await store.count(source)) === 0) records.delete(source);
  return records;
}

/** By the run that left them. */
export async function readMarks(store: Store, source: string): Promise<Map<string, Mark>> {
  return new Map((await store.notes('mark', { source })).map((note) => [note.key, readNote(note)]));
}

/** By path. */
export async function readPageRecords(
  store: Store,
  source: string,
  paths?: string[],
): Promise<Map<string, PageRecord>> {
  return new Map((await store.notes('page', { source, keys: paths })).map((note) => [note.key, readNote(note)]));
}
