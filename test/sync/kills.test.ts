import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import * as fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { digest } from '../../src/base/hash.ts';
import { CHUNKS_ONLY, queryWeaviate } from '../support/direct.ts';
import { crashWithDeadEnd } from '../support/graph-log.ts';
import { describeWith } from '../support/needs.ts';
import { article, guides, type Project, scenario, weaviateStore } from '../support/project.ts';
import { html } from '../support/site.ts';
import { sharedWeaviate, startWeaviate, weaviateBinary } from '../support/weaviate.ts';

/** For each store. `docs/reliability.md` says how to make a long run. */
const KILLS = Number(process.env.FRESHCORPUS_KILLS ?? 6);
const topics = (count: number, from = 0) => Array.from({ length: count }, (_, index) => `topic${from + index}`);

/** Kills freshcorpus and the git processes under it. False if it had ended already. */
async function kill(run: ReturnType<Project['start']>): Promise<boolean> {
  if (run.child.exitCode === null) process.kill(-run.child.pid!, 'SIGKILL');
  return (await run.done).code === null;
}

async function survivesKills(store: { provider: string }) {
  const { project, site } = await scenario(guides(...topics(60)), { store });
  const flags = store.provider === 'local' ? [] : ['--push'];
  if (flags.length > 0) project.addRemote();
  let round = 0;
  // Every price changes, three pages go and three come.
  const changeSite = () => {
    const names = topics(60, 3 * ++round);
    site.pages = {
      ...guides(...names),
      ...Object.fromEntries(names.map((topic) => [`/${topic}`, article(topic, `$${round}`)])),
    };
  };
  const timedRefresh = async () => {
    const start = performance.now();
    await project.refresh(...flags);
    return performance.now() - start;
  };
  await timedRefresh();
  changeSite();
  let duration = await timedRefresh();

  const moments = await fc.sample(fc.noBias(fc.nat(1000)), { seed: 1, numRuns: 4 * KILLS });
  for (let kills = 0; kills < KILLS; ) {
    changeSite();
    const run = project.start('refresh', ...flags);
    // The first tenth is Node starting.
    await sleep(duration * (0.1 + (0.9 * moments.pop()!) / 1000));
    if (await kill(run)) kills++;
    else duration *= 0.8;
    // Every other kill falls on what the one before has left.
    if (round % 2 === 1 && kills < KILLS) continue;

    duration = Math.max(duration * 0.9, await timedRefresh());
    expect(project.files()).toEqual(['index', ...topics(60, 3 * round)].map((name) => `docs/${name}.md`).sort());
    expect(project.git('grep', '--count', `costs .*${round} a month`, 'HEAD').split('\n')).toHaveLength(60);
    expect(project.git('status', '--porcelain')).toBe('');
    expect(
      readdirSync(join(project.root, '.git'), { recursive: true }).filter((name) => String(name).endsWith('.lock')),
    ).toEqual([]);
    expect(await project.json('verify')).toMatchObject({ exit: 0, drift: [] });
  }
}

const TITLE = 'kill -9 at any moment leaves no lost page, stale chunk or lock';
const timeout = 60_000 * KILLS;

test(`local store: ${TITLE}`, { timeout }, () => survivesKills({ provider: 'local' }));

describeWith(sharedWeaviate(), 'Weaviate')('Weaviate', () => {
  test(TITLE, { timeout }, () => survivesKills(weaviateStore()));
});

test('a run killed while it writes the work tree is finished by the next, around a later edit', async () => {
  const { project, site } = await scenario(guides(...topics(6)), { embedding: { provider: 'none' } });
  await project.refresh();
  for (const topic of topics(6)) site.pages[`/${topic}`] = article(topic, '$91');
  // git runs this filter as it writes that one file, and so is killed with some pages written and its index locked.
  project.write('.git/info/attributes', 'corpus/docs/topic3.md filter=die\n');
  project.git('config', 'filter.die.smudge', 'kill -9 0');
  expect((await project.run('refresh')).code).toBeNull();
  project.write('.git/info/attributes', '');
  project.write('corpus/docs/topic5.md', 'My own words.\n');

  await project.refresh();
  expect(project.git('status', '--porcelain')).toBe('M corpus/docs/topic5.md');
  expect([project.read('corpus/docs/topic3.md'), project.read('corpus/docs/topic5.md')]).toEqual([
    expect.stringContaining('$91'),
    'My own words.\n',
  ]);
});

test('an interrupted first crawl keeps the pages that it fetched', async () => {
  const { project, site } = await scenario(guides(...topics(80)), {
    embedding: { provider: 'none' },
    source: { concurrency: 1 },
  });
  site.latency = 100;
  const run = project.start('refresh');
  await vi.waitFor(() => project.git('rev-parse', '--verify', 'refs/freshcorpus/state/docs'), {
    timeout: 60_000,
    interval: 100,
  });
  await kill(run);
  const kept = project.files('refs/freshcorpus/state/docs').length;
  expect([kept > 0, project.files()]).toEqual([true, []]);

  site.latency = 0;
  expect((await project.refresh()).sources[0].crawl.not_modified).toBe(kept);
  expect(project.git('log', '-1', '--format=%s')).toBe('Update docs: 81 pages added');
});

