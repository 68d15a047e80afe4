import { rmSync } from 'node:fs';
import * as fc from 'fast-check';
import { beforeAll, expect, test, vi } from 'vitest';
import { runJob } from '../../src/app/refresh.ts';
import { type Host, withWorkspace } from '../../src/app/workspace.ts';
import { collect } from '../../src/base/collections.ts';
import { FreshcorpusError } from '../../src/base/errors.ts';
import { Converter } from '../../src/crawl/converter.ts';
import { extract } from '../../src/extract/extract.ts';
import { openStore } from '../../src/store/open.ts';
import type { Store } from '../../src/store/store.ts';
import { readPageRecords, readRecords } from '../../src/sync/notes.ts';
import { type Fault, inject } from '../support/faults.ts';
import { describeWith } from '../support/needs.ts';
import { startOpenAI } from '../support/openai.ts';
import { CLEAN_ENV, git, linksTo, Project, testSite, weaviateStore } from '../support/project.ts';
import { html, type Site } from '../support/site.ts';
import { sharedWeaviate } from '../support/weaviate.ts';

/** For each store. `docs/reliability.md` says how to make a long run. */
const HISTORIES = Number(process.env.FRESHCORPUS_HISTORIES ?? 8);
const SEED = Number(process.env.FRESHCORPUS_SEED ?? 1);

const name = fc.constantFrom('a', 'b', 'c', 'a/b', 'd');
// Few texts, so that the same one often turns up on several pages, or leaves one for another.
const sections = fc.array(fc.nat(7), { minLength: 2, maxLength: 4 });
const change = fc.oneof(
  { weight: 4, arbitrary: fc.record({ op: fc.constant('write' as const), name, sections }) },
  { weight: 2, arbitrary: fc.record({ op: fc.constant('move' as const), name, to: name }) },
  { weight: 2, arbitrary: fc.record({ op: fc.constant('remove' as const), name }) },
  {
    weight: 5,
    arbitrary: fc.record({
      op: fc.constantFrom('revert', 'squash', 'force-push', 'hand-edit', 'wipe-store', 'lose-state', 'outage'),
    }),
  },
);
const faultIn = (target: Fault['target'], calls: number) =>
  fc.record({
    target: fc.constant(target),
    call: fc.noBias(fc.nat(calls)),
    effect: fc.constantFrom('none', 'half', 'whole'),
    isCrash: fc.boolean(),
  });
const step = fc.record({
  changes: fc.array(change, { minLength: 1, maxLength: 3 }),
  job: fc.constantFrom('refresh' as const, 'refresh' as const, 'index' as const),
  fault: fc.oneof(fc.constant(undefined), faultIn('git', 24), faultIn('embedder', 0), {
    weight: 3,
    arbitrary: faultIn('store', 22),
  }),
});
const history = fc.array(step, { minLength: 2, maxLength: 5 });
type Change = typeof change extends fc.Arbitrary<infer T> ? T : never;

const sectionText = (number: number) =>
  `Rule ${number} says that ${`every vessel of class ${number} must moor at its own quay, `.repeat(6)}always.`;

/** A site and a repository, and what people do to them. With a shared store, each run is a runner's fresh shallow clone. */
class World {
  readonly pages = new Map([
    ['a', [0, 1]],
    ['b', [2, 3, 4]],
    ['a/b', [5, 1]],
  ]);
  readonly project: Project;
  readonly remote?: string;
  readonly clones: string[] = [];
  isDown = false;
  private readonly site: Site;

  constructor(site: Site, config: { store: { provider: string } }) {
    this.site = site;
    this.project = Project.create(config);
    if (config.store.provider !== 'local') this.remote = this.project.addRemote();
  }

  host(): Host {
    const { remote, project } = this;
    const cwd = remote ? Project.clone(remote, '--depth=1').root : project.root;
    this.clones.push(cwd);
    return { cwd, env: CLEAN_ENV, isRunner: Boolean(remote) };
  }

  async run(job: 'refresh' | 'index', fault?: Fault) {
    const pages = [...this.pages].map(([path, numbers]) => [
      `/${path}`,
      html(
        'Rules',
        numbers.map((number, index) => `<h2>Part ${'ABCD'[index]}</h2><p>${sectionText(number)}</p>`).join(''),
      ),
    ]);
    const home = html(
      'Home',
      `<p>All the rules.</p>${linksTo('/a', '/b', '/c', '/a/b', '/d')}<!-- ${[...this.pages.keys()]} -->`,
    );
    this.site.pages = this.isDown ? { '/': home } : { '/': home, ...Object.fromEntries(pages) };
    this.site.fallback = this.isDown ? { status: 403 } : undefined;
    const accept = !this.isDown;
    this.isDown = false;
    return withWorkspace(this.host(), async (workspace) => {
      const undo = fault && (await inject(workspace, fault));
      const report = await runJob(workspace, job, { accept }).catch((error) => {
        if (!(error instanceof FreshcorpusError) || !fault) throw error;
      });
      return { report, hasFailed: undo?.() };
    });
  }

