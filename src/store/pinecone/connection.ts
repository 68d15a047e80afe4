import { setTimeout as sleep } from 'node:timers/promises';
import { Errors, type Index, Pinecone } from '@pinecone-database/pinecone';
import { FreshcorpusError, reasonOf } from '../../base/errors.ts';
import type { PineconeSettings } from '../settings.ts';

const TIMEOUT_MS = 60_000;
const RETRY_WAITS_MS = [250, 500, 1000, 2000, 4000, 8000];

/** The SDK, with a time limit, patience under a rate limit, and every failure put into words. */
export class Connection {
  private readonly index: Index;
  /** Until the index has proved usable, a request that it calls bad means a bad setting. */
  private proven = false;
  private readonly settings: PineconeSettings;

  constructor(settings: PineconeSettings) {
    this.settings = settings;
    const { apiKey, host, namespace } = settings;
    this.index = new Pinecone({ apiKey, fetchApi: patientFetch }).index({ host, namespace });
  }

  async call<Reply>(request: (index: Index) => Promise<Reply>): Promise<Reply> {
    try {
      return await request(this.index);
    } catch (cause) {
      throw this.explain(cause);
    }
  }

  markProven(): void {
    this.proven = true;
  }

  /** Gives nothing if the namespace does not exist. */
  ifExists<Reply>(request: (index: Index) => Promise<Reply>): Promise<Reply | undefined> {
    return this.call((index) =>
      request(index).catch((error) => {
        if (error instanceof Errors.PineconeNotFoundError) return undefined;
        throw error;
      }),
    );
  }

  private explain(cause: unknown): FreshcorpusError {
    const { host, apiKey } = this.settings;
    const reason = reasonOf(cause, apiKey);
    if (cause instanceof Errors.PineconeAuthorizationError)
      return new FreshcorpusError('config', `Pinecone rejected the key. Set PINECONE_API_KEY to one for ${host}.`);
    if (cause instanceof Errors.PineconeNotFoundError)
      return new FreshcorpusError('config', `There is no Pinecone index at ${host}. Set store.url to the host of one.`);
    if (cause instanceof Errors.PineconeConnectionError)
      return new FreshcorpusError('store', `Cannot reach Pinecone at ${host}: ${reason}. Check store.url.`);
    if (cause instanceof Errors.PineconeMaxRetriesExceededError)
      return new FreshcorpusError('store', `Pinecone at ${host} keeps answering with server errors. Run again later.`);
    const refusal = `Pinecone at ${host} refused a request: ${reason}.`;
    if (!(cause instanceof Errors.PineconeBadRequestError)) return new FreshcorpusError('store', refusal);
    const remedy =
      'It must be a document index with the fields that docs/stores.md gives, and the key must allow writing.';
    return new FreshcorpusError(this.proven ? 'store' : 'config', `${refusal} ${remedy}`);
  }
}

/**
 * The SDK repeats a request after a server error, but not after 429 or on a kept connection that the server has reset.
 * Every request of ours is safe to repeat. A spent quota gives 429 too, so this ends.
 */
async function patientFetch(input: RequestInfo | URL, init?: RequestInit): Promise<Response> {
  const send = (): Promise<Response> =>
    fetch(input, { ...init, redirect: 'error', signal: AbortSignal.timeout(TIMEOUT_MS) });
  for (const wait of RETRY_WAITS_MS) {
    const response = await send().catch((error) => {
      if (error.cause?.code !== 'ECONNRESET') throw error;
    });
    if (response && response.status !== 429) return response;
    await Promise.all([response?.body?.cancel(), sleep(wait)]);
  }
  return send();
}
