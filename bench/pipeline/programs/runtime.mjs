// Usage: runtime.mjs THREADS. Runs model.onnx on the token ids in inputs.json, and throws the output away.
import { readFileSync } from 'node:fs';
import onnx from 'onnxruntime-node';

const session = await onnx.InferenceSession.create('model.onnx', { intraOpNumThreads: Number(process.argv[2]) });
for (const ids of JSON.parse(readFileSync('inputs.json', 'utf8'))) {
  const [input_ids, attention_mask, token_type_ids] = [BigInt, () => 1n, () => 0n].map(
    (value) => new onnx.Tensor('int64', BigInt64Array.from(ids, value), [1, ids.length]),
  );
  await session.run({ input_ids, attention_mask, token_type_ids });
}
