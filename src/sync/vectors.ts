import { LRUCache } from 'lru-cache';
import type { Embedder } from '../embed/embedder.ts';
import type { Store } from '../store/store.ts';
import type { Write } from './plan.ts';

/** Vectors by `embedHash`. */
export type Vectors = Map<string, Promise<Float32Array | undefined> | Float32Array>;

const SPARES = 20_000;

/** Sees to it that one run pays for a text once, and not at all if the store has its vector. */
export class VectorSupply {
  private readonly store: Store;
  private readonly embedder: Embedder;
  /** Bought and not yet stored. */
  private readonly unstored: Vectors = new Map();
  /** Of chunks that this run overwrites or removes, in case their text turns up on a later page. */
  private readonly spares = new LRUCache<string, Float32Array>({ max: SPARES });
  /** In a store that began empty, only what this run put there is worth looking for. */
  private readonly bought?: Set<string>;

  constructor(store: Store, embedder: Embedder, isStoreEmpty: boolean) {
    this.store = store;
    this.embedder = embedder;
    this.bought = isStoreEmpty ? new Set() : undefined;
  }

  /** The vectors at hand for some writes, and one write for each text that has none. Call it before they are made. */
  async gather(writes: Write[], displaced: string[]): Promise<{ vectors: Vectors; missing: Write[] }> {
    const vectors: Vectors = new Map();
    if (!this.embedder.hasVectors) return { vectors, missing: [] };
    const wanted = new Map(writes.map((write) => [write.chunk.embedHash, write]));
    for (const hash of wanted.keys()) {
      const vector = this.unstored.get(hash) ?? this.spares.get(hash);
      if (vector) vectors.set(hash, vector);
    }
    const unknown = [...wanted.keys()].filter((hash) => !vectors.has(hash) && (this.bought?.has(hash) ?? true));
    const stored = await this.store.vectors([...new Set([...unknown, ...displaced])]);
    for (const [hash, vector] of stored) if (wanted.has(hash)) vectors.set(hash, vector);
    for (const hash of displaced) this.spares.set(hash, stored.get(hash));
    return { vectors, missing: [...wanted].filter(([hash]) => !vectors.has(hash)).map(([, write]) => write) };
  }

  /** Starts to embed what `gather` found missing. A dry run only notes that it would have. */
  buy(missing: Write[], into: Vectors, isDry: boolean): void {
    if (missing.length === 0) return;
    const embedding = isDry ? Promise.resolve([]) : this.embedder.embed(missing.map((write) => write.embedText));
    missing.forEach(({ chunk: { embedHash } }, index) => {
      const vector = embedding.then((all) => all[index]);
      // Whoever needs it awaits it, and fails then.
      vector.catch(() => {});
      into.set(embedHash, vector);
      this.unstored.set(embedHash, vector);
      this.bought?.add(embedHash);
    });
  }

  /** These have reached the store, or never will. */
  release(missing: Write[]): void {
    for (const { chunk } of missing) this.unstored.delete(chunk.embedHash);
  }
}
