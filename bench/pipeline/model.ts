import { writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { Tokenizer } from '@huggingface/tokenizers';
import { sum } from '../../src/base/collections.ts';
import { DEFAULT_MODEL, hubFile, TOKENIZER, WEIGHTS } from '../../src/embed/model-files.ts';
import { MANUALS, readPages, withContents } from './manuals.ts';
import { action, cli, createRemote, createRepository, instantModel, weaviateStore } from './ours.ts';
import { program, timed } from './process.ts';
import type { Figures } from './results.ts';
import { expectCount, type StoreStage } from './stage.ts';

/** Whole processes that embed the npm manual with the local model: ours index it, the bare runtime is handed token ids. */
export async function* model(stage: StoreStage): AsyncGenerator<Figures> {
  const { folder, site, embedder, collection } = stage;
  site.pages = withContents(readPages(MANUALS.npm!.releases().at(-1)!));
  // This shows which texts the bundle embeds.
  await createRepository(stage, instantModel(stage));
  await cli(stage, 'refresh');

  const fileOf = (name: string) => hubFile(DEFAULT_MODEL, name, process.env);
  const tokenizer = new Tokenizer(JSON.parse(String(await fileOf(TOKENIZER))), {});
  const inputs = embedder.texts.map((text) => tokenizer.encode(text).ids.slice(0, 512));
  writeFileSync(join(folder, 'inputs.json'), JSON.stringify(inputs));
  writeFileSync(join(folder, 'model.onnx'), await fileOf(WEIGHTS));
  const job = { workload: 'index', tokens: sum(inputs, ({ length }) => length) };

  for (const threads of new Set([1, availableParallelism()])) {
    const [timing] = await timed(folder, [process.execPath, program('runtime.mjs'), String(threads)]);
    yield { side: `Bare onnxruntime-node, threads: ${threads}`, ...job, ...timing };
  }

  await createRepository(stage);
  const [timing, report] = await cli(stage, 'index', '--rebuild', '--json');
  const { cost, sources } = JSON.parse(report);
  expectCount('Texts embedded', cost.embedded.chunks, inputs.length, 0.03);
  yield { side: 'cli', ...job, ...timing };

  await createRepository(stage, weaviateStore(stage));
  await createRemote(stage);
  const inAction = await action(stage, { command: 'index' });
  expectCount('Chunks stored', await collection.ourChunks(), sources[0].index.chunks);
  yield { side: 'action', ...job, ...inAction };
}
