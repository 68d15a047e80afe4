import { execFile } from 'node:child_process';
import { copyFileSync, mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { build } from 'esbuild';
import { describe, expect, it, onTestFinished } from 'vitest';
import type { EmbeddingConfig } from '../../src/config/types.ts';
import { DEFAULT_MODEL, hubFile, TOKENIZER, WEIGHTS } from '../../src/embed/model-files.ts';
import { openEmbedder } from '../../src/embed/open.ts';
import { describeWith } from '../support/needs.ts';
import { serve } from './serve.ts';

const LOCAL: EmbeddingConfig = { provider: 'local', maxTokensPerRun: Infinity };
const cosine = (a: ArrayLike<number>, b: ArrayLike<number>) => Array.from(a).reduce((sum, x, i) => sum + x * b[i]!, 0);

function scratch() {
  const folder = mkdtempSync(join(tmpdir(), 'freshcorpus-embed-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return folder;
}

function open(config: Partial<EmbeddingConfig> = {}, env = process.env) {
  const embedder = openEmbedder({ ...LOCAL, ...config }, env);
  onTestFinished(() => embedder.close());
  return embedder;
}

describe('without the model', () => {
  it.each([
    [{ dimensions: 256 }, 'embedding.dimensions'],
    [{ baseUrl: 'http://localhost:1' }, 'embedding.base_url'],
    [{ model: 'text-embedding-3-small' }, 'provider: openai'],
    [{ model: './no/such/folder' }, 'does not exist'],
  ])('refuses %o at once', (config, message) => {
    expect(() => open(config)).toThrow(
      expect.objectContaining({ code: 'config', message: expect.stringContaining(message) }),
    );
  });

  it('names `provider: none` when the hub cannot be reached', async () => {
    const hub = await serve((request) => request.socket.destroy());
    await expect(
      open({}, { HF_ENDPOINT: hub.url, FRESHCORPUS_CACHE: scratch() }).embedQuery('a'),
    ).rejects.toMatchObject({
      code: 'embedder',
      message: expect.stringContaining('provider: none'),
    });
  });

  it('keeps nothing of a download with the wrong hash', async () => {
    const hub = await serve((_, response) => response.end('{}'));
    const cache = scratch();
    await expect(open({}, { HF_ENDPOINT: hub.url, FRESHCORPUS_CACHE: cache }).embedQuery('a')).rejects.toThrow(
      'SHA-256',
    );
    expect(readdirSync(cache)).toEqual([]);
  });

  it('has no vectors under `provider: none`', async () => {
    const embedder = open({ provider: 'none' });
    expect(embedder.hasVectors).toBe(false);
    await expect(embedder.embed(['a'])).rejects.toThrow('provider: none');
  });
});

const files = await Promise.all(
  [TOKENIZER, WEIGHTS].map(async (name) => [name, await hubFile(DEFAULT_MODEL, name, process.env)] as const),
).catch(() => undefined);
const hubBytes = (url?: string) => files!.find(([name]) => url === `/${DEFAULT_MODEL}/resolve/main/${name}`)![1];

describeWith(files, 'the embedding model from Hugging Face')('the local model', () => {
  it('puts a question nearer to its answer than to other text', async () => {
    const embedder = open();
    const question = await embedder.embedQuery('How much does it cost?');
    const [price, weather] = await embedder.embed(['The plan is $19 a month.', 'Rain is likely tomorrow.']);
    expect(cosine(question, question)).toBeCloseTo(1);
    expect(cosine(question, price!)).toBeGreaterThan(cosine(question, weather!) + 0.2);
  });

  it('gives a text the same vector in any company, and takes any length', async () => {
    const embedder = open();
    const [alone, among] = await Promise.all([
      embedder.embed(['tide']),
      embedder.embed(['', 'word '.repeat(1e5), 'tide']),
    ]);
    expect(among[2]).toEqual(alone[0]);
    expect(among.map(({ length }) => length)).toEqual([384, 384, 384]);
  });

  it('downloads once, and again if the cached copy is damaged', async () => {
    let requests = 0;
    const hub = await serve(({ url }, response) => {
      requests++;
      response.end(hubBytes(url));
    });
    const env = { HF_ENDPOINT: hub.url, FRESHCORPUS_CACHE: scratch() };
    await open({}, env).embedQuery('a');
    await open({}, env).embedQuery('a');
    expect(requests).toBe(2);
    writeFileSync(join(env.FRESHCORPUS_CACHE, 'models', DEFAULT_MODEL, WEIGHTS), 'cut short');
    await open({}, env).embedQuery('a');
    expect(requests).toBe(3);
  });

  it('tries again after a failed download', async () => {
    let isUp = false;
    const hub = await serve(({ url }, response) =>
      isUp ? response.end(hubBytes(url)) : response.writeHead(503).end(),
    );
    const embedder = open({}, { HF_ENDPOINT: hub.url, FRESHCORPUS_CACHE: scratch() });
    await expect(embedder.embedQuery('a')).rejects.toThrow('HTTP 503');
    isUp = true;
    expect(await embedder.embedQuery('a')).toHaveLength(384);
  });

  it('reads a folder, and takes it for the model that it holds', async () => {
    const folder = scratch();
    mkdirSync(join(folder, 'onnx'));
    for (const [name, bytes] of files!) writeFileSync(join(folder, name), bytes);
    const embedder = open({ model: folder });
    expect(embedder.model).toBe(open().model);
    expect(await embedder.embedQuery('tide')).toEqual(await open().embedQuery('tide'));
    writeFileSync(join(folder, WEIGHTS), 'another model');
    expect(open({ model: folder }).model).not.toBe(embedder.model);
    await expect(open({ model: folder }).embedQuery('tide')).rejects.toMatchObject({ code: 'embedder' });
  });

  it('runs as WASM from a bundle with no node_modules, in the same vector space', async () => {
    const outdir = scratch();
    const contents = `
      import { openEmbedder } from './src/embed/open.ts';
      const embedder = openEmbedder({ provider: 'local' }, process.env, { runtime: 'wasm' });
      console.log(JSON.stringify([embedder.model, [...(await embedder.embedQuery('The tide turns at noon.'))]]));
      await embedder.close();`;
    await build({
      stdin: { contents, resolveDir: process.cwd() },
      outdir,
      outExtension: { '.js': '.mjs' },
      bundle: true,
      splitting: true,
      format: 'esm',
      platform: 'node',
      banner: { js: "import { createRequire as from } from 'node:module'; const require = from(import.meta.url);" },
    });
    for (const name of ['ort-wasm-simd-threaded.mjs', 'ort-wasm-simd-threaded.wasm'])
      copyFileSync(join('node_modules/onnxruntime-web/dist', name), join(outdir, name));
    const { stdout } = await promisify(execFile)(process.execPath, ['stdin.mjs'], { cwd: outdir });
    const [model, vector] = JSON.parse(stdout);
    expect(model).toBe(open().model);
    expect(cosine(vector, await open().embedQuery('The tide turns at noon.'))).toBeGreaterThan(0.98);
  });
});
