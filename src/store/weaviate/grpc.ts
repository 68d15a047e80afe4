import { type ClientHttp2Session, connect, type IncomingHttpHeaders } from 'node:http2';
import { unescape as percentDecoded } from 'node:querystring';
import { MESSAGES, type Replies } from './protocol.ts';

/** A flag for compression, then the message's length. */
const PREFIX_BYTES = 5;
const CONNECT_TIMEOUT_MS = 10_000;
/** Load balancers forget idle connections without a word, so we close ours first. */
const IDLE_MS = 30_000;
const CALL_TIMEOUT_MS = 180_000;

/** The server's refusal of a call, as opposed to a failure to reach it. */
export class GrpcRefusal extends Error {
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }
}

/**
 * Unary gRPC calls over one HTTP/2 connection. Weaviate's own client is not used, because it repeats a failed batch
 * unasked, which hides a crash that left objects out of the vector index, and spends half a second on any batch.
 */
export class GrpcChannel {
  private session?: ClientHttp2Session;
  private calls = 0;
  private readonly url: string;
  private readonly headers: Record<string, string>;

  constructor(url: string, headers: Record<string, string>) {
    this.url = url;
    this.headers = headers;
  }

  async call<Method extends keyof Replies>(method: Method, request: object): Promise<Replies[Method]> {
    const message = MESSAGES.lookupType(`${method}Request`).encode(request).finish();
    const service = method === 'Check' ? 'grpc.health.v1.Health' : 'weaviate.v1.Weaviate';
    const session = this.connected();
    this.calls++;
    session.ref();
    try {
      const reply = await this.exchange(session, `/${service}/${method}`, message);
      return MESSAGES.lookupType(`${method}Reply`).decode(reply) as unknown as Replies[Method];
    } catch (error) {
      // A connection that went silent would time out every later call too.
      if (!(error instanceof GrpcRefusal)) session.close();
      throw error;
    } finally {
      // An idle connection must not keep the process alive.
      if (--this.calls === 0) this.session?.unref();
    }
  }

  close(): void {
    this.session?.destroy();
  }

  private connected(): ClientHttp2Session {
    if (this.session && !this.session.closed && !this.session.destroyed) return this.session;
    const session = connect(this.url, { maxSessionMemory: 256, settings: { initialWindowSize: 2 ** 24 } });
    const timer = setTimeout(() => session.destroy(new Error('no answer')), CONNECT_TIMEOUT_MS).unref();
    session.once('remoteSettings', () => {
      clearTimeout(timer);
      session.setLocalWindowSize(2 ** 24);
    });
    // Each call hears of it through its own stream.
    session.on('error', () => {});
    session.setTimeout(IDLE_MS, () => session.close());
    this.session = session;
    return session;
  }

  private exchange(session: ClientHttp2Session, path: string, message: Uint8Array): Promise<Buffer> {
    return new Promise((resolve, reject) => {
      const stream = session.request(
        { ':method': 'POST', ':path': path, 'content-type': 'application/grpc', te: 'trailers', ...this.headers },
        { signal: AbortSignal.timeout(CALL_TIMEOUT_MS) },
      );
      const parts: Buffer[] = [];
      const fields: IncomingHttpHeaders = {};
      // A call that fails at once has its status in the headers, and no trailers.
      stream.on('response', (headers) => Object.assign(fields, headers));
      stream.on('trailers', (trailers) => Object.assign(fields, trailers));
      stream.on('data', (part: Buffer) => parts.push(part));
      stream.on('error', reject);
      stream.on('close', () => {
        const status = fields['grpc-status'];
        if (status === '0') resolve(Buffer.concat(parts).subarray(PREFIX_BYTES));
        else if (status) reject(new GrpcRefusal(Number(status), percentDecoded(String(fields['grpc-message']))));
        else reject(new Error('the connection closed without a gRPC reply'));
      });
      const prefix = Buffer.alloc(PREFIX_BYTES);
      prefix.writeUInt32BE(message.length, 1);
      stream.write(prefix);
      stream.end(message);
    });
  }
}
