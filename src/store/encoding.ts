import { stableId } from '../base/hash.ts';
import type { NoteKey } from './store.ts';

export function noteId({ kind, source, key }: NoteKey): string {
  return stableId('note', kind, source, key);
}

/** Every filter that a language answers to: `en-GB` gives `en` and `en-gb`. */
export function languageTags(lang: string): string[] {
  const parts = lang ? lang.toLowerCase().split('-') : [];
  return parts.map((_, index) => parts.slice(0, index + 1).join('-'));
}

/** Metadata as `key=value` strings, so that new keys need no change of schema. */
export function metadataTags(metadata: Record<string, string>): string[] {
  return Object.entries(metadata).map(([key, value]) => `${key.replace(/[%=]/g, encodeURIComponent)}=${value}`);
}

export function metadataFromTags(tags: string[]): Record<string, string> {
  return Object.fromEntries(
    tags.map((tag) => {
      const end = tag.indexOf('=');
      return [decodeURIComponent(tag.slice(0, end)), tag.slice(end + 1)];
    }),
  );
}

export function vectorBytes(vector: Float32Array): Buffer {
  return Buffer.from(vector.buffer, vector.byteOffset, vector.byteLength);
}

/** Copies, since the bytes may be unaligned, or part of a large reply. */
export function vectorFromBytes(bytes: Uint8Array): Float32Array {
  return new Float32Array(new Uint8Array(bytes).buffer);
}

/** A service refuses a whole batch for half a surrogate pair, which UTF-8 cannot hold. */
export function wellFormed(text: string): string {
  return text.replace(/\p{Surrogate}/gu, '\ufffd');
}

export function wordsOf(query: string): string[] {
  return query.toLowerCase().match(/[\p{L}\p{N}\p{M}]+/gu) ?? [];
}
