import { languageTags, metadataFromTags, metadataTags, wellFormed } from './encoding.ts';
import type { Chunk, Note, NoteKind } from './store.ts';

/** What it takes to read a chunk back. */
export const CHUNK_FIELDS = [
  'source',
  'path',
  'url',
  'title',
  'headings',
  'text',
  'section',
  'ordinal',
  'lang',
  'metadata',
  'embed_hash',
  'content_hash',
  'commit',
  'supersedes',
  'content_changed_time',
  'source_modified_time',
  'queryable_time',
] as const;
export const NOTE_FIELDS = ['source', 'note_key', 'note_value'] as const;

export type Field = (typeof CHUNK_FIELDS)[number] | (typeof NOTE_FIELDS)[number] | 'kind' | 'lang_tags';

/** A chunk or a note as a shared store holds it, and as applications that query it directly see it. */
export type Fields = Partial<Record<Field, string | number | string[]>>;

export function chunkFields(chunk: Chunk): Fields {
  return storable({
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

export function chunkFrom(id: string, fields: Fields): Chunk {
  const list = (value: Fields[Field]): string[] => (Array.isArray(value) ? value : []);
  return {
    id,
    source: text(fields.source),
    path: text(fields.path),
    url: text(fields.url),
    title: text(fields.title),
    lang: text(fields.lang),
    headings: list(fields.headings),
    section: text(fields.section),
    ordinal: Number(fields.ordinal ?? 0),
    text: text(fields.text),
    metadata: metadataFromTags(list(fields.metadata)),
    embedHash: text(fields.embed_hash),
    contentHash: text(fields.content_hash),
    commit: text(fields.commit),
    supersedes: text(fields.supersedes),
    ...(fields.content_changed_time ? { contentChangedTime: text(fields.content_changed_time) } : {}),
    ...(fields.source_modified_time ? { sourceModifiedTime: text(fields.source_modified_time) } : {}),
    queryableTime: text(fields.queryable_time),
  };
}

export function noteFields({ kind, source, key, value }: Note): Fields {
  return storable({ kind, source, note_key: key, note_value: value });
}

export function noteFrom(kind: NoteKind, fields: Fields): Note {
  return { kind, source: text(fields.source), key: text(fields.note_key), value: text(fields.note_value) };
}

function text(value: Fields[Field]): string {
  return String(value ?? '');
}

/** Leaves out what is absent or an empty list, neither of which has a type that a service could check. */
function storable(fields: Fields): Fields {
  const kept: Record<string, Fields[Field]> = {};
  for (const [name, value] of Object.entries(fields)) {
    if (typeof value === 'number') kept[name] = value;
    else if (typeof value === 'string') kept[name] = wellFormed(value);
    else if (value?.length) kept[name] = value.map(wellFormed);
  }
  return kept;
}
