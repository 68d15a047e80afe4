import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text as readBody } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { countTokens } from '../../src/chunk/tokens.ts';

export interface OpenAIOptions {
  /** The length of a vector when the request names none. */
  dimensions?: number;
  /** A smaller batch limit, refused with 422 as Text Embeddings Inference does. */
  maxInputs?: number;
  /** The only key to accept. */
  key?: string;
}

/** Texts that share words get close vectors. */
export function bagOfWords(text: string, dimensions = 64): number[] {
  const vector = new Array<number>(dimensions).fill(0);
  for (const word of text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [text]) {
    let hash = 2166136261;
    for (let index = 0; index < word.length; index++) hash = Math.imul(hash ^ word.charCodeAt(index), 16777619);
    vector[(hash >>> 8) % dimensions]!++;
  }
  const length = Math.hypot(...vector);
  return vector.map((value) => Math.round((value / length) * 1e6) / 1e6);
}

/** Counts tokens only where the bytes alone could break a limit, so that benchmarks do not time the stand-in. */
function exceeds(texts: string[], tokens: number): boolean {
  const total = (measure: (text: string) => number) => texts.reduce((sum, text) => sum + measure(text), 0);
  return total((text) => Buffer.byteLength(text)) > tokens && total(countTokens) > tokens;
}

function brokenLimit(texts: string[]): string | undefined {
  if (!texts.length || texts.length > 2048) return 'input must hold 1 to 2048 items';
  if (texts.some((text) => typeof text !== 'string' || !text)) return 'each input must be a string that is not empty';
  if (texts.some((text) => exceeds([text], 8192))) return 'an input is longer than 8192 tokens';
  if (exceeds(texts, 300_000)) return 'the request is longer than 300000 tokens';
}

/** A loopback stand-in for OpenAI's embeddings endpoint, written from its published API and limits. */
export async function startOpenAI(options: OpenAIOptions = {}) {
  let inFlight = 0;
  const server = createServer(async (request, response) => {
    const send = (status: number, body: unknown) =>
      response
        .writeHead(status, { 'content-type': 'application/json', 'retry-after-ms': '1' })
        .end(JSON.stringify(body));
    const refuse = (status: number, message: string, code?: string) => send(status, { error: { message, code } });

    standIn.requests++;
    standIn.mostInFlight = Math.max(standIn.mostInFlight, ++inFlight);
    const body = await readBody(request).catch(() => '{}');
    if (standIn.delay) await sleep(standIn.delay);
    inFlight--;
    if (standIn.fail) return refuse(standIn.fail, 'the stand-in was told to fail', standIn.failCode);
    if (request.method !== 'POST' || request.url !== '/v1/embeddings') return refuse(404, 'no such endpoint');
    if (options.key && request.headers.authorization !== `Bearer ${options.key}`)
      return refuse(401, `wrong key: ${request.headers.authorization}`, 'invalid_api_key');

    const { input = [], model, dimensions = options.dimensions, encoding_format: format } = JSON.parse(body);
    const texts: string[] = [input].flat();
    if (texts.length > (options.maxInputs ?? Infinity)) return refuse(422, 'the batch is too large');
    const problem = brokenLimit(texts);
    if (problem) return refuse(400, problem);
    standIn.inputs.push(...texts);
    const data = texts.map((text, index) => {
      const vector = bagOfWords(text, dimensions);
      const embedding = format === 'base64' ? Buffer.from(Float32Array.from(vector).buffer).toString('base64') : vector;
      return { object: 'embedding', index, embedding };
    });
    send(200, { object: 'list', model, data });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  const standIn = {
    /** The `base_url`. */
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`,
    /** Every text embedded. */
    inputs: [] as string[],
    requests: 0,
    mostInFlight: 0,
    /** Set it to answer every request with this status, and with `failCode` as the error's code. */
    fail: undefined as number | undefined,
    failCode: undefined as string | undefined,
    /** Milliseconds to wait before each answer. */
    delay: 0,
    async close() {
      server.closeAllConnections();
      await new Promise((resolve) => server.close(resolve));
    },
  };
  return standIn;
}

export type OpenAIStandIn = Awaited<ReturnType<typeof startOpenAI>>;
