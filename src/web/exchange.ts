import { brotliDecompressSync, unzipSync } from 'node:zlib';
import type { Dispatcher } from 'undici';
import { type Fault, oversized, timedOut } from './faults.ts';
import { allValues, lastValue, type ResponseHeaders } from './headers.ts';

export interface Request {
  url: URL;
  method?: string;
  headers: Record<string, string>;
  body?: string | Uint8Array;
  maxBytes: number;
  wantsBody(status: number, headers: ResponseHeaders): boolean;
  /** Refuse a private address, unless it is the source's own host. */
  publicOnly?: boolean;
  signal?: AbortSignal;
}

export interface Reply {
  status: number;
  headers: ResponseHeaders;
  /** Decompressed; absent if it was not wanted. */
  body?: Buffer;
}

export interface Traffic {
  requests: number;
  /** Of bodies, as they were sent: before decompression. */
  bytes: number;
  notModified: number;
}

const DECODERS = new Map([
  ['gzip', unzipSync],
  ['x-gzip', unzipSync],
  ['deflate', unzipSync],
  ['br', brotliDecompressSync],
]);

/** Undoes content codings. As in a browser, an unknown one, such as a misplaced `utf-8`, is ignored. */
export function decompress(bytes: Buffer, codings: string[], maxBytes: number): Buffer | Fault {
  try {
    return codings.reduceRight(
      (body, coding) => DECODERS.get(coding.trim().toLowerCase())?.(body, { maxOutputLength: maxBytes }) ?? body,
      bytes,
    );
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ERR_BUFFER_TOO_LARGE') return oversized(maxBytes);
    return { fault: 'network', reason: 'its compressed body is damaged or cut short' };
  }
}

function withBody(reply: Reply, bytes: Buffer, maxBytes: number): Reply | Fault {
  const codings = bytes.length ? allValues(reply.headers, 'content-encoding').flatMap((list) => list.split(',')) : [];
  const body = decompress(bytes, codings, maxBytes);
  return 'fault' in body ? body : { ...reply, body };
}

/** One request and its answer, within `timeout` from first to last. Rejects with the connection's own errors. */
export function exchange(
  dispatcher: Dispatcher,
  request: Request,
  timeout: number,
  traffic: Traffic,
): Promise<Reply | Fault> {
  const { url, method = 'GET', headers, body, maxBytes, signal } = request;
  const chunks: Buffer[] = [];
  let size = 0;
  let reply: Reply;
  let transfer: Dispatcher.DispatchController | undefined;
  let timer: NodeJS.Timeout;
  let settled = false;
  let cancel: () => void;
  const hangUp = (): void => transfer?.abort(new Error('The answer is no longer wanted'));

  return new Promise<Reply | Fault>((resolve, reject) => {
    const settle = (outcome: Reply | Fault): void => {
      settled = true;
      resolve(outcome);
      // A short body has arrived by then, and its connection can be used again.
      if (transfer) setImmediate(hangUp);
    };
    signal?.throwIfAborted();
    cancel = () => settle({ fault: 'network', reason: 'the request was cancelled' });
    signal?.addEventListener('abort', cancel);
    timer = setTimeout(() => settle(timedOut(timeout)), timeout);
    traffic.requests++;
    dispatcher.dispatch(
      { origin: url.origin, path: url.pathname + url.search, method, headers, body },
      {
        onRequestStart(controller): void {
          transfer = controller;
          if (settled) hangUp();
        },
        onResponseStart(_controller, status, responseHeaders): void {
          if (status < 200) return;
          reply = { status, headers: responseHeaders };
          if (!request.wantsBody(status, responseHeaders)) settle(reply);
          else if (Number(lastValue(responseHeaders, 'content-length')) > maxBytes) settle(oversized(maxBytes));
        },
        onResponseData(_controller, chunk): void {
          traffic.bytes += chunk.length;
          size += chunk.length;
          if (settled) return;
          if (size > maxBytes) settle(oversized(maxBytes));
          else chunks.push(chunk);
        },
        onResponseEnd(): void {
          transfer = undefined;
          if (!settled) settle(withBody(reply, Buffer.concat(chunks), maxBytes));
        },
        onResponseError(_controller, error): void {
          settled = true;
          reject(error);
        },
      },
    );
  }).finally(() => {
    clearTimeout(timer);
    signal?.removeEventListener('abort', cancel);
  });
}
