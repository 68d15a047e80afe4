import type { APIError, OpenAI } from 'openai';
import pLimit from 'p-limit';
import { batches, batchesByWeight } from '../base/collections.ts';
import { FreshcorpusError, reasonOf } from '../base/errors.ts';
import type { EmbeddingConfig, Environment } from '../config/types.ts';
import type { Embedder } from './embedder.ts';

const DEFAULT_MODEL = 'text-embedding-3-small';
const PRICES: Record<string, number> = { 'text-embedding-3-small': 0.02, 'text-embedding-3-large': 0.13 };
const MAX_INPUTS = 2048;
/** OpenAI takes 300,000 tokens a request, and no token is shorter than a byte. */
const MAX_BYTES = 300_000;
/** How servers refuse a batch that is too large, among other things. */
const REFUSALS = [400, 413, 422];

/** The SDK would retry a spent quota as it does a rate limit, though waiting cannot help. */
async function fetchUnlessBroke(...request: Parameters<typeof fetch>): Promise<Response> {
  const response = await fetch(...request);
  if (response.status !== 429) return response;
  const body = await response.text();
  const headers = new Headers(response.headers);
  if (body.includes('insufficient_quota')) headers.set('x-should-retry', 'false');
  return new Response(body, { status: 429, headers });
}

async function connect(config: EmbeddingConfig, key: string | undefined): Promise<OpenAI> {
  const { OpenAI } = await import('openai');
  return new OpenAI({
    apiKey: key ?? 'none',
    baseURL: config.baseUrl ?? 'https://api.openai.com/v1',
    maxRetries: 4,
    timeout: 300_000,
    logLevel: 'off',
    fetch: fetchUnlessBroke,
  });
}

function remedyFor({ status, code, type }: Partial<APIError>): string {
  if (status === 401 || status === 403) return 'Check OPENAI_API_KEY.';
  if (code === 'insufficient_quota' || type === 'insufficient_quota') return "Check the account's credit and limits.";
  if (status === 429) return 'Lower embedding.concurrency, or try again later.';
  if (status && status < 500) return 'Check embedding.model, embedding.dimensions and embedding.base_url.';
  return 'Check embedding.base_url and that the service is up, then run again.';
}

/** Base64 is a quarter the size of a list of numbers, but some servers send the list whatever is asked. */
function vectorOf(embedding: unknown): Float32Array {
  const bytes = typeof embedding === 'string' ? new Uint8Array(Buffer.from(embedding, 'base64')) : undefined;
  const numbers = bytes && bytes.length % 4 === 0 ? new Float32Array(bytes.buffer) : embedding;
  const isList = Array.isArray(numbers) || numbers instanceof Float32Array;
  if (!isList || !numbers.length || !numbers.every(Number.isFinite))
    throw new Error('it gave a vector that is not a list of numbers');
  return Float32Array.from(numbers);
}

function batchesOf(texts: string[], size: number): string[][] {
  return batches(texts, size).flatMap((batch) => batchesByWeight(batch, MAX_BYTES, (text) => Buffer.byteLength(text)));
}

export function openAIPrice({ price, baseUrl, model = DEFAULT_MODEL }: EmbeddingConfig): number | undefined {
  return price ?? (baseUrl ? undefined : PRICES[model]);
}

function check(config: EmbeddingConfig, key: string | undefined): void {
  if (!key && !config.baseUrl)
    throw new FreshcorpusError(
      'config',
      '`provider: openai` needs a key. Set OPENAI_API_KEY, or embedding.base_url for a server that needs none.',
    );
  if (config.dimensions && config.model === 'text-embedding-ada-002')
    throw new FreshcorpusError('config', `${config.model} has a fixed size. Remove embedding.dimensions.`);
}

/** OpenAI, or any server with its `/embeddings` endpoint. */
export function openAIEmbedder(config: EmbeddingConfig, env: Environment): Embedder {
  const key = env.OPENAI_API_KEY?.trim() || undefined;
  check(config, key);
  const { model = DEFAULT_MODEL, dimensions } = config;
  const limit = pLimit(config.concurrency ?? 4);
  let batchSize = Math.min(config.batchSize ?? 256, MAX_INPUTS);
  let width = dimensions;
  let client: Promise<OpenAI> | undefined;

  async function request(input: string[]): Promise<Float32Array[]> {
    client ??= connect(config, key);
    const { data } = await (await client).embeddings.create({ model, input, dimensions, encoding_format: 'base64' });
    if (data?.length !== input.length)
      throw new Error(`it gave ${data?.length ?? 0} vectors for ${input.length} texts`);
    return data
      .sort((a, b) => a.index - b.index)
      .map(({ embedding }) => {
        const vector = vectorOf(embedding);
        width ??= vector.length;
        if (vector.length !== width) throw new Error(`it gave ${vector.length} dimensions, not ${width}`);
        return vector;
      });
  }

  /** Servers do not publish their batch limit, so a refused batch is cut to the next power of two, and the size that works is kept. */
  async function requestInParts(texts: string[]): Promise<Float32Array[]> {
    const vectors: Float32Array[] = [];
    let size = batchSize;
    while (vectors.length < texts.length) {
      const part = texts.slice(vectors.length, vectors.length + size);
      try {
        vectors.push(...(await request(part)));
        batchSize = Math.min(batchSize, size);
      } catch (error) {
        if (part.length === 1 || !REFUSALS.includes((error as APIError).status ?? 0)) throw error;
        size = 2 ** Math.floor(Math.log2(part.length - 1));
      }
    }
    return vectors;
  }

  function failure(error: unknown): FreshcorpusError {
    const host = URL.parse(config.baseUrl ?? '')?.host ?? 'OpenAI';
    // The error keeps no cause, which could hold the key.
    const reason = reasonOf(error, key);
    return new FreshcorpusError(
      'embedder',
      `Embedding with ${model} at ${host} failed: ${reason}. ${remedyFor(error as APIError)}`,
    );
  }

  async function embed(texts: string[]): Promise<Float32Array[]> {
    let failed: FreshcorpusError | undefined;
    const inputs = texts.map((text) => text || ' ');
    const parts = await limit.map(batchesOf(inputs, batchSize), async (batch) => {
      try {
        return failed ? [] : await requestInParts(batch);
      } catch (error) {
        failed ??= failure(error);
        return [];
      }
    });
    if (failed) throw failed;
    return parts.flat();
  }

  return {
    model: `openai:${model}${dimensions ? `:${dimensions}` : ''}`,
    hasVectors: true,
    price: openAIPrice(config),
    embed,
    embedQuery: async (query) => (await embed([query]))[0] as Float32Array,
    close: async () => {},
  };
}
