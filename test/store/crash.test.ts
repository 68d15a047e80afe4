import { expect, it, onTestFinished } from 'vitest';
import { collect } from '../../src/base/collections.ts';
import { openStore } from '../../src/store/open.ts';
import type { Store } from '../../src/store/store.ts';
import { findCutOff, mendUntilWhole } from '../../src/sync/mend.ts';
import { readMarks } from '../../src/sync/notes.ts';
import { crashWithDeadEnd } from '../support/graph-log.ts';
import { describeWith } from '../support/needs.ts';
import { startWeaviate, weaviateBinary } from '../support/weaviate.ts';
import { idsOf, sample, times } from './samples.ts';

type Sample = ReturnType<typeof sample>;

/** Searches as an application would, with no filter. */
async function unfindable(store: Store, chunks: Sample[]) {
  const lost: string[] = [];
  for (const { chunk, vector } of chunks)
    if (!idsOf(await store.nearest(vector, {}, 1)).includes(chunk.id)) lost.push(chunk.id);
  return lost.sort();
}

async function ownStore() {
  const server = await startWeaviate();
  onTestFinished(() => server.stop());
  const { url, grpcUrl } = server;
  const store = await openStore({ provider: 'weaviate', url, grpcUrl, collection: 'Corpus' }, { env: {}, folder: '' });
  onTestFinished(() => store.close());
  return { server, store };
}

/** As a sync does, before its writes and after them. */
async function mend(store: Store, source: string) {
  const [survey, turn] = [{ store, source, progress() {}, observe() {} }, { confirm() {} }];
  await findCutOff(survey, 'missed', turn);
  return mendUntilWhole(survey, turn);
}

describeWith(weaviateBinary(), 'the weaviate-server program')('Weaviate killed in mid-batch', () => {
  it('rejects the write, after which the chunks that search misses can be listed and mended', async () => {
    const { server, store } = await ownStore();
    const safe = times(50, (n) => sample(`safe ${n}`, {}, 384));
    await store.put(safe);
    await server.restart();
    expect(await store.unindexed(idsOf(safe)), 'a write that resolved survives').toEqual([]);

    let [source, stored, reported]: [string, Sample[], string[]] = ['', [], []];
    // Now and then the kill comes too late to do damage.
    for (let attempt = 0; attempt < 5 && !reported.length; attempt++) {
      source = `doomed-${attempt}`;
      const batch = times(1000, (n) => sample(`${source} ${n}`, { source }, 384));
      const outcome = store.put(batch).catch((error) => error);
      while ((await store.count(source)) < batch.length);
      await server.kill();
      const error = await outcome;
      await server.restart();
      const present = new Set((await collect(store.chunks({ source }))).map(({ id }) => id));
      stored = batch.filter(({ chunk }) => present.has(chunk.id));
      reported = await store.unindexed(idsOf([...safe, ...batch]));
      if (reported.length) expect(error).toMatchObject({ code: 'store' });
    }
    expect(reported.length).toBeGreaterThan(0);
    expect(await unfindable(store, stored)).toEqual(expect.arrayContaining(reported));

    expect([await mend(store, source), await mend(store, 'docs')]).toEqual([0, 0]);
    expect(await unfindable(store, [...safe, ...stored])).toEqual([]);
  });

  it('can leave a dead end in the graph, which goes with the chunks of other sources that have gathered there', async () => {
    const { server, store } = await ownStore();
    const first = times(600, (n) => sample(`first ${n}`, {}, 384));
    await store.put(first);
    await crashWithDeadEnd(server, 200);
    const second = times(600, (n) => sample(`second ${n}`, { source: 'other' }, 384));
    await store.put(second);
    expect(await store.unindexed(idsOf(second))).toEqual([]);
    const island = await store.unindexed(idsOf([...first, ...second]), 'missed');
    expect(idsOf(second).filter((id) => island.includes(id))).not.toEqual([]);

    expect(await mend(store, 'docs')).toBe(0);
    expect([...(await readMarks(store, 'other')).values()]).toMatchObject([{ renewed: 0 }]);
    expect(await unfindable(store, [...first, ...second])).toEqual([]);
  });
});
