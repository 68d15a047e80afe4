import { createRequire } from 'node:module';
import { availableParallelism } from 'node:os';
import { pathToFileURL } from 'node:url';
import { bundleFile } from '../base/bundle.ts';

export type Runtime = 'native' | 'wasm';

/** Runs a BERT-like model on one text's token ids, giving each token's vector, end to end. */
export interface Network {
  run(ids: number[]): Promise<Float32Array>;
  release(): Promise<void>;
}

/** One short text does not keep more threads busy. */
const THREADS = Math.min(availableParallelism(), 4);

type Onnx = Pick<typeof import('onnxruntime-web'), 'InferenceSession' | 'Tensor'>;

async function loadWasm(): Promise<Onnx> {
  const onnx = await import('onnxruntime-web');
  const url = (extension: string): string => pathToFileURL(bundleFile(`ort-wasm-simd-threaded.${extension}`)).href;
  onnx.env.wasm.wasmPaths = { mjs: url('mjs'), wasm: url('wasm') };
  onnx.env.wasm.numThreads = THREADS;
  return onnx;
}

/** CommonJS with no type declarations, and the same API. */
function loadNative(): Onnx {
  return createRequire(import.meta.url)('onnxruntime-node');
}

export async function loadNetwork(weights: Uint8Array, runtime: Runtime): Promise<Network> {
  const { InferenceSession, Tensor } = runtime === 'wasm' ? await loadWasm() : loadNative();
  const session = await InferenceSession.create(weights, {
    intraOpNumThreads: THREADS,
    logSeverityLevel: 3,
  });
  return {
    async run(ids) {
      const values: Record<string, BigInt64Array> = {
        input_ids: BigInt64Array.from(ids, BigInt),
        attention_mask: new BigInt64Array(ids.length).fill(1n),
      };
      const inputs = session.inputNames.map((name) => [
        name,
        new Tensor('int64', values[name] ?? new BigInt64Array(ids.length), [1, ids.length]),
      ]);
      const { last_hidden_state: states } = await session.run(Object.fromEntries(inputs));
      if (!states) throw new Error('it has no output named last_hidden_state');
      return states.data as Float32Array;
    },
    release: () => session.release(),
  };
}
