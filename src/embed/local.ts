import { existsSync, readFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import pLimit from 'p-limit';
import { FreshcorpusError, messageOf } from '../base/errors.ts';
import { digest } from '../base/hash.ts';
import type { Progress } from '../base/progress.ts';
import type { EmbeddingConfig, Environment } from '../config/types.ts';
import type { Embedder } from './embedder.ts';
import { DEFAULT_MODEL, hubFile, isDefaultFile, TOKENIZER, WEIGHTS } from './model-files.ts';
import { loadNetwork, type Network, type Runtime } from './runtime.ts';

const MAX_TOKENS = 512;
/** Far more than 512 tokens of any text: the rest need not be tokenized only to be cut off. */
const MAX_CHARACTERS = 16_384;
const HUB_NAME = /^\w[\w.-]*\/\w[\w.-]*$/;

interface Model {
  tokenize(text: string): number[];
  network: Network;
}

interface ModelSource {
  name: string;
  read(file: string): Promise<Buffer>;
}

function findModel(model: string, env: Environment, progress?: Progress): ModelSource {
  if (HUB_NAME.test(model) && !existsSync(model))
    return { name: model, read: (file) => hubFile(model, file, env, progress) };
  const missing = [WEIGHTS, TOKENIZER].find((file) => !existsSync(join(model, file)));
  if (missing)
    throw new FreshcorpusError(
      'config',
      `embedding.model: ${join(model, missing)} does not exist. Name a Hugging Face model (owner/name) or a folder ` +
        `(./models/mine) that holds ${WEIGHTS} and ${TOKENIZER}. OpenAI's models need \`provider: openai\`.`,
    );
  // A folder's name says nothing of what is in it, and differs between machines.
  const weights = readFileSync(join(model, WEIGHTS));
  const name = isDefaultFile(WEIGHTS, weights) ? DEFAULT_MODEL : digest(weights);
  return { name, read: (file) => readFile(join(model, file)) };
}

async function loadModel(source: ModelSource, runtime: Runtime): Promise<Model> {
  const { Tokenizer } = await import('@huggingface/tokenizers');
  const tokenizer = new Tokenizer(JSON.parse(String(await source.read(TOKENIZER))), {});
  return {
    tokenize(text) {
      const { ids } = tokenizer.encode(text.slice(0, MAX_CHARACTERS));
      // The closing [SEP] stays.
      ids.splice(MAX_TOKENS - 1, ids.length - MAX_TOKENS);
      return ids;
    },
    network: await loadNetwork(await source.read(WEIGHTS), runtime),
  };
}

/** The mean of the tokens' vectors, scaled to length 1. */
function pool(states: Float32Array, tokens: number): Float32Array {
  const vector = new Float32Array(states.length / tokens);
  for (let start = 0; start < states.length; start += vector.length)
    for (let axis = 0; axis < vector.length; axis++) vector[axis] = (vector[axis] ?? 0) + (states[start + axis] ?? 0);
  const length = Math.hypot(...vector);
  return vector.map((value) => value / length);
}

export function localEmbedder(
  config: EmbeddingConfig,
  env: Environment,
  runtime: Runtime,
  progress?: Progress,
): Embedder {
  const remoteOnly = config.dimensions ? 'dimensions' : config.baseUrl && 'base_url';
  if (remoteOnly)
    throw new FreshcorpusError(
      'config',
      `embedding.${remoteOnly} does not apply to a local model. Remove it, or set \`provider: openai\`.`,
    );
  const source = findModel(config.model ?? DEFAULT_MODEL, env, progress);
  // A failed load is not kept: in a server, the next call may find the network back.
  let model: Model | undefined;
  const inOrder = pLimit(1);
  let turn: Promise<unknown> = Promise.resolve();

  async function run(text: string): Promise<Float32Array> {
    try {
      model ??= await loadModel(source, runtime);
      const ids = model.tokenize(text);
      return pool(await model.network.run(ids), ids.length);
    } catch (cause) {
      if (cause instanceof FreshcorpusError) throw cause;
      throw new FreshcorpusError(
        'embedder',
        `The local embedding model ${config.model ?? DEFAULT_MODEL} failed: ${messageOf(cause)}. ` +
          'Choose another model or provider, or set `embedding: {provider: none}` for keyword search alone.',
        { cause },
      );
    }
  }

  /** One text a run: a quantized model's output depends on what else is in its batch. */
  function embedOne(text: string): Promise<Float32Array> {
    const result = turn.then(() => run(text));
    // A run blocks the thread, so sockets and timers get their turn between two.
    turn = result.catch(() => {}).then(() => setImmediate());
    return result;
  }

  return {
    model: `local:${source.name}`,
    hasVectors: true,
    price: 0,
    // Calls finish one after another rather than all at the end, so that an interrupted run has stored the most.
    embed: (texts) =>
      inOrder(async () => {
        const vectors: Float32Array[] = [];
        for (const text of texts) vectors.push(await embedOne(text));
        return vectors;
      }),
    embedQuery: embedOne,
    async close() {
      await turn;
      const loaded = model;
      model = undefined;
      await loaded?.network.release();
    },
  };
}