  async apply(change: Change): Promise<void> {
    const { pages, project, remote } = this;
    if (change.op === 'write') pages.set(change.name, change.sections);
    else if (change.op === 'move' || change.op === 'remove') {
      const page = pages.get(change.name);
      pages.delete(change.name);
      if (page && change.op === 'move') pages.set(change.to, page);
    } else if (change.op === 'outage') this.isDown = true;
    else if (change.op === 'lose-state') git(remote ?? project.root, 'update-ref', '-d', 'refs/freshcorpus/state/docs');
    else if (change.op === 'wipe-store')
      await withWorkspace(this.host(), async (workspace) => (await workspace.store()).clear());
    else this.rewrite(change.op);
  }

  private rewrite(op: string): void {
    const { project, remote } = this;
    if (remote) project.git('pull', '--ff-only');
    const commits = Number(project.git('rev-list', '--count', 'HEAD'));
    if (op === 'hand-edit')
      project.commit({ 'corpus/docs/notes.md': `# Notes\n\n${sectionText(commits)} Noted at ${Date.now()}.\n` });
    else if (commits < 2) return;
    else if (op === 'force-push') project.git('reset', '--hard', 'HEAD~');
    else {
      if (op === 'revert') project.git('revert', '--no-commit', 'HEAD');
      else project.git('reset', '--soft', `HEAD~${Math.min(2, commits - 1)}`);
      project.git('commit', '--allow-empty', '--message', op);
    }
    if (!remote) return;
    project.git('push', '--force');
    // So that the commit which the store last saw is really gone.
    if (op === 'force-push') git(remote, 'prune', '--expire=now');
  }
}

async function contentsOf(store: Store) {
  const chunks = (await collect(store.chunks({ source: 'docs' }))).sort((a, b) => a.id.localeCompare(b.id));
  const vectors = await store.vectors(chunks.map((chunk) => chunk.embedHash));
  const { chunks: count = 0, tokens = 0 } = (await readRecords(store)).get('docs') ?? {};
  return {
    chunks: chunks.map(({ commit, supersedes, contentChangedTime, sourceModifiedTime, queryableTime, ...content }) => ({
      ...content,
      vector: [...vectors.get(content.embedHash)!].map((value) => value.toFixed(4)).join(),
    })),
    pages: Object.fromEntries([...(await readPageRecords(store, 'docs'))].map(([path, { blob }]) => [path, blob])),
    totals: { count, tokens },
    marks: await store.notes('mark', { source: 'docs' }),
    unindexed: await store.unindexed(chunks.map((chunk) => chunk.id)),
  };
}

async function checkHistories(store: () => { provider: string }, seed: number) {
  const [site, openai] = await Promise.all([testSite(), startOpenAI()]);
  const reached = { git: 0, embedder: 0, store: 0 };
  const property = fc.property(history, async (steps) => {
    const config = {
      sources: { docs: { url: site.url } },
      embedding: { provider: 'openai', base_url: openai.url },
      store: store(),
    };
    const world = new World(site, config);
    for (const { changes, job, fault } of [{ changes: [], job: 'refresh' as const, fault: undefined }, ...steps]) {
      for (const change of changes) await world.apply(change);
      if ((await world.run(job, fault)).hasFailed) reached[fault!.target]++;
    }
    world.isDown = false;
    expect((await world.run('refresh')).report).toMatchObject({ ok: true });

    const fresh = Project.clone(world.remote ?? world.project.root);
    expect(
      fresh
        .files()
        .filter((path) => !/index|notes/.test(path))
        .sort(),
    ).toEqual([...world.pages.keys()].map((path) => `docs/${path}.md`).sort());
    for (const [path, numbers] of world.pages)
      expect(fresh.read(`corpus/docs/${path}.md`).match(/(?<=Rule )\d/g)).toEqual(numbers.map(String));
    const expected = await withWorkspace({ cwd: fresh.root, env: CLEAN_ENV }, async (workspace) => {
      const empty = await openStore({ provider: 'local', collection: 'Corpus' }, { env: {}, folder: ':memory:' });
      workspace.store = async () => empty;
      await runJob(workspace, 'index', {});
      return contentsOf(empty).finally(() => empty.close());
    });
    expect(expected.chunks.length).toBeGreaterThan(0);
    await withWorkspace(world.host(), async (workspace) => {
      expect(await contentsOf(await workspace.store())).toEqual(expected);
      await (await workspace.store()).clear();
    });
    for (const folder of [fresh.root, world.project.root, ...world.clones])
      rmSync(folder, { recursive: true, force: true });
    site.log.length = openai.inputs.length = 0;
    vi.clearAllMocks();
  });
  await fc.assert(property, { seed, numRuns: HISTORIES, endOnFailure: true }).finally(() => openai.close());
  expect(reached.git + reached.embedder + reached.store).toBeGreaterThan(HISTORIES / 2);
  if (process.env.FRESHCORPUS_HISTORIES) console.log(`${HISTORIES} histories; faults that struck:`, reached);
}

// The same extractor, without a thread to start for each of thousands of runs.
beforeAll(() => {
  vi.spyOn(Converter.prototype, 'extract').mockImplementation((resource, source) => extract(resource, source.content));
});

const TITLE = 'after any history and one clean run, the corpus equals the site and the store equals a fresh build';
const timeout = HISTORIES * 30_000;

test(`local store: ${TITLE}`, { timeout }, () => checkHistories(() => ({ provider: 'local' }), SEED));

describeWith(sharedWeaviate(), 'Weaviate')('Weaviate', () => {
  test(TITLE, { timeout }, () => checkHistories(weaviateStore, SEED + 1));
});
