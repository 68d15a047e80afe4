import { appendFileSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { digest } from '../../src/base/hash.ts';
import type { Embedder } from '../../src/embed/embedder.ts';
import { cached } from '../sites.ts';

const KEY_BYTES = 32;

/** Embedding a manual takes minutes, so vectors are kept on disk by their text, and an interrupted run resumes. */
export async function withDiskCache(embedder: Embedder): Promise<Embedder> {
  const file = join(
    cached(`vectors-${embedder.model}`, () => {}),
    'vectors.bin',
  );
  const { byteLength } = await embedder.embedQuery('size');
  const known = new Map<string, Float32Array>();
  const records = existsSync(file) ? readFileSync(file) : Buffer.alloc(0);
  for (let at = 0; at + KEY_BYTES + byteLength <= records.length; at += KEY_BYTES + byteLength) {
    const vector = new Float32Array(records.buffer, records.byteOffset + at + KEY_BYTES, byteLength / 4);
    known.set(records.toString('latin1', at, at + KEY_BYTES), vector);
  }

  async function embedQuery(text: string): Promise<Float32Array> {
    const key = digest(text);
    if (!known.has(key)) {
      const vector = await embedder.embedQuery(text);
      appendFileSync(file, Buffer.concat([Buffer.from(key), Buffer.from(vector.buffer)]));
      known.set(key, vector);
    }
    return known.get(key)!;
  }

  return {
    ...embedder,
    embedQuery,
    async embed(texts) {
      const vectors: Float32Array[] = [];
      for (const text of texts) vectors.push(await embedQuery(text));
      return vectors;
    },
  };
}
