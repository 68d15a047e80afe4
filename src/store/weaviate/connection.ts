import { FreshcorpusError, reasonOf } from '../../base/errors.ts';
import type { WeaviateSettings } from '../settings.ts';
import { GrpcChannel, GrpcRefusal } from './grpc.ts';
import { httpCall } from './http.ts';
import type { Replies } from './protocol.ts';

const READ_TIMEOUT_MS = 15_000;
const CHANGE_TIMEOUT_MS = 120_000;
const GRPC_DENIED = [7, 16];
const HTTP_DENIED = [401, 403];

/** REST for the schema and gRPC for data, with every failure put into words. No write of data is retried. */
export class Connection {
  private readonly headers: Record<string, string>;
  private readonly channel: GrpcChannel;
  private readonly settings: WeaviateSettings;

  constructor(settings: WeaviateSettings) {
    this.settings = settings;
    this.headers = settings.apiKey ? { authorization: `Bearer ${settings.apiKey}` } : {};
    this.channel = new GrpcChannel(settings.grpcUrl, this.headers);
  }

  /** Gives nothing for a 404. */
  async rest<Reply>(method: 'GET' | 'POST' | 'DELETE', path: string, body?: object): Promise<Reply | undefined> {
    const { url } = this.settings;
    const headers = { ...this.headers, 'content-type': 'application/json' };
    const signal = AbortSignal.timeout(method === 'GET' ? READ_TIMEOUT_MS : CHANGE_TIMEOUT_MS);
    const call = httpCall(`${url}/v1/${path}`, { method, headers, signal }, JSON.stringify(body));
    const { status, body: text } = await call.catch((cause) => {
      throw this.unreachable(url, cause, 'store.url');
    });
    if (HTTP_DENIED.includes(status)) throw this.denied(text);
    if (status === 404) return undefined;
    if (status >= 300) throw this.refused(`HTTP ${status} ${text}`);
    try {
      return text ? JSON.parse(text) : undefined;
    } catch {
      throw this.notWeaviate();
    }
  }

  async grpc<Method extends keyof Replies>(method: Method, request: object): Promise<Replies[Method]> {
    try {
      return await this.channel.call(method, request);
    } catch (cause) {
      if (!(cause instanceof GrpcRefusal)) throw this.unreachable(this.settings.grpcUrl, cause, 'store.grpc_url');
      throw GRPC_DENIED.includes(cause.status) ? this.denied(cause) : this.refused(cause);
    }
  }

  close(): void {
    this.channel.close();
  }

  notWeaviate(): FreshcorpusError {
    const message = `${this.settings.url} does not answer as Weaviate does. Set store.url to the cluster's REST endpoint.`;
    return new FreshcorpusError('config', message);
  }

  refused(cause: unknown): FreshcorpusError {
    const message = `Weaviate at ${this.settings.url} refused a request: ${this.reason(cause)}.`;
    return new FreshcorpusError('store', message);
  }

  private denied(cause: unknown): FreshcorpusError {
    const { url, apiKey, collection } = this.settings;
    const problem = apiKey ? `rejected the key (${this.reason(cause)})` : 'needs a key';
    const remedy = `Set WEAVIATE_API_KEY to one that may read and write collection ${collection}.`;
    return new FreshcorpusError('config', `Weaviate at ${url} ${problem}. ${remedy}`);
  }

  private unreachable(url: string, cause: unknown, setting: string): FreshcorpusError {
    const message = `Cannot reach Weaviate at ${url}: ${this.reason(cause)}. Check ${setting}, and that the server is up.`;
    return new FreshcorpusError('store', message);
  }

  private reason(cause: unknown): string {
    return reasonOf(cause, this.settings.apiKey);
  }
}
