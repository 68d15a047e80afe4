import { setTimeout as sleep } from 'node:timers/promises';
import { batches } from '../../base/collections.ts';
import { FreshcorpusError } from '../../base/errors.ts';
import { checkFormat, notOurs } from '../errors.ts';
import { BATCH } from '../selection.ts';
import type { WeaviateSettings } from '../settings.ts';
import { Connection } from './connection.ts';
import { type Entry, type Query, type Replies, type Result, type SearchRequest, where } from './protocol.ts';
import { type Definition, definition, FORMAT, formatOf, isGuessed, LIGHT_GRAPH } from './schema.ts';

/** The most that one read asks for. */
export const MOST_RESULTS = 5000;
const INDEXING_WAIT_MS = 600_000;
const INDEXING_POLL_MS = 250;

/** One collection, which comes into being with the first write, and reads as empty until then. */
export class Collection {
  readonly label: string;
  private readonly name: string;
  private readonly connection: Connection;
  /** Whether it was there when we last looked. */
  private existed = false;
  private preparing?: Promise<void>;

  constructor(settings: WeaviateSettings) {
    this.name = settings.collection;
    this.label = `Weaviate collection ${this.name}`;
    this.connection = new Connection(settings);
  }

  async open(): Promise<void> {
    // Any web server can answer 404.
    if (!(await this.exists()) && !(await this.connection.rest('GET', 'meta'))) throw this.connection.notWeaviate();
    // Otherwise a wrong gRPC address would first show after a whole crawl.
    await this.connection.grpc('Check', {});
  }

  async search(query: Query, request: SearchRequest): Promise<Result[]> {
    return (await this.ifExists('Search', { ...request, where: where(query), uses127Api: true }))?.results ?? [];
  }

  /** Weaviate reads each match to count it, so the time grows with their number. */
  async count(query: Query): Promise<number> {
    return (await this.ifExists('Aggregate', { where: where(query), count: true }))?.total?.count ?? 0;
  }

  async write(entries: Entry[]): Promise<void> {
    if (!entries.length) return;
    this.preparing ??= this.prepare().finally(() => {
      this.preparing = undefined;
    });
    await this.preparing;
    try {
      for (const batch of batches(entries, BATCH)) await this.send(batch);
      // Weaviate saves a batch's log before its last vectors are indexed, so a crash would lose them although the
      // batch was acknowledged. The next write saves them, even one that changes nothing.
      if (entries.some(({ vector }) => vector)) await this.send(entries.slice(-1));
    } finally {
      if (!(await this.exists())) await this.dropped();
    }
  }

  async remove(ids: string[]): Promise<void> {
    for (const batch of batches(ids, BATCH)) {
      const reply = await this.ifExists('BatchDelete', { where: where([['_id', batch]]) });
      if (reply?.failed) throw this.connection.refused(`${reply.failed} of ${reply.matches} objects were not deleted`);
      // A crash can hide an object from every filter, even one on its id.
      if (reply && reply.matches < batch.length)
        for (const id of batch) await this.connection.rest('DELETE', `objects/${this.name}/${id}`);
    }
  }

  /** Asks no index. */
  async has(id: string): Promise<boolean> {
    return this.existed && (await this.connection.rest('GET', `objects/${this.name}/${id}`)) !== undefined;
  }

  async hasGraph(): Promise<boolean> {
    return (await this.describe())?.vectorIndexType === 'hnsw';
  }

  /** Where vectors are indexed in the background, as in Cloud, one that waits its turn is not lost. */
  async indexingDone(): Promise<void> {
    if (!(await this.exists())) return;
    for (const deadline = Date.now() + INDEXING_WAIT_MS; Date.now() < deadline; await sleep(INDEXING_POLL_MS)) {
      const shards = await this.connection.rest<{ status: string; vectorQueueSize?: number }[]>(
        'GET',
        `schema/${this.name}/shards`,
      );
      if (!shards?.some(({ status, vectorQueueSize }) => status === 'INDEXING' || vectorQueueSize)) return;
    }
    throw new FreshcorpusError('store', `${this.label} is still indexing vectors. Run again when it has finished.`);
  }

  async drop(): Promise<void> {
    if (await this.exists()) await this.connection.rest('DELETE', `schema/${this.name}`);
    this.existed = false;
  }

  close(): void {
    this.connection.close();
  }

  private async send(entries: Entry[]): Promise<void> {
    const objects = entries.map((entry) => ({ ...entry, collection: this.name }));
    const { errors } = await this.connection.grpc('BatchObjects', { objects });
    if (errors[0]) throw this.connection.refused(`${errors.length} of ${entries.length} objects: ${errors[0].error}`);
  }

  private async ifExists<Method extends keyof Replies>(
    method: Method,
    request: object,
  ): Promise<Replies[Method] | undefined> {
    if (!this.existed && !(await this.exists())) return undefined;
    try {
      return await this.connection.grpc(method, { ...request, collection: this.name });
    } catch (error) {
      if (await this.exists()) throw error;
      return undefined;
    }
  }

  private async exists(): Promise<boolean> {
    const found = await this.describe();
    const format = found && formatOf(found);
    if (found && !format && !isGuessed(found)) throw notOurs(this.label, 'Set store.collection to another name.');
    if (format) checkFormat(this.label, format, FORMAT);
    this.existed = Boolean(format);
    return this.existed;
  }

  private async prepare(): Promise<void> {
    const existed = this.existed;
    if (await this.exists()) return;
    if (existed) return this.dropped();
    await this.dropGuessed();
    // Some Cloud plans refuse any vector index but their own.
    await this.create({ ...definition(this.name), ...LIGHT_GRAPH }).catch(() => this.create(definition(this.name)));
  }

  private async create(wanted: Definition): Promise<void> {
    try {
      await this.connection.rest('POST', 'schema', wanted);
      this.existed = true;
    } catch (error) {
      // Another job may have come first.
      if (!(await this.exists())) throw error;
    }
  }

  /** What this run wrote before is gone, so it must not go on to record the source as whole. */
  private async dropped(): Promise<never> {
    await this.dropGuessed();
    throw new FreshcorpusError('store', `${this.label} was deleted during this run. Run again to build it anew.`);
  }

  private async dropGuessed(): Promise<void> {
    const found = await this.describe();
    if (found && isGuessed(found)) await this.connection.rest('DELETE', `schema/${this.name}`);
  }

  private describe(): Promise<Definition | undefined> {
    return this.connection.rest('GET', `schema/${this.name}`);
  }
}
