import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { DocumentSearchMatch, FetchDocumentsOptions, SearchDocumentsOptions } from '@pinecone-database/pinecone';
import { FreshcorpusError } from '../../base/errors.ts';
import { checkFormat, notOurs } from '../errors.ts';
import { distinctBatches } from '../selection.ts';
import type { PineconeSettings } from '../settings.ts';
import { Connection } from './connection.ts';
import { type Document, FORMAT, filterOf, hiddenDocument, upsertBatches } from './documents.ts';

const CATCH_UP_MS = 300_000;
const FIRST_POLL_MS = 20;
const LONGEST_POLL_MS = 2000;

export interface Page {
  documents: Document[];
  next?: string;
}

/** One namespace of a document index. Pinecone's reads lag its writes, so reads here wait for our own. */
export class Namespace {
  readonly label: string;
  private readonly connection: Connection;
  private writesMade = 0;
  private writesVisible = 0;
  private catchingUp?: Promise<void>;

  constructor(settings: PineconeSettings) {
    this.label = `Pinecone namespace ${settings.namespace}`;
    this.connection = new Connection(settings);
  }

  async open(): Promise<void> {
    // A 404 from any other call could mean just that the namespace is new.
    await this.connection.call((index) => index.describeIndexStats());
    const filter = { $or: [{ freshcorpus_format: { $exists: false } }, { freshcorpus_format: { $gt: FORMAT } }] };
    const [stranger] = (await this.fetch({ filter, includeFields: ['freshcorpus_format'], limit: 1 })).documents;
    this.connection.markProven();
    if (!stranger) return;
    checkFormat(this.label, stranger.freshcorpus_format ?? 0, FORMAT);
    throw notOurs(this.label, 'Set store.collection to another name.');
  }

  async fetch(request: FetchDocumentsOptions): Promise<Page> {
    await this.caughtUp();
    return this.fetchNow(request);
  }

  async search(request: SearchDocumentsOptions): Promise<DocumentSearchMatch[]> {
    await this.caughtUp();
    return (await this.connection.ifExists((index) => index.documents.search(request)))?.matches ?? [];
  }

  async write(all: Document[]): Promise<void> {
    for (const documents of upsertBatches(all)) {
      await this.upsert(documents);
      this.writesMade++;
    }
  }

  async remove(all: string[]): Promise<void> {
    for (const ids of distinctBatches(all)) if (await this.delete({ ids })) this.writesMade++;
  }

  async clear(): Promise<void> {
    if (await this.delete({ deleteAll: true })) this.writesMade++;
  }

  /** Resolves once reads reflect every write that had resolved when it was called. */
  async caughtUp(): Promise<void> {
    const needed = this.writesMade;
    while (this.writesVisible < needed) {
      this.catchingUp ??= this.awaitFence().finally(() => {
        this.catchingUp = undefined;
      });
      await this.catchingUp;
    }
  }

  /** A namespace's writes take effect in order, so when a later one shows, the earlier ones do too. */
  private async awaitFence(): Promise<void> {
    const covered = this.writesMade;
    const id = randomUUID();
    await this.upsert([hiddenDocument(id, { kind: 'fence', note_key: id })]);
    const request = { filter: filterOf([['note_key', [id]]]), includeFields: ['kind'] };
    const deadline = Date.now() + CATCH_UP_MS;
    for (let wait = FIRST_POLL_MS; !(await this.fetchNow(request)).documents.length; wait *= 2) {
      if (Date.now() > deadline)
        throw new FreshcorpusError('store', `${this.label} does not yet show what was written to it. Run again later.`);
      await sleep(Math.min(wait, LONGEST_POLL_MS));
    }
    this.writesVisible = covered;
    await this.delete({ ids: [id] });
  }

  private async fetchNow(request: FetchDocumentsOptions): Promise<Page> {
    const reply = await this.connection.ifExists((index) => index.documents.fetch(request));
    return { documents: Object.values(reply?.documents ?? {}), next: reply?.pagination?.next };
  }

  private async upsert(documents: Document[]): Promise<void> {
    const { upsertedCount } = await this.connection.call((index) => index.documents.upsert({ documents }));
    if (upsertedCount === documents.length) return;
    throw new FreshcorpusError(
      'store',
      `${this.label} took ${upsertedCount} of ${documents.length} documents. Run again.`,
    );
  }

  /** Whether there was a namespace to delete from. */
  private async delete(which: { ids: string[] } | { deleteAll: true }): Promise<boolean> {
    return (await this.connection.ifExists((index) => index.documents.delete(which).then(() => true))) ?? false;
  }
}
