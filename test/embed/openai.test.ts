import { afterEach, describe, expect, it } from 'vitest';
import type { EmbeddingConfig } from '../../src/config/types.ts';
import { openEmbedder } from '../../src/embed/open.ts';
import { bagOfWords, type OpenAIOptions, type OpenAIStandIn, startOpenAI } from '../support/openai.ts';
import { serve } from './serve.ts';

const OPENAI: EmbeddingConfig = { provider: 'openai', maxTokensPerRun: Infinity };
const texts = (count: number) => Array.from({ length: count }, (_, index) => `text number ${index}`);
const expected = (inputs: string[]) => inputs.map((text) => Float32Array.from(bagOfWords(text)));

let standIn: OpenAIStandIn;
afterEach(() => standIn?.close());

async function open(config: Partial<EmbeddingConfig> = {}, options: OpenAIOptions = {}, env = {}) {
  standIn = await startOpenAI(options);
  return openEmbedder({ ...OPENAI, baseUrl: standIn.url, ...config }, env);
}

describe('settings', () => {
  it('needs a key unless another server is named', () => {
    expect(() => openEmbedder(OPENAI, { OPENAI_API_KEY: ' ' })).toThrow(
      expect.objectContaining({ code: 'config', message: expect.stringContaining('OPENAI_API_KEY') }),
    );
  });

  it('names the vector space by model and dimensions, and knows the price', () => {
    const env = { OPENAI_API_KEY: 'key' };
    expect(openEmbedder(OPENAI, env)).toMatchObject({ model: 'openai:text-embedding-3-small', price: 0.02 });
    expect(openEmbedder({ ...OPENAI, dimensions: 256, price: 1 }, env)).toMatchObject({
      model: 'openai:text-embedding-3-small:256',
      price: 1,
    });
  });
});

describe('against a stand-in for OpenAI', () => {
  it('gives one vector per text, in order, past the limit on inputs', async () => {
    const embedder = await open({ batchSize: 5000 });
    expect(await embedder.embed(texts(2500))).toEqual(expected(texts(2500)));
    expect(standIn.requests).toBe(2);
  });

  it('stays under the limit on tokens', async () => {
    const embedder = await open();
    expect(await embedder.embed(Array(100).fill('1 '.repeat(2000)))).toHaveLength(100);
    expect(standIn.requests).toBe(2);
  });

  it('sends no request for no texts, and no empty text', async () => {
    const embedder = await open();
    expect(await embedder.embed([])).toEqual([]);
    expect(standIn.requests).toBe(0);
    expect(await embedder.embedQuery('')).toHaveLength(64);
  });

  it('asks for the configured dimensions', async () => {
    expect(await (await open({ dimensions: 8 })).embedQuery('a')).toHaveLength(8);
  });

  it('shares its concurrency between overlapping calls', async () => {
    const embedder = await open({ batchSize: 1, concurrency: 3 });
    standIn.delay = 50;
    await Promise.all([embedder.embed(texts(5)), embedder.embed(texts(5))]);
    expect(standIn.mostInFlight).toBe(3);
  });

  it("finds a small server's batch limit, and keeps to it", async () => {
    const embedder = await open({}, { maxInputs: 32 });
    expect(await embedder.embed(texts(300))).toEqual(expected(texts(300)));
    expect(standIn.inputs).toHaveLength(300);
    const before = standIn.requests;
    await embedder.embed(texts(64));
    expect(standIn.requests - before).toBeLessThanOrEqual(3);
  });

  it('keeps its batch size when a refusal had another cause', async () => {
    const embedder = await open();
    standIn.fail = 400;
    await expect(embedder.embed(texts(100))).rejects.toThrow('embedding.model');
    standIn.fail = undefined;
    const before = standIn.requests;
    await embedder.embed(texts(100));
    expect(standIn.requests - before).toBe(1);
  });

  it('retries a rate limit, but not a spent quota', async () => {
    const embedder = await open();
    standIn.fail = 429;
    await expect(embedder.embedQuery('a')).rejects.toThrow('concurrency');
    expect(standIn.requests).toBe(5);
    standIn.failCode = 'insufficient_quota';
    await expect(embedder.embedQuery('a')).rejects.toThrow('credit');
    expect(standIn.requests).toBe(6);
  });

  it('sends no more batches after a failure, and does not repeat the key', async () => {
    const embedder = await open({ batchSize: 1, concurrency: 1 }, { key: 'right' }, { OPENAI_API_KEY: 'sk-mistaken' });
    const error = await embedder.embed(texts(20)).catch((error) => error);
    expect(error).toMatchObject({ code: 'embedder', message: expect.stringContaining('OPENAI_API_KEY') });
    expect(error.message).not.toContain('sk-mistaken');
    expect(standIn.requests).toBe(1);
  });
});

describe('against a server that strays from the API', () => {
  async function embedFrom(data: unknown, config = {}) {
    const server = await serve((_, response) =>
      response.setHeader('content-type', 'application/json').end(JSON.stringify({ data })),
    );
    return openEmbedder({ ...OPENAI, baseUrl: server.url, ...config }, {}).embed(['a', 'b']);
  }
  const vector = (index: number, embedding: unknown) => ({ index, embedding });

  it('takes lists of numbers, and matches them to texts by index', async () => {
    expect(await embedFrom([vector(1, [2]), vector(0, [1])])).toEqual([Float32Array.of(1), Float32Array.of(2)]);
  });

  it.each([
    ['too few vectors', [vector(0, [1])], {}, '1 vectors for 2 texts'],
    ['no vectors', undefined, {}, '0 vectors for 2 texts'],
    ['nulls', [vector(0, [1]), vector(1, [null])], {}, 'not a list of numbers'],
    ['base64 that is cut short', [vector(0, [1]), vector(1, 'AACA')], {}, 'not a list of numbers'],
    ['base64 of what is not a number', [vector(0, [1]), vector(1, 'AADAfw==')], {}, 'not a list of numbers'],
    ['uneven lengths', [vector(0, [1]), vector(1, [1, 2])], {}, '2 dimensions, not 1'],
    ['ignored dimensions', [vector(0, [1]), vector(1, [1])], { dimensions: 4 }, '1 dimensions, not 4'],
  ])('refuses %s', async (_, data, config, message) => {
    await expect(embedFrom(data, config)).rejects.toThrow(message);
  });
});
