import { writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { Tokenizer } from '@huggingface/tokenizers';
import { sum } from '../../src/base/collections.ts';
import { chunkPage } from '../../src/chunk/chunk.ts';
import { DEFAULT_MODEL, hubFile, TOKENIZER, WEIGHTS } from '../../src/embed/model-files.ts';
import { MANUALS, readPages, withContents } from './manuals.ts';
import { action, cli, corpusPages, createRemote, createRepository, weaviateStore } from './ours.ts';
import { program, timed } from './process.ts';
import type { Figures } from './results.ts';
import { expectCount, type StoreStage } from './stage.ts';

/** Whole processes that embed the npm manual with the local model: ours index it, the bare runtime is handed token ids. */
export async function* model(stage: StoreStage): AsyncGenerator<Figures> {
  const { folder, site, collection } = stage;
  site.pages = withContents(readPages(MANUALS.npm!.releases().at(-1)!));
  await createRepository(stage, weaviateStore(stage));
  await cli(stage, 'crawl');

  const fileOf = (name: string) => hubFile(DEFAULT_MODEL, name, process.env);
  const tokenizer = new Tokenizer(JSON.parse(String(await fileOf(TOKENIZER))), {});
  const texts = new Set(corpusPages(stage).flatMap((page) => chunkPage(page).map(({ embedText }) => embedText)));
  const inputs = [...texts].map((text) => tokenizer.encode(text).ids.slice(0, 512));
  writeFileSync(join(folder, 'inputs.json'), JSON.stringify(inputs));
  writeFileSync(join(folder, 'model.onnx'), await fileOf(WEIGHTS));
  const job = { workload: 'index', tokens: sum(inputs, ({ length }) => length) };

  for (const threads of new Set([1, availableParallelism()])) {
    const [timing] = await timed(folder, [process.execPath, program('runtime.mjs'), String(threads)]);
    yield { side: `Bare onnxruntime-node, threads: ${threads}`, ...job, ...timing };
  }

  const [timing, report] = await cli(stage, 'index', '--json');
  expectCount('Texts embedded', JSON.parse(report).cost.embedded.chunks, texts.size, 0.03);
  yield { side: 'cli', ...job, ...timing };

  const chunks = await collection.ourChunks();
  await collection.drop();
  await createRemote(stage);
  const inAction = await action(stage, { command: 'index' });
  expectCount('Chunks stored', await collection.ourChunks(), chunks);
  yield { side: 'action', ...job, ...inAction };
}
