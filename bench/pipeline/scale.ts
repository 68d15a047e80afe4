import { generatedPage, generatedSite, pathOf } from './generated.ts';
import { edited, MARKER, withContents } from './manuals.ts';
import { action, remoteOf } from './ours.ts';
import { git } from './process.ts';
import type { Figures } from './results.ts';
import { SIDES } from './sides.ts';
import { expectCount, type StoreStage, takeTraffic } from './stage.ts';

const DISPATCHED = 10;

/** Builds a generated site through the Action, refreshes it unchanged, then dispatches ten edited pages. */
export async function* scale(stage: StoreStage, size: number): AsyncGenerator<Figures> {
  const { site, collection } = stage;
  site.pages = { '/': withContents({ [pathOf(0)]: '' })['/']! };
  site.fallback = generatedSite(site.url, size);
  await SIDES.action!.prepare!(stage);

  async function measure(workload: string, urls: string[] = []) {
    const timing = await action(stage, { urls });
    if (urls.length) expectCount('Pages found by the new word', await collection.pagesWith(MARKER), urls.length);
    const { requests, downloaded, notModified, embedded } = takeTraffic(stage);
    const pages = (await git(remoteOf(stage), 'ls-tree', '-r', 'main', 'corpus')).match(/\.md$/gm)?.length ?? 0;
    expectCount('Pages fetched', downloaded + notModified, urls.length || size);
    expectCount('Pages pushed', pages, size);
    return { workload, ...timing, requests, downloaded, embedded, pages, chunks: await collection.ourChunks() };
  }

  const build = await measure('build');
  expectCount('Chunks stored', build.chunks, Math.max(build.embedded, size), 0.03);
  yield build;
  yield await measure('unchanged');

  const numbers = Array.from({ length: DISPATCHED }, (_, index) => Math.floor((index * size) / DISPATCHED));
  for (const number of numbers) site.pages[pathOf(number)] = edited(generatedPage(number, size));
  yield await measure(
    'dispatch',
    numbers.map((number) => site.url + pathOf(number)),
  );
}
