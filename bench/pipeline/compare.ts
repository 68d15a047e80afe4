import { edited, MANUALS, MARKER, readPages, withContents } from './manuals.ts';
import type { Timing } from './process.ts';
import type { Figures } from './results.ts';
import { SIDES } from './sides.ts';
import { expectCount, type StoreStage, takeTraffic } from './stage.ts';

const SLACK = 0.03;
/** A single run of less than this many seconds says more about the machine than about the side. */
const BRIEF = 3;

async function medianOfFive(first: Timing, again: () => Promise<Timing>): Promise<Timing> {
  const runs = [first];
  while (runs.length < 5) runs.push(await again());
  return runs.sort((a, b) => a.seconds - b.seconds)[2]!;
}

/** Takes one side through a manual's life, and checks after each workload that it did the whole job. */
export async function* compare(
  stage: StoreStage,
  { site: manual, side: name, latency }: { site: string; side: string; latency: number },
  workloads: string[],
): AsyncGenerator<Figures> {
  const { releases, content, dispatched } = MANUALS[manual]!;
  const side = SIDES[name]!;
  const { site, collection } = stage;
  const [first, second] = releases();
  site.latency = latency;
  site.pages = withContents(readPages(first!));
  await side.prepare?.(stage);

  for (const workload of side.workloads) {
    if (workload !== 'build' && !workloads.includes(workload)) continue;
    if (workload === 'release' && !second) continue;
    const isDispatch = workload === 'dispatch';
    if (workload === 'release') site.pages = withContents(readPages(second!));
    if (isDispatch) site.pages[dispatched] = edited(site.pages[dispatched] as string);
    site.validators = workload !== 'unvalidated';

    const figures = await side.refresh(stage, { content, url: isDispatch ? site.url + dispatched : undefined });

    if (isDispatch) expectCount('Pages found by the new word', await collection.pagesWith(MARKER), 1);
    const traffic = takeTraffic(stage);
    const stored = side.indexes ? await collection.contents() : {};
    const all = { workload, ...figures, ...traffic, ...stored };
    const served = Object.keys(site.pages).length - 1;
    if (!isDispatch) expectCount('Pages fetched', all.downloaded + all.notModified, served, SLACK);
    expectCount('Pages kept', all.pages!, served, SLACK);
    if (workload.startsWith('un')) expectCount('Texts embedded for an unchanged site', all.embedded, 0);
    if (workload === 'unchanged' && all.seconds < BRIEF) {
      Object.assign(all, await medianOfFive(figures, () => side.refresh(stage, { content })));
      expectCount('Texts embedded for an unchanged site', takeTraffic(stage).embedded, 0);
    }
    yield all;
  }
}
