import * as fc from 'fast-check';
import { afterEach, beforeEach, expect, it } from 'vitest';
import { collect } from '../../src/base/collections.ts';
import type { Chunk, Filter, Store } from '../../src/store/store.ts';
import { idsOf, note, sample, storedTexts, textsOf, times, vectorOf } from './samples.ts';

/** What `Store` promises, as tests. `open` gives an empty store each time. */
export function storeContract(open: () => Promise<Store>) {
  let store: Store;
  beforeEach(async () => {
    store = await open();
  });
  afterEach(async () => {
    await store.clear();
    await store.close();
  });

  async function expectEmpty() {
    const { chunk, vector } = sample('a');
    expect(await storedTexts(store)).toEqual([]);
    expect(await storedTexts(store, { ids: [chunk.id] })).toEqual([]);
    expect(await store.count('docs')).toBe(0);
    expect(await store.vectors([chunk.embedHash])).toEqual(new Map());
    expect(await store.unindexed([chunk.id])).toEqual([]);
    expect(await store.notes('page')).toEqual([]);
    expect(await store.nearest(vector, {}, 5)).toEqual([]);
    expect(await store.matching('manual', {}, 5)).toEqual([]);
  }

  it('reads as empty before the first write, and removes what is not there', async () => {
    await store.remove(idsOf([sample('a')]));
    await store.removeNotes([note('a')]);
    await expectEmpty();
  });

  it('takes an empty list to mean nothing, never everything', async () => {
    await store.put([sample('a')]);
    await store.putNotes([note('a')]);
    await Promise.all([store.put([]), store.remove([]), store.putNotes([]), store.removeNotes([])]);
    expect(await storedTexts(store, { ids: [] })).toEqual([]);
    expect(await storedTexts(store, { source: 'docs', paths: [] })).toEqual([]);
    expect(await store.notes('page', { source: 'docs', keys: [] })).toEqual([]);
    expect(await store.vectors([])).toEqual(new Map());
    expect(await store.unindexed([])).toEqual([]);
    expect(await storedTexts(store)).toEqual(['a']);
    expect(await store.notes('page')).toEqual([note('a')]);
  });

  it('gives back every field exactly', async () => {
    const text = fc.oneof(
      fc.string({ unit: 'binary' }),
      fc.constantFrom(
        '',
        ' padded ',
        '2026-01-01T00:00:00Z',
        '42',
        'null',
        'a=b',
        '%',
        '$in',
        '\0',
        '\ufeffa',
        '"\\\n',
      ),
    );
    const time = fc
      .date({ min: new Date(0), max: new Date('2100-01-01'), noInvalidDate: true })
      .map((date) => date.toISOString());
    const required = {
      title: text,
      text,
      section: text,
      url: text,
      supersedes: text,
      lang: fc.constantFrom('', 'en', 'zh-Hant-TW'),
      headings: fc.array(text, { maxLength: 3 }),
      ordinal: fc.nat(),
      metadata: fc.dictionary(text, text, { maxKeys: 3, noNullPrototype: true }),
      queryableTime: time,
    };
    const fields = fc.record(
      { ...required, contentChangedTime: time, sourceModifiedTime: time },
      { requiredKeys: Object.keys(required) as (keyof typeof required)[] },
    );
    const written = (await fc.sample(fields, { seed: 1, numRuns: 200 })).map((each, n) => sample(`n${n}`, each));
    await store.put(written);
    const byId = (chunks: Chunk[]) => Object.fromEntries(chunks.map((chunk) => [chunk.id, chunk]));
    expect(byId(await collect(store.chunks({ source: 'docs' })))).toStrictEqual(
      byId(written.map(({ chunk }) => chunk)),
    );
  });

  it('stores text that was cut within a surrogate pair', async () => {
    await store.put([sample('a', { text: 'cut \ud83d' })]);
    expect((await storedTexts(store))[0]).toMatch(/^cut .$/);
  });

  it('selects by whole source, path and id', async () => {
    const chunks = [
      sample('api', { path: 'corpus/docs/api.md' }),
      sample('keys', { path: 'corpus/docs/api/keys.md' }),
      sample('upper', { path: 'corpus/docs/API.md' }),
      sample('size', { path: "corpus/docs/größe 'list'.md" }),
      sample('other', { source: 'docs-v2', path: 'corpus/docs/api.md' }),
      sample('stopword', { source: 'the' }),
    ];
    await store.put(chunks);
    const paths = ['corpus/docs/api.md', "corpus/docs/größe 'list'.md", 'corpus/docs/api.md', 'corpus/docs/none.md'];
    expect(await storedTexts(store, { source: 'docs', paths })).toEqual(['api', 'size']);
    expect(await storedTexts(store, { ids: idsOf([chunks[1]!, chunks[4]!, sample('none')]) })).toEqual([
      'keys',
      'other',
    ]);
    expect(await Promise.all(['docs', 'docs-v2', 'the', 'doc'].map((name) => store.count(name)))).toEqual([4, 1, 1, 0]);
  });

  it('overwrites a chunk whole: fields, words and vector', async () => {
    const old = sample('walrus', { sourceModifiedTime: '2026-01-01T00:00:00.000Z', metadata: { plan: 'free' } });
    const next = sample('penguin', { id: old.chunk.id });
    await store.put([old]);
    await store.put([next]);
    expect(await collect(store.chunks({ source: 'docs' }))).toEqual([next.chunk]);
    expect(await store.matching('walrus', {}, 5)).toEqual([]);
    expect(textsOf(await store.matching('penguin', {}, 5))).toEqual(['penguin']);
    expect(await store.nearest(next.vector, {}, 5)).toEqual([{ chunk: next.chunk, score: expect.closeTo(1, 4) }]);
    expect(await store.vectors([old.chunk.embedHash, next.chunk.embedHash])).toEqual(
      new Map([[next.chunk.embedHash, next.vector]]),
    );
  });

  it('removes chunks from every kind of read', async () => {
    await store.put([sample('a')]);
    await store.remove(idsOf([sample('a'), sample('never stored')]));
    await expectEmpty();
  });

  it('finds a rare vector beside one that many chunks share', async () => {
    const [common, rare] = [sample('common'), sample('rare')];
    const copies = times(1100, (n) => sample('common', { id: sample(`copy ${n}`).chunk.id }));
    await store.put(copies);
    await store.put([rare]);
    expect(await store.vectors([common.chunk.embedHash, rare.chunk.embedHash, 'unknown'])).toEqual(
      new Map([common, rare].map(({ chunk, vector }) => [chunk.embedHash, vector])),
    );
  });

  it('ranks by cosine similarity', async () => {
    const at = (name: string, x: number, y: number) => ({
      ...sample(name),
      vector: Float32Array.of(x, y, 0, 0, 0, 0, 0, 0),
    });
    await store.put([at('opposite', -1, 0), at('close', 4, 3), at('same', 2, 0), at('square', 0, 1)]);
    const hits = await store.nearest(at('query', 1, 0).vector, {}, 3);
    expect(textsOf(hits)).toEqual(['same', 'close', 'square']);
    expect(hits.map(({ score }) => score)).toEqual([1, 0.8, 0].map((score) => expect.closeTo(score, 4)));
    expect(await store.nearest(at('query', 1, 0).vector, {}, 0)).toEqual([]);
  });

  it('matches any of the words in title, headings and text, more of them first', async () => {
    await store.put([
      sample('one', { title: 'Refund' }),
      sample('two', { headings: ['Billing', 'Refund'] }),
      sample('a refund takes three days'),
      ...times(6, (n) => sample(`filler ${n}`, { url: 'https://example.com/refund' })),
    ]);
    const hits = await store.matching('REFUND days?', {}, 10);
    expect(textsOf(hits).sort()).toEqual(['a refund takes three days', 'one', 'two']);
    expect(hits[0]!.chunk.text).toBe('a refund takes three days');
    expect(hits[0]!.score).toBeGreaterThan(hits[1]!.score);
    expect(await store.matching('refund', {}, 2)).toHaveLength(2);
  });

  it('reads a query as plain words', async () => {
    await store.put([sample('vacuum'), sample('analyze')]);
    for (const query of ['"vacuum', 'NOT vacuum', '-vacuum*', 'title: (vacuum AND', "vacuum'; --", 'vacuum\0'])
      expect(textsOf(await store.matching(query, {}, 5)), query).toEqual(['vacuum']);
    for (const query of ['', ' ', '*', '"', 'the']) expect(await store.matching(query, {}, 5), query).toEqual([]);
  });

  it('filters by source, language and metadata before the limit', async () => {
    await store.put([
      sample('british', { lang: 'en-GB', metadata: { product: 'acme', plan: 'pro' } }),
      sample('plain', { source: 'blog', metadata: { product: 'acme cloud' } }),
      sample('middle', { source: 'news', lang: 'enm', metadata: { plan: 'acme' } }),
      ...times(30, (n) => sample(`filler ${n}`, { lang: '' })),
    ]);
    const cases: [Filter, string[]][] = [
      [{ sources: ['blog', 'news'] }, ['middle', 'plain']],
      [{ lang: 'EN' }, ['british', 'plain']],
      [{ lang: 'en-gb', sources: [] }, ['british']],
      [{ metadata: { product: 'acme' } }, ['british']],
      [{ metadata: { product: 'acme', plan: 'free' } }, []],
      [{ sources: ['blog'], lang: 'en', metadata: { product: 'acme cloud' } }, ['plain']],
    ];
    for (const [filter, expected] of cases) {
      expect(textsOf(await store.nearest(vectorOf('filler 1'), filter, 2)).sort()).toEqual(expected);
      expect(textsOf(await store.matching('manual', filter, 2)).sort()).toEqual(expected);
    }
  });

  it('works without vectors', async () => {
    const { chunk } = sample('keyword');
    await store.put([{ chunk }]);
    expect(textsOf(await store.matching('keyword', {}, 5))).toEqual(['keyword']);
    expect(await store.vectors([chunk.embedHash])).toEqual(new Map());
    expect(await store.unindexed([chunk.id])).toEqual([]);
    expect(await store.nearest(vectorOf('keyword'), {}, 5)).toEqual([]);
  });

  it('keeps notes by kind, source and key', async () => {
    const [a, b, blog] = [note('a'), note('größe/ b.md', { value: '' }), note('a', { source: 'blog' })];
    const record = note('', { kind: 'source', value: '{"commit":"abc"}' });
    await store.putNotes([note('a', { value: 'old' }), note('a', { kind: 'mark' })]);
    await store.putNotes([a, b, blog, record]);
    await store.removeNotes([note('a', { kind: 'mark' })]);
    expect(new Set(await store.notes('page'))).toEqual(new Set([a, b, blog]));
    expect(await store.notes('page', { source: 'blog' })).toEqual([blog]);
    expect(await store.notes('page', { source: 'docs', keys: [b.key, 'none'] })).toEqual([b]);
    expect(await store.notes('source')).toEqual([record]);
    expect(await store.notes('mark')).toEqual([]);
  });

  it('never takes a note for a chunk', async () => {
    await store.putNotes([note('walrus', { value: 'walrus' })]);
    await store.put([sample('a')]);
    expect(await store.count('docs')).toBe(1);
    expect(await storedTexts(store)).toEqual(['a']);
    expect(await store.matching('walrus docs page', {}, 5)).toEqual([]);
    expect(textsOf(await store.nearest(vectorOf('a'), {}, 5))).toEqual(['a']);
  });

  it('rejects a batch in which one vector has another length', async () => {
    await store.put([sample('a')]);
    await expect(store.put([sample('b'), sample('c', {}, 5)])).rejects.toMatchObject({ code: 'store' });
    await expect(store.nearest(vectorOf('a', 5), {}, 1)).rejects.toMatchObject({ code: 'store' });
    await store.put([sample('b'), sample('c')]);
    expect(await storedTexts(store)).toEqual(['a', 'b', 'c']);
  });

  it('can be cleared and written again', async () => {
    await store.put([sample('a')]);
    await store.putNotes([note('a')]);
    await store.clear();
    await expectEmpty();
    await store.put([sample('b')]);
    expect(await storedTexts(store)).toEqual(['b']);
  });

  it('takes overlapping first writes, and indexes them all', async () => {
    const groups = times(4, (group) => times(50, (n) => sample(`${group} ${n}`)));
    await Promise.all([...groups.map((group) => store.put(group)), store.putNotes([note('a')])]);
    expect(await store.count('docs')).toBe(200);
    expect(await store.unindexed(idsOf(groups.flat()))).toEqual([]);
  });

  it('lists and removes more than 10,000 chunks and notes at once', async () => {
    const chunks = times(10_100, (n) => ({ chunk: sample(`n${n}`, { path: `corpus/docs/${n % 2}.md` }).chunk }));
    const notes = chunks.map(({ chunk }) => note(chunk.text));
    const names = notes.map(({ key }) => key).sort();
    await Promise.all([store.put([...chunks, sample('stays', { source: 'blog' })]), store.putNotes(notes)]);
    expect(await store.count('docs')).toBe(10_100);
    expect(await storedTexts(store)).toEqual(names);
    expect(await storedTexts(store, { source: 'docs', paths: ['corpus/docs/0.md', 'corpus/docs/1.md'] })).toEqual(
      names,
    );
    expect((await store.notes('page', { source: 'docs' })).map(({ key }) => key).sort()).toEqual(names);
    await Promise.all([store.remove(idsOf(chunks)), store.removeNotes(notes)]);
    expect([await store.count('docs'), await store.count('blog'), await store.notes('page')]).toEqual([0, 1, []]);
  });
}
