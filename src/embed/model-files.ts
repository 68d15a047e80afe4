import { hash, randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, readFile, rename, writeFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { FreshcorpusError, messageOf } from '../base/errors.ts';
import type { Progress } from '../base/progress.ts';
import type { Environment } from '../config/types.ts';

export const DEFAULT_MODEL = 'Xenova/all-MiniLM-L6-v2';
export const WEIGHTS = 'onnx/model_quantized.onnx';
export const TOKENIZER = 'tokenizer.json';

/** A hub's branch can move, and vectors of two models must never share a name. */
const SHA256: Record<string, string> = {
  [WEIGHTS]: 'afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1',
  [TOKENIZER]: 'da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0',
};
const SILENCE_MS = 30_000;

/** Whether these are the default model's own bytes. */
export function isDefaultFile(name: string, bytes: Buffer): boolean {
  return hash('sha256', bytes) === SHA256[name];
}

function cacheFolder(env: Environment): string {
  return env.FRESHCORPUS_CACHE || join(env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'freshcorpus');
}

async function download(url: string, progress?: Progress): Promise<Buffer> {
  const { EnvHttpProxyAgent, fetch } = await import('undici');
  const dispatcher = new EnvHttpProxyAgent({ headersTimeout: SILENCE_MS, bodyTimeout: SILENCE_MS });
  try {
    const response = await fetch(url, { dispatcher });
    if (!response.ok) throw new Error(`HTTP ${response.status}`);
    const total = Number(response.headers.get('content-length')) || undefined;
    const parts: Uint8Array[] = [];
    let done = 0;
    for await (const part of response.body ?? []) {
      parts.push(part);
      done += part.length;
      progress?.('downloading the embedding model', done, total);
    }
    return Buffer.concat(parts);
  } finally {
    await dispatcher.destroy();
  }
}

/** A file of a model on Hugging Face, downloaded on first use and again if the cached copy is damaged. */
export async function hubFile(model: string, name: string, env: Environment, progress?: Progress): Promise<Buffer> {
  const path = join(cacheFolder(env), 'models', model, name);
  const isRight = (bytes: Buffer): boolean => model !== DEFAULT_MODEL || isDefaultFile(name, bytes);
  const kept = existsSync(path) ? await readFile(path) : undefined;
  if (kept && isRight(kept)) return kept;

  const hub = (env.HF_ENDPOINT || 'https://huggingface.co').replace(/\/+$/, '');
  let bytes: Buffer;
  try {
    bytes = await download(`${hub}/${model}/resolve/main/${name}`, progress);
    if (!isRight(bytes)) throw new Error('the file does not have the expected SHA-256');
  } catch (cause) {
    const reason = messageOf((cause as Error).cause ?? cause).replaceAll(hub, 'the hub');
    throw new FreshcorpusError(
      'embedder',
      `Could not download ${name} of the embedding model ${model} from ${URL.parse(hub)?.host ?? 'HF_ENDPOINT'}: ${reason}. ` +
        'Check the network, set `embedding.model` to a folder that holds the model, ' +
        'or set `embedding: {provider: none}` for keyword search alone.',
      { cause },
    );
  }
  await mkdir(dirname(path), { recursive: true });
  const partial = `${path}.${randomUUID()}.partial`;
  await writeFile(partial, bytes);
  await rename(partial, path);
  return bytes;
}
