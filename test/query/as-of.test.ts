import * as fc from 'fast-check';
import { describe, expect, it, onTestFinished } from 'vitest';
import { collect } from '../../src/base/collections.ts';
import { search } from '../../src/index.ts';
import { Overlay } from '../../src/query/overlay.ts';
import { LocalStore } from '../../src/store/local/store.ts';
import type { EmbeddedChunk } from '../../src/store/store.ts';
import { noteOf } from '../../src/sync/notes.ts';
import { describeWith } from '../support/needs.ts';
import { bagOfWords } from '../support/openai.ts';
import { article, guides, testSite, weaviateStore } from '../support/project.ts';
import { sharedWeaviate } from '../support/weaviate.ts';
import { footprint, indexed, read, textOf } from './support.ts';

const QUERY = 'what the billing plan costs a month';
const TOPICS = ['billing', 'storage', 'search', 'queue', 'mail'];

/** A corpus whose price has changed since `then`. */
async function repriced(settings = {}) {
  const made = await indexed(guides(...TOPICS), settings);
  const then = made.project.git('rev-parse', 'HEAD');
  made.site.pages['/billing'] = article('billing', '$29');
  await made.project.refresh();
  made.openai.inputs.length = 0;
  return { ...made, then };
}

describe('search --as-of', () => {
  it('gives what the index gave then, across edits, additions and removals', async () => {
    const { project, site, at } = await indexed(guides(...TOPICS));
    const queries = [QUERY, 'install the storage client', 'archive desk'];
    const answers = (asOf?: string) =>
      Promise.all(
        queries.map(async (query) => {
          const { results } = await search(query, { ...at, asOf, limit: 100 });
          return results.map(({ url, section, text, commit, content_changed_time }) =>
            JSON.stringify([url, section, text, commit, content_changed_time]),
          );
        }),
      );
    const [then, before] = [project.git('rev-parse', 'HEAD'), await answers()];
    site.pages = { ...guides('archive', 'billing', 'search', 'queue', 'mail'), '/billing': article('billing', '$29') };
    await project.refresh();

    const untouched = footprint(project);
    const [now, past] = [await answers(), await answers(then)];
    // Passages that tie may swap places.
    expect(past.map((list) => [list[0], list.toSorted()]).slice(0, 2)).toEqual(
      before.map((list) => [list[0], list.toSorted()]).slice(0, 2),
    );
    expect(now.join()).toContain('archive');
    expect(past.join()).not.toContain('archive');
    expect(footprint(project)).toEqual(untouched);
  });

  it('pays only for text that differs, and says so', async () => {
    const { project, openai, then, at, site } = await repriced();
    const found = await project.json('search', QUERY, '--as-of', then);
    expect(found.results[0]).toMatchObject({ text: expect.stringContaining('$19'), commit: then, stale: false });
    expect(textOf(found)).not.toContain('$29');
    expect(openai.inputs.filter((text) => text !== QUERY)).toEqual([expect.stringContaining('$19')]);
    expect(found.as_of).toMatchObject({ commit: then, embedded: { chunks: 1 } });

    const { stdout } = await project.run('search', QUERY, '--as-of', 'HEAD~1');
    expect(stdout).toMatch(/As of commit [0-9a-f]{7}; embedded 1 chunk, \d+ tokens\./);
    const present = await search(QUERY, { ...at, asOf: '0s' });
    expect(present.as_of!.embedded.chunks).toBe(0);
    expect(textOf(present)).toContain('$29');
    expect((await read(`${site.url}/billing`, { ...at, asOf: then })).text).toContain('$19');
  });

  it('keeps to the token budget, and refuses a time before the corpus', async () => {
    const { project, config, openai, then } = await repriced();
    project.configure({ ...config, embedding: { ...config.embedding, max_tokens_per_run: 5 } });
    expect(await project.json('search', QUERY, '--as-of', then)).toMatchObject({ exit: 1, code: 'limit' });
    expect(openai.inputs).toEqual([]);
    for (const moment of [`${then}~1`, '2001-01-01', 'no-such-thing'])
      expect(await project.json('search', QUERY, '--as-of', moment)).toMatchObject({ exit: 2 });
  });

  it('finds a source that has since been dropped, and embeds none that is filtered out', async () => {
    const { project, config, at } = await indexed(guides('billing'));
    const other = await testSite(guides('fax'));
    project.configure({ ...config, sources: { ...config.sources, old: { url: other.url } } });
    await project.refresh();
    const asOf = project.git('rev-parse', 'HEAD');
    project.git('rm', '-r', 'corpus/old');
    project.configure(config);
    await project.refresh();
    expect(textOf(await search('fax plan', { ...at, asOf, source: 'old' }))).toContain('The fax plan costs');
    expect((await search('fax plan', { ...at, asOf, source: 'docs' })).as_of!.embedded.chunks).toBe(0);
  });

  it('neither waits for a run that is writing nor trusts what it has written', async () => {
    const { project, then, at } = await repriced();
    const store = await LocalStore.open(`${project.root}/.freshcorpus`);
    const [chunk] = await collect(store.chunks({ source: 'docs', paths: ['corpus/docs/mail.md'] }));
    await store.put([{ chunk: { ...chunk!, text: 'The billing plan is half written.' } }]);
    await store.putNotes([
      noteOf('mark', 'docs', 'run', { host: 'elsewhere', pid: 1, started: 1, renewed: Date.now() }),
    ]);
    await store.close();
    const text = textOf(await search(QUERY, { ...at, asOf: then, limit: 100 }));
    expect(text).toContain('billing plan costs $19');
    expect(text).not.toContain('half written');
  });
});

