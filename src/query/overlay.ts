import { collect } from '../base/collections.ts';
import { noteId } from '../store/encoding.ts';
import { LocalStore } from '../store/local/store.ts';
import type { WhichChunks } from '../store/selection.ts';
import type { Chunk, EmbeddedChunk, Filter, Hit, Note, NoteKey, NoteKind, Probe, Store } from '../store/store.ts';
import { readRecords } from '../sync/notes.ts';

/** The most results that Weaviate and Pinecone give for one query. */
const DEEPEST = 10_000;

function isAmong(chunk: Chunk, which: WhichChunks): boolean {
  if ('ids' in which) return which.ids.includes(chunk.id);
  return chunk.source === which.source && (which.paths?.includes(chunk.path) ?? true);
}

/**
 * A store as it would be after some writes, which are kept in memory and never reach it.
 *
 * Cosines from the two layers compare as they are. Keyword scores do not, as they weigh each word by its rarity in
 * the whole. So keywords are ranked in memory, among the text of up to `sample` unchanged chunks and the store's own
 * best matches. If the sample takes in the whole store, that is the ranking of a fresh build.
 */
export class Overlay implements Store {
  readonly label: string;
  private readonly written = new Map<string, Chunk>();
  /** The source of each of the base's chunks that was overwritten or removed, by id. */
  private readonly hidden = new Map<string, string>();
  /** By id; a note that was removed has no value. */
  private readonly ownNotes = new Map<string, NoteKey & { value?: string }>();
  private readonly copied = new Set<string>();
  private sampling?: Promise<boolean>;
  private readonly base: Store;
  private readonly memory: Store;
  private readonly sample: number;

  private constructor(base: Store, memory: Store, sample: number) {
    this.base = base;
    this.memory = memory;
    this.sample = sample;
    this.label = base.label;
  }

  static async open(base: Store, sample: number): Promise<Overlay> {
    return new Overlay(base, await LocalStore.open(':memory:'), sample);
  }

  async *chunks(which: WhichChunks): AsyncIterable<Chunk[]> {
    for await (const chunks of this.base.chunks(which)) yield chunks.filter(({ id }) => !this.hidden.has(id));
    yield [...this.written.values()].filter((chunk) => isAmong(chunk, which));
  }

  async count(source: string): Promise<number> {
    const gained = [...this.written.values()].filter((chunk) => chunk.source === source);
    const lost = [...this.hidden.values()].filter((other) => other === source);
    return (await this.base.count(source)) + gained.length - lost.length;
  }

  async vectors(embedHashes: string[]): Promise<Map<string, Float32Array>> {
    const own = await this.memory.vectors(embedHashes);
    return new Map([...own, ...(await this.base.vectors(embedHashes.filter((hash) => !own.has(hash))))]);
  }

  async put(chunks: EmbeddedChunk[]): Promise<void> {
    await this.remove(chunks.map(({ chunk }) => chunk.id));
    for (const { chunk } of chunks) this.written.set(chunk.id, chunk);
    await this.memory.put(chunks);
  }

  async remove(ids: string[]): Promise<void> {
    for (const { id, source } of await collect(this.base.chunks({ ids }))) this.hidden.set(id, source);
    for (const id of ids) this.written.delete(id);
    await this.memory.remove(ids);
  }

  unindexed(ids: string[], probe?: Probe): Promise<string[]> {
    return this.base.unindexed(
      ids.filter((id) => !this.written.has(id)),
      probe,
    );
  }

  async notes(kind: NoteKind, which?: { source: string; keys?: string[] }): Promise<Note[]> {
    const keys = which?.keys && new Set(which.keys);
    const isWanted = (note: NoteKey): boolean =>
      note.kind === kind && (!which || note.source === which.source) && (keys?.has(note.key) ?? true);
    const own = [...this.ownNotes.values()].filter((note): note is Note => isWanted(note) && note.value !== undefined);
    return [...(await this.base.notes(kind, which)).filter((note) => !this.ownNotes.has(noteId(note))), ...own];
  }

  async putNotes(notes: Note[]): Promise<void> {
    for (const note of notes) this.ownNotes.set(noteId(note), note);
  }

  async removeNotes(notes: NoteKey[]): Promise<void> {
    for (const note of notes) this.ownNotes.set(noteId(note), { ...note, value: undefined });
  }

  async nearest(vector: Float32Array, filter: Filter, limit: number): Promise<Hit[]> {
    const layers = await Promise.all([
      this.visible((depth) => this.base.nearest(vector, filter, depth), limit),
      this.memory.nearest(vector, filter, limit),
    ]);
    return layers
      .flat()
      .sort((a, b) => b.score - a.score)
      .slice(0, limit);
  }

  async matching(query: string, filter: Filter, limit: number): Promise<Hit[]> {
    if (this.written.size + this.hidden.size === 0) return this.base.matching(query, filter, limit);
    this.sampling ??= this.copySample();
    if (!(await this.sampling)) {
      const hits = await this.visible((depth) => this.base.matching(query, filter, depth), 2 * limit);
      await this.copy(hits.map(({ chunk }) => chunk));
    }
    return this.memory.matching(query, filter, limit);
  }

  async clear(): Promise<void> {
    throw new Error('An overlay cannot clear the store beneath it.');
  }

  /** The base stays open. */
  close(): Promise<void> {
    return this.memory.close();
  }

  /** The base's best hits that are not hidden. */
  private async visible(search: (depth: number) => Promise<Hit[]>, limit: number): Promise<Hit[]> {
    for (let depth = limit + Math.min(limit, this.hidden.size); ; depth = Math.min(4 * depth, DEEPEST)) {
      const hits = await search(depth);
      const shown = hits.filter(({ chunk }) => !this.hidden.has(chunk.id));
      if (shown.length >= limit || hits.length < depth || depth >= DEEPEST) return shown.slice(0, limit);
    }
  }

  /** Whether the sample is all there is. */
  private async copySample(): Promise<boolean> {
    for (const source of (await readRecords(this.base)).keys()) {
      for await (const chunks of this.base.chunks({ source })) {
        const room = this.sample - this.copied.size;
        await this.copy(chunks.slice(0, room));
        if (chunks.length > room) return false;
      }
    }
    return true;
  }

  private copy(chunks: Chunk[]): Promise<void> {
    const fresh = chunks.filter(({ id }) => !this.hidden.has(id) && !this.copied.has(id));
    for (const { id } of fresh) this.copied.add(id);
    return this.memory.put(fresh.map((chunk) => ({ chunk })));
  }
}
