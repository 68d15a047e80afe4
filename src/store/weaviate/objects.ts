import { digest } from '../../base/hash.ts';
import { vectorBytes, vectorFromBytes } from '../encoding.ts';
import type { Fields } from '../fields.ts';
import type { Entry, Result, Value } from './protocol.ts';

const BUCKET_DIGITS = 3;

/** Weaviate cannot page through a filter's matches past 10,000, so objects are spread over buckets to read them by. */
export const BUCKETS = Array.from({ length: 16 ** BUCKET_DIGITS }, (_, n) =>
  n.toString(16).padStart(BUCKET_DIGITS, '0'),
);

export function entryOf(uuid: string, fields: Fields, vector?: Float32Array): Entry {
  const scalars: Entry['properties']['scalars']['fields'] = { bucket: { text: digest(uuid).slice(0, BUCKET_DIGITS) } };
  const lists: Entry['properties']['lists'] = [];
  for (const [name, value] of Object.entries(fields)) {
    if (Array.isArray(value)) lists.push({ name, values: value });
    else scalars[name] = typeof value === 'string' ? { text: value } : { number: value };
  }
  return { uuid, vector: vector && vectorBytes(vector), properties: { scalars: { fields: scalars }, lists } };
}

export function emptyEntry(uuid: string): Entry {
  return { uuid, properties: { scalars: { fields: {} }, lists: [] } };
}

export function fieldsOf({ properties }: Result): Fields {
  const fields: Record<string, Fields[keyof Fields]> = {};
  for (const [name, value] of Object.entries(properties?.values?.fields ?? {})) fields[name] = plain(value);
  return fields;
}

export function vectorOf({ metadata }: Result): Float32Array | undefined {
  return metadata.vector.length ? vectorFromBytes(metadata.vector) : undefined;
}

function plain(value: Value): Fields[keyof Fields] {
  if (value.kind === 'text') return value.text;
  if (value.kind === 'int') return value.int;
  if (value.kind === 'date') return new Date(value.date).toISOString();
  return value.kind && value.list.texts?.values;
}