describeWith(sharedWeaviate(), 'a Weaviate server')('over Weaviate', () => {
  it('searches the past and the live site, and leaves the collection as it was', async () => {
    const { project, site, then, at } = await repriced({ store: weaviateStore() });
    const past = await search(QUERY, { ...at, asOf: then });
    expect(past.results[0]!.text).toContain('billing plan costs $19');
    expect(past.as_of!.embedded.chunks).toBe(1);
    site.pages['/billing'] = article('billing', '$39');
    project.git('update-ref', '-d', 'refs/freshcorpus/state/docs');
    expect(textOf(await search(QUERY, { ...at, live: true, within: 60 }))).toContain('$39');
    expect(await project.found(QUERY)).toContain('$29');
    expect(await project.json('verify')).toMatchObject({ ok: true });
  });
});

describe('an overlay', () => {
  const WORDS = 'red green blue cyan teal plum rust sand'.split(' ');
  const chunkOf = (place: number, text: string): EmbeddedChunk => ({
    chunk: {
      ...{ id: `id-${place}`, source: 'docs', path: `${place}.md`, url: '', title: '', lang: '', headings: [] },
      ...{ section: '', ordinal: 0, text, metadata: {}, embedHash: text, contentHash: '', commit: '', supersedes: '' },
      queryableTime: '',
    },
    vector: Float32Array.from(bagOfWords(text)),
  });
  async function storeOf(chunks: EmbeddedChunk[]) {
    const store = await LocalStore.open(':memory:');
    onTestFinished(() => store.close());
    await store.put(chunks);
    await store.putNotes([{ kind: 'source', source: 'docs', key: 'record', value: '{}' }]);
    return store;
  }

  it('scores as a store built afresh does, by vector and by keyword', async () => {
    const text = fc.array(fc.constantFrom(...WORDS), { minLength: 1, maxLength: 5 }).map((words) => words.join(' '));
    const corpus = fc.array(fc.option(text), { minLength: 24, maxLength: 24 });
    const property = fc.property(corpus, corpus, fc.nat(24), text, async (now, other, differing, query) => {
      const then = now.map((kept, place) => (place < differing ? other[place]! : kept));
      const chunks = (texts: (string | null)[]) => texts.flatMap((own, place) => (own ? chunkOf(place, own) : []));
      const [overlay, fresh] = [await Overlay.open(await storeOf(chunks(now)), 100), await storeOf(chunks(then))];
      onTestFinished(() => overlay.close());
      await overlay.remove(then.flatMap((own, place) => (own ? [] : `id-${place}`)));
      await overlay.put(chunks(then.slice(0, differing)));
      const vector = Float32Array.from(bagOfWords(query));
      const [ours, theirs] = await Promise.all(
        [overlay, fresh].map(async (store) => ({
          count: await store.count('docs'),
          texts: (await collect(store.chunks({ source: 'docs' }))).map(({ id, text }) => id + text).sort(),
          nearest: (await store.nearest(vector, {}, 3)).map(({ score }) => score),
          matching: (await store.matching(query, {}, 3)).map(({ score }) => score),
        })),
      );
      expect(ours).toEqual(theirs);
    });
    await fc.assert(property, { seed: 12, numRuns: 40 });
  });

  it('finds keywords in both layers when the store is larger than its sample', async () => {
    const chunks = Array.from({ length: 300 }, (_, place) => chunkOf(place, place < 298 ? 'red sand' : 'plum sand'));
    const overlay = await Overlay.open(await storeOf(chunks), 20);
    onTestFinished(() => overlay.close());
    await overlay.put([chunkOf(299, 'red'), chunkOf(300, 'plum')]);
    const hits = await overlay.matching('plum sand', {}, 2);
    expect(hits.map(({ chunk }) => chunk.id).sort()).toEqual(['id-298', 'id-300']);
  });
});
