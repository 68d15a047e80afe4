import { cpSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { CHUNKS_ONLY, queryWeaviate } from '../support/direct.ts';
import { describeWith } from '../support/needs.ts';
import { article, guides, Project, scenario, scratch, weaviateStore } from '../support/project.ts';
import { freePorts, sharedWeaviate } from '../support/weaviate.ts';

const PAGES = () => guides('harbor', 'ferry');
const refusal = (exit: number, message: string) => ({ exit, errors: [expect.stringContaining(message)] });

describe('a failure gives one message, keeps what was committed, and is caught up', () => {
  test('no config, or no key', async () => {
    expect(await Project.create().json('refresh')).toMatchObject(refusal(2, 'freshcorpus init'));
    const { project, site } = await scenario(PAGES(), { embedding: { provider: 'openai' } });
    expect(await project.json('refresh')).toMatchObject(refusal(2, 'OPENAI_API_KEY'));
    expect(site.log).toEqual([]);
  });

  test('a site that is out of reach', async () => {
    const { project, site } = await scenario(PAGES());
    await project.refresh();
    await site.close();
    const { code, stderr } = await project.run('refresh');
    expect([code, stderr.match(/^error: .*/gm)]).toEqual([1, [expect.stringContaining(site.url)]]);
    expect(await project.found('ferry plan')).toContain('$19');
  });

  test('a store that is out of reach', async () => {
    const [port] = await freePorts(1);
    const { project } = await scenario(PAGES(), { store: { provider: 'weaviate', url: `http://127.0.0.1:${port}` } });
    expect(await project.json('refresh')).toMatchObject(refusal(1, String(port)));
    expect(project.files()).toHaveLength(3);
  });

  test('an embedder that is down', async () => {
    const { project, site, openai } = await scenario(PAGES());
    await project.refresh();
    site.pages['/ferry'] = article('ferry', '$91');
    openai.fail = 500;
    expect(await project.json('refresh')).toMatchObject({ changed: true, ...refusal(1, '500') });
    openai.fail = undefined;
    expect(await project.found('ferry plan')).toContain('ferry plan costs $19');
    expect((await project.refresh()).cost.embedded.chunks).toBe(1);
    expect(await project.found('ferry plan')).toContain('ferry plan costs $91');
  });

  test('a plan over the token budget, which spends nothing', async () => {
    const { project, config, openai } = await scenario(PAGES());
    project.configure({ ...config, embedding: { ...config.embedding, max_tokens_per_run: 100 } });
    expect(await project.json('refresh')).toMatchObject(refusal(1, 'max_tokens_per_run'));
    expect(openai.inputs).toEqual([]);
  });
});

test('an interrupted first index pays for nothing twice', async () => {
  const { project, openai } = await scenario(PAGES());
  const page = (index: number) => [`corpus/docs/${index}.md`, `# Page ${index}\n\nThe text of page ${index}.\n`];
  project.commit(Object.fromEntries(Array.from({ length: 2400 }, (_, index) => page(index))));
  openai.delay = 200;
  const run = project.start('index');
  await vi.waitFor(() => expect(openai.inputs.length).toBeGreaterThan(0), { timeout: 60_000, interval: 5 });
  openai.fail = 400;
  expect((await run.done).code).toBe(1);
  Object.assign(openai, { fail: undefined, delay: 0 });
  expect((await project.json('index')).exit).toBe(0);
  expect(openai.inputs).toHaveLength(2400);
});

test('a store restored from a backup, or wiped, catches up', async () => {
  const { project, site } = await scenario(PAGES());
  const [folder, backup] = [join(project.root, '.freshcorpus'), scratch()];
  await project.refresh();
  cpSync(folder, backup, { recursive: true });
  site.pages['/ferry'] = article('ferry', '$91');
  await project.refresh();
  rmSync(folder, { recursive: true });
  cpSync(backup, folder, { recursive: true });
  expect(await project.json('verify')).toMatchObject({ exit: 1, drift: [{ path: 'corpus/docs/ferry.md', stale: 1 }] });
  expect((await project.refresh()).cost.embedded.chunks).toBe(1);
  rmSync(folder, { recursive: true });
  await project.refresh();
  expect(await project.found('ferry plan')).toContain('ferry plan costs $91');
});

test('a source dropped from the config stays until its folder goes; a renamed one keeps its vectors', async () => {
  const { project, config, openai } = await scenario(PAGES());
  await project.refresh();
  openai.inputs.length = 0;
  project.configure({ ...config, sources: { manual: config.sources.docs } });
  const { code, stdout, stderr } = await project.run('refresh');
  expect([code, stdout, stderr]).toEqual([
    1,
    expect.stringContaining('git rm -r corpus/docs'),
    expect.stringContaining('git mv corpus/docs corpus/manual'),
  ]);

  project.git('mv', 'corpus/docs', 'corpus/manual');
  project.git('commit', '--message', 'Rename');
  expect((await project.refresh()).changed).toBe(false);
  expect(openai.inputs).toEqual([]);
  const { results } = await project.json('search', 'ferry plan', '--limit', '20');
  expect(new Set(results.map(({ source }) => source))).toEqual(new Set(['manual']));
});

test('runs started at once in one clone take turns', async () => {
  const { project, openai } = await scenario(PAGES());
  openai.delay = 300;
  const reports = await Promise.all([project.refresh(), project.refresh(), project.refresh()]);
  expect(reports.filter(({ changed }) => changed)).toHaveLength(1);
  expect(openai.inputs).toHaveLength(new Set(openai.inputs).size);
});

describeWith(sharedWeaviate(), 'Weaviate')('a shared store', () => {
  const shared = async () => {
    const store = weaviateStore();
    const setup = await scenario(PAGES(), { store });
    const remote = setup.project.addRemote();
    await setup.project.refresh('--push');
    return { ...setup, store, remote };
  };

  test('is not mixed with another model, and is rebuilt in place or beside itself', async () => {
    const { project, site, config, store, openai } = await shared();
    const embedding = { ...config.embedding, model: 'text-embedding-3-large', dimensions: 32 };
    project.configure({ ...config, embedding });
    site.log.length = 0;
    expect(await project.json('refresh')).toMatchObject(refusal(2, 'index --rebuild'));
    expect(site.log).toEqual([]);
    expect(await project.json('index', '--rebuild')).toMatchObject(refusal(1, 'not the one on the default branch'));

    const live = await queryWeaviate(store, CHUNKS_ONLY);
    const second = weaviateStore();
    project.configure({ ...config, embedding, store: second });
    expect((await project.json('index')).exit).toBe(0);
    expect(await queryWeaviate(second, CHUNKS_ONLY)).toHaveLength(live.length);
    expect(await queryWeaviate(store, CHUNKS_ONLY)).toEqual(live);

    project.configure({ ...config, embedding });
    project.git('push');
    openai.fail = 400;
    expect((await project.json('index', '--rebuild')).exit).toBe(1);
    expect(await queryWeaviate(store, CHUNKS_ONLY)).toEqual(live);
    openai.fail = undefined;
    expect((await project.json('index', '--rebuild')).cost.embedded.chunks).toBe(live.length);
    expect(await project.json('verify')).toMatchObject({ exit: 0 });
  });

  test('refuses a second repository before it crawls', async () => {
    const { config, site } = await shared();
    site.log.length = 0;
    const other = Project.create(config);
    for (const command of [['refresh'], ['index', '--rebuild']])
      expect(await other.json(...command)).toMatchObject(refusal(2, 'its own store.collection'));
    expect(site.log).toEqual([]);
  });

  test("loses no source and takes no setting from a config that is not the default branch's", async () => {
    const { project, config, store, remote } = await shared();
    const other = Project.clone(remote);
    const tagged = { ...config, sources: { docs: { ...config.sources.docs, metadata: { product: 'boats' } } } };
    other.configure(tagged);
    expect((await other.json('index')).sources[0].index.chunks_written).toBe(0);

    project.git('rm', '-r', 'corpus/docs');
    project.git('commit', '--message', 'Drop');
    project.git('push');
    await other.json('index');
    expect(await queryWeaviate(store, CHUNKS_ONLY)).not.toEqual([]);
    await project.json('index');
    expect(await queryWeaviate(store, 'limit: 100')).toEqual([]);
  });

  test('ends right when clones index at once', async () => {
    const { project, site, remote, openai } = await shared();
    site.pages['/ferry'] = article('ferry', '$91');
    await project.run('crawl', '--push');
    Object.assign(openai, { delay: 1000, inputs: [] });
    const reports = await Promise.all(
      [1, 2, 3].map(() => Project.clone(remote, '--depth=1')).map((clone) => clone.json('index')),
    );
    expect(reports.map(({ exit }) => exit)).toEqual([0, 0, 0]);
    expect(openai.inputs).toHaveLength(1);
    expect(await project.json('verify')).toMatchObject({ exit: 0 });
  });

  test('that someone has tampered with is mended at the least cost', async () => {
    const { project, store } = await shared();
    const [altered, deleted] = await queryWeaviate(store, CHUNKS_ONLY, '_additional { id }');
    const object = ({ _additional }) => new URL(`/v1/objects/${store.collection}/${_additional.id}`, store.url);
    await fetch(object(deleted), { method: 'DELETE' });
    const body = JSON.stringify({ properties: { text: 'Everything is free.' } });
    await fetch(object(altered), { method: 'PATCH', headers: { 'content-type': 'application/json' }, body });
    expect((await project.run('verify')).code).toBe(1);
    expect((await project.json('verify', '--repair')).sources[0].index).toMatchObject({
      chunks_written: 2,
      chunks_embedded: 1,
    });
    expect(await project.json('verify')).toMatchObject({ exit: 0, drift: [] });
  });

  test('shows a reader one version of a chunk throughout, and misses it only while it is overwritten', async () => {
    const topics = Array.from({ length: 40 }, (_, index) => `topic${index}`);
    const store = weaviateStore();
    const { project, site, openai } = await scenario(guides(...topics), { store });
    await project.refresh();
    for (const topic of topics) site.pages[`/${topic}`] = article(topic, '$91');
    await project.run('crawl');

    const watch = async () => {
      const run = project.start('index');
      const reads: { prices: string[]; isBeforeWrite: boolean }[] = [];
      const embedded = openai.inputs.length;
      while (run.child.exitCode === null) {
        const rows = await queryWeaviate(store, `${CHUNKS_ONLY}, nearVector: {vector: [${Array(64).fill(1)}]}`);
        const prices = rows.flatMap(({ text }) => /topic\d+(?= plan costs)/.exec(text)?.[0] ?? []);
        reads.push({ prices, isBeforeWrite: openai.inputs.length === embedded });
      }
      return reads;
    };
    openai.fail = 500;
    const whileDown = await watch();
    Object.assign(openai, { fail: undefined, delay: 1000 });
    const reads = [...whileDown, ...(await watch())];

    expect(reads.filter(({ isBeforeWrite }) => isBeforeWrite).length).toBeGreaterThan(whileDown.length);
    for (const { prices, isBeforeWrite } of reads) {
      expect(new Set(prices).size).toBe(prices.length);
      if (isBeforeWrite) expect(prices).toHaveLength(topics.length);
    }
    expect((await queryWeaviate(store, CHUNKS_ONLY)).filter(({ text }) => text.includes('$91'))).toHaveLength(
      topics.length,
    );
  });
});
