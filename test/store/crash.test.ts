import { expect, it, onTestFinished } from 'vitest';
import { collect } from '../../src/base/collections.ts';
import { openStore } from '../../src/store/open.ts';
import type { Store } from '../../src/store/store.ts';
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

describeWith(weaviateBinary(), 'the weaviate-server program')('Weaviate killed in mid-batch', () => {
  it('rejects the write, after which the chunks that search misses can be listed and mended', async () => {
    const server = await startWeaviate();
    onTestFinished(() => server.stop());
    const { url, grpcUrl } = server;
    const store = await openStore(
      { provider: 'weaviate', url, grpcUrl, collection: 'Corpus' },
      { env: {}, folder: '' },
    );
    onTestFinished(() => store.close());
    const safe = times(50, (n) => sample(`safe ${n}`, {}, 384));
    await store.put(safe);
    await server.restart();
    expect(await store.unindexed(idsOf(safe)), 'a write that resolved survives').toEqual([]);

    let [stored, reported]: [Sample[], string[]] = [[], []];
    // Now and then the kill comes too late to do damage.
    for (let attempt = 0; attempt < 5 && !reported.length; attempt++) {
      const source = `doomed-${attempt}`;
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
    expect(reported.sort()).toEqual(await unfindable(store, [...safe, ...stored]));

    await store.remove(reported);
    await store.put(stored.filter(({ chunk }) => reported.includes(chunk.id)));
    expect(await store.unindexed(idsOf(stored))).toEqual([]);
    expect(await unfindable(store, [...safe, ...stored])).toEqual([]);
  });
});
