import { createRequire } from 'node:module';
import { availableParallelism } from 'node:os';
import { Tokenizer } from '@huggingface/tokenizers';
import { sum } from '../../src/base/collections.ts';
import { chunkPage } from '../../src/chunk/chunk.ts';
import { DEFAULT_MODEL, hubFile, TOKENIZER, WEIGHTS } from '../../src/embed/model-files.ts';
import { openEmbedder } from '../../src/embed/open.ts';
import { postgresPair } from '../sites.ts';
import { markdownPages, pageNames } from './manuals.ts';

// Compares the embedder with the bare runtime, which is handed token ids and whose output is thrown away.

const folder = postgresPair()[1];
const pages = await markdownPages(
  folder,
  pageNames(folder).filter((_, index) => index % 40 === 0),
);
const texts = pages.flatMap(chunkPage).map(({ embedText }) => embedText);
const tokenizer = new Tokenizer(JSON.parse(String(await hubFile(DEFAULT_MODEL, TOKENIZER, process.env))), {});
const inputs = texts.map((text) => tokenizer.encode(text).ids.slice(0, 512));

async function report(name: string, work: () => Promise<unknown>): Promise<void> {
  const start = performance.now();
  await work();
  const rate = (sum(inputs, ({ length }) => length) * 1000) / (performance.now() - start);
  console.log(`${name}: ${Math.round(rate)} model tokens a second`);
}

async function bare(name: string, onnx: typeof import('onnxruntime-web'), threads: number): Promise<void> {
  const weights = await hubFile(DEFAULT_MODEL, WEIGHTS, process.env);
  const session = await onnx.InferenceSession.create(weights, { intraOpNumThreads: threads });
  await report(`${name}, ${threads} thread(s)`, async () => {
    for (const ids of inputs) {
      const tensor = (of: (id: number) => bigint) =>
        new onnx.Tensor('int64', BigInt64Array.from(ids, of), [1, ids.length]);
      await session.run({
        input_ids: tensor(BigInt),
        attention_mask: tensor(() => 1n),
        token_type_ids: tensor(() => 0n),
      });
    }
  });
  await session.release();
}

for (const threads of new Set([1, availableParallelism()]))
  await bare('bare onnxruntime-node', createRequire(import.meta.url)('onnxruntime-node'), threads);

const embedder = openEmbedder({ provider: 'local', maxTokensPerRun: Infinity }, process.env);
await embedder.embedQuery('loads the model');
await report('freshcorpus, native', () => embedder.embed(texts));
await embedder.close();

const wasm = await import('onnxruntime-web');
wasm.env.wasm.numThreads = availableParallelism();
await bare("bare onnxruntime-web, the Action's runtime", wasm, availableParallelism());
