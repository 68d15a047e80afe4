import { digest } from '../../base/hash.ts';
import {
  languageTags,
  metadataFromTags,
  metadataTags,
  noteId,
  vectorBytes,
  vectorFromBytes,
  wellFormed,
} from '../encoding.ts';
import type { Chunk, EmbeddedChunk, Note, NoteKind } from '../store.ts';
import type { Entry, Result, Value } from './protocol.ts';
import { PROPERTIES, type Property } from './schema.ts';

const BUCKET_DIGITS = 3;
/** Weaviate cannot page through a filter's matches past 10,000, so objects are spread over buckets to read them by. */
export const BUCKETS = Array.from({ length: 16 ** BUCKET_DIGITS }, (_, n) =>
  n.toString(16).padStart(BUCKET_DIGITS, '0'),
);

export const NOTE_PROPERTIES: Property[] = ['source', 'note_key', 'note_value'];
export const CHUNK_PROPERTIES = (Object.keys(PROPERTIES) as Property[]).filter(
  (name) => !['kind', 'lang_tags', 'bucket', 'note_key', 'note_value'].includes(name),
);

export function chunkEntry({ chunk, vector }: EmbeddedChunk): Entry {
  return entry(chunk.id, vector, {
    kind: 'chunk',
    source: chunk.source,
    path: chunk.path,
    url: chunk.url,
    title: chunk.title,
    headings: chunk.headings,
    text: chunk.text,
    section: chunk.section,
    ordinal: chunk.ordinal,
    lang: chunk.lang,
    lang_tags: languageTags(chunk.lang),
    metadata: metadataTags(chunk.metadata),
    embed_hash: chunk.embedHash,
    content_hash: chunk.contentHash,
    commit: chunk.commit,
    supersedes: chunk.supersedes,
    content_changed_time: chunk.contentChangedTime,
    source_modified_time: chunk.sourceModifiedTime,
    queryable_time: chunk.queryableTime,
  });
}

export function chunkFrom(result: Result): Chunk {
  const text = (name: Property): string => textOf(result, name);
  const list = (name: Property): string[] => field(result, name)?.list?.texts?.values ?? [];
  const time = (name: Property): string | undefined => {
    const date = field(result, name)?.date;
    return date ? new Date(date).toISOString() : undefined;
  };
  const contentChangedTime = time('content_changed_time');
  const sourceModifiedTime = time('source_modified_time');
  return {
    id: result.metadata.id,
    source: text('source'),
    path: text('path'),
    url: text('url'),
    title: text('title'),
    lang: text('lang'),
    headings: list('headings'),
    section: text('section'),
    ordinal: field(result, 'ordinal')?.int ?? 0,
    text: text('text'),
    metadata: metadataFromTags(list('metadata')),
    embedHash: text('embed_hash'),
    contentHash: text('content_hash'),
    commit: text('commit'),
    supersedes: text('supersedes'),
    ...(contentChangedTime && { contentChangedTime }),
    ...(sourceModifiedTime && { sourceModifiedTime }),
    queryableTime: time('queryable_time') ?? '',
  };
}

/** With no vector and no searchable text, a note is out of reach of every kind of search. */
export function noteEntry(note: Note): Entry {
  return entry(noteId(note), undefined, {
    kind: note.kind,
    source: note.source,
    note_key: note.key,
    note_value: note.value,
  });
}

export function noteFrom(kind: NoteKind, result: Result): Note {
  return {
    kind,
    source: textOf(result, 'source'),
    key: textOf(result, 'note_key'),
    value: textOf(result, 'note_value'),
  };
}

export function vectorFrom({ metadata }: Result): Float32Array | undefined {
  return metadata.vector.length ? vectorFromBytes(metadata.vector) : undefined;
}

export function textOf(result: Result, name: Property): string {
  return field(result, name)?.text ?? '';
}

function field(result: Result, name: Property): Value | undefined {
  return result.properties?.values?.fields[name];
}

function entry(
  uuid: string,
  vector: Float32Array | undefined,
  values: Partial<Record<Property, string | number | string[]>>,
): Entry {
  const fields: Entry['properties']['scalars']['fields'] = { bucket: { text: digest(uuid).slice(0, BUCKET_DIGITS) } };
  const lists: Entry['properties']['lists'] = [];
  for (const [name, value] of Object.entries(values)) {
    if (typeof value === 'string') fields[name] = { text: wellFormed(value) };
    else if (typeof value === 'number') fields[name] = { number: value };
    else if (value?.length) lists.push({ name, values: value.map(wellFormed) });
  }
  return { uuid, vector: vector && vectorBytes(vector), properties: { scalars: { fields }, lists } };
}