describeWith(weaviateBinary(), 'a Weaviate binary to kill')('Weaviate killed in mid-batch', () => {
  /** Weaviate saves each index by itself, so a kill can lose one and keep the others. */
  async function afterLosing(file: RegExp) {
    const server = await startWeaviate();
    onTestFinished(() => server.stop());
    const { project, site } = await scenario(guides(...topics(8)), { store: weaviateStore(server) });
    await project.refresh();
    await server.kill();
    const lost = readdirSync(server.folder, { recursive: true, encoding: 'utf8' }).filter((name) => file.test(name));
    expect(lost).not.toEqual([]);
    for (const name of lost) rmSync(join(server.folder, name), { recursive: true });
    await server.restart();
    return { project, site };
  }

  /** Searches with no filter, which is the only way to walk the graph of a small collection. */
  async function missedByOwnVector(store: Parameters<typeof queryWeaviate>[0]) {
    const missed: string[] = [];
    for (const { path, _additional } of await queryWeaviate(store, CHUNKS_ONLY, 'path _additional { id }')) {
      const [hit] = await queryWeaviate(
        store,
        `nearObject: {id: "${_additional.id}"}, limit: 1`,
        '_additional { distance }',
      );
      if (!(hit?._additional.distance < 1e-4)) missed.push(path);
    }
    return missed;
  }

  test('chunks can be removed although the kill lost the lengths of their text', async () => {
    const { project, site } = await afterLosing(/proplengths$/);
    delete site.pages['/topic3'];
    expect((await project.refresh()).sources[0].index.chunks_removed).toBeGreaterThan(0);
    expect(await project.json('verify')).toMatchObject({ exit: 0, drift: [] });
  });

  test.each(['path', '_id'])('chunks that a filter on %s no longer finds are written anew', async (property) => {
    const { project } = await afterLosing(new RegExp(`property_${property}$`));
    expect((await project.json('verify')).exit).toBe(1);
    await project.run('verify', '--repair');
    expect(await project.json('verify')).toMatchObject({ exit: 0, drift: [] });
  });

  test('a graph left with a dead end is repaired, and nothing is embedded again', async () => {
    const server = await startWeaviate();
    onTestFinished(() => server.stop());
    const store = weaviateStore(server);
    // Pages from one template are all equally far apart, and of those even a healthy graph misses some.
    const words = (topic: string) =>
      Array.from({ length: 45 }, (_, n) => digest(`${topic} ${n}`).slice(0, 6)).join(' ');
    const pages = topics(400).map((topic) => [`/${topic}`, html(topic, `<p>${words(topic)}</p>`)]);
    const { project } = await scenario({ ...guides(...topics(400)), ...Object.fromEntries(pages) }, { store });
    await project.refresh();
    await crashWithDeadEnd(server, 100);
    expect(await project.json('verify')).toMatchObject({
      exit: 1,
      drift: expect.arrayContaining([expect.objectContaining({ missing: 0, unindexed: 1 })]),
    });

    const { exit, sources } = await project.json('verify', '--repair');
    expect([exit, sources[0].index.tokens_embedded, sources[0].index.chunks_written > 0]).toEqual([0, 0, true]);
    expect(await project.json('verify')).toMatchObject({ exit: 0, drift: [] });
    expect(await missedByOwnVector(store)).toEqual([]);
  });

  test('after the next run every chunk is in the vector index', async () => {
    const server = await startWeaviate();
    onTestFinished(() => server.stop());
    const store = weaviateStore(server);
    const { project, config } = await scenario(guides(...topics(500)));
    project.configure({
      ...config,
      store,
      embedding: { ...config.embedding, model: 'text-embedding-3-small', dimensions: 768 },
    });
    await project.run('crawl');

    const run = project.start('index');
    await vi.waitFor(
      async () => expect((await queryWeaviate(store, CHUNKS_ONLY, 'path')).length).toBeGreaterThan(300),
      { timeout: 90_000, interval: 10 },
    );
    await server.kill();
    expect((await run.done).code).toBe(1);
    await server.restart();
    const before = await project.json('verify');
    expect(before.exit).toBe(1);

    await project.refresh();
    expect(await project.json('verify')).toMatchObject({ exit: 0, drift: [] });
    const stored = await queryWeaviate(store, CHUNKS_ONLY, 'path');
    const reachable = await queryWeaviate(
      store,
      `${CHUNKS_ONLY}, nearVector: {vector: [${Array(768).fill(1)}]}`,
      'path',
    );
    expect(reachable).toHaveLength(stored.length);
    if (process.env.FRESHCORPUS_KILLS)
      console.log(
        'Unindexed after the kill:',
        before.drift.reduce((sum, file) => sum + file.unindexed, 0),
      );
  });
});
