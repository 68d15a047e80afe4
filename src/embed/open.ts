import { FreshcorpusError } from '../base/errors.ts';
import type { Progress } from '../base/progress.ts';
import type { EmbeddingConfig, Environment } from '../config/types.ts';
import type { Embedder } from './embedder.ts';
import { localEmbedder } from './local.ts';
import { openAIEmbedder, openAIPrice } from './openai.ts';
import type { Runtime } from './runtime.ts';

export interface EmbedderOptions {
  /** How the local model runs. A bundle with no `node_modules` beside it needs `wasm`. */
  runtime?: Runtime;
  progress?: Progress;
}

function refuse(): Promise<never> {
  return Promise.reject(new FreshcorpusError('embedder', 'Nothing can be embedded under `provider: none`.'));
}

const NONE: Embedder = {
  model: 'none',
  hasVectors: false,
  price: 0,
  embed: async (texts) => (texts.length ? refuse() : []),
  embedQuery: refuse,
  close: async () => {},
};

/** Checks the settings at once. Libraries and models load on first use. */
export function openEmbedder(config: EmbeddingConfig, env: Environment, options: EmbedderOptions = {}): Embedder {
  if (config.provider === 'none') return NONE;
  if (config.provider === 'openai') return openAIEmbedder(config, env);
  return localEmbedder(config, env, options.runtime ?? 'native', options.progress);
}

/** Dollars per million tokens, if known. It needs no key. */
export function priceOf(config: EmbeddingConfig): number | undefined {
  return config.provider === 'openai' ? openAIPrice(config) : 0;
}
