import { createHmac, timingSafeEqual } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type Server } from 'node:http';
import { FreshcorpusError, messageOf } from '../base/errors.ts';
import { formatNumber } from '../base/text.ts';
import { SECOND } from '../base/time.ts';
import { type Hint, hintOf } from './hint.ts';

/** All that a `repository_dispatch` can carry. */
const BODY_BYTES = 65_535;

export interface Receipt {
  ok: boolean;
  errors?: string[];
}

export interface Receiver {
  host: string;
  port: number;
  secret: string;
  /** The header that carries `sha256=<hex>`. */
  header: string;
  /** Does what a delivery asks, to the end. */
  deliver(event: string, hint: Hint): Promise<Receipt>;
  log(line: string): void;
}

type Answer = [status: number, receipt: Receipt];

const refusal = (status: number, message: string): Answer => [status, { ok: false, errors: [message] }];

/** Nothing if it is too large. */
async function readBody(request: IncomingMessage): Promise<Buffer | undefined> {
  const parts: Buffer[] = [];
  let size = 0;
  for await (const part of request.iterator({ destroyOnReturn: false })) {
    size += part.length;
    if (size > BODY_BYTES) return undefined;
    parts.push(part);
  }
  return Buffer.concat(parts);
}

function isSigned(body: Buffer, signature: string, secret: string): boolean {
  const hex = /^sha256=([0-9a-f]{64})$/i.exec(signature)?.[1];
  return !!hex && timingSafeEqual(Buffer.from(hex, 'hex'), createHmac('sha256', secret).update(body).digest());
}

function parse(body: Buffer): Record<string, unknown> {
  try {
    return { ...JSON.parse(String(body)) };
  } catch {
    throw new FreshcorpusError('usage', 'The body must be JSON, as in {"event": "content_changed", "url": "…"}.');
  }
}

async function answer(request: IncomingMessage, { secret, header, deliver }: Receiver): Promise<Answer> {
  if (request.method !== 'POST') return refusal(405, 'Send a POST.');
  const body = await readBody(request);
  if (!body) return refusal(413, `The body is larger than the limit of ${formatNumber(BODY_BYTES)} bytes.`);
  if (!isSigned(body, String(request.headers[header.toLowerCase()]), secret))
    return refusal(401, `The header ${header} must be "sha256=" and the body's HMAC-SHA256 in hex.`);
  const payload = parse(body);
  const hint = hintOf(payload.event, payload);
  const receipt = await deliver(String(payload.event), hint);
  return [receipt.ok ? 200 : 502, receipt];
}

/** Senders try again after a 5xx, and give up after a 4xx. */
function failure(error: unknown): Answer {
  const code = error instanceof FreshcorpusError ? error.code : undefined;
  return refusal(code === 'usage' ? 400 : code === 'busy' ? 503 : code ? 502 : 500, messageOf(error));
}

export async function listen(receiver: Receiver): Promise<Server> {
  const { host, port, log } = receiver;
  const server = createServer({ requestTimeout: 30 * SECOND }, async (request, response) => {
    const [status, receipt] = await answer(request, receiver).catch(failure);
    log([status, ...(receipt.errors ?? [])].join(' '));
    // Closing spares reading the rest of a refused body, and leaves no idle connection to delay a shutdown.
    response.writeHead(status, { 'content-type': 'application/json', connection: 'close', allow: 'POST' });
    response.end(`${JSON.stringify(receipt)}\n`);
  });
  try {
    await once(server.listen(port, host), 'listening');
  } catch (cause) {
    const message = `Cannot listen on ${host}:${port} (${messageOf(cause)}). Choose another --port or --host.`;
    throw new FreshcorpusError('usage', message, { cause });
  }
  return server;
}
