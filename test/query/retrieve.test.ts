import { describe, expect, it, onTestFinished } from 'vitest';
import { chunkPage } from '../../src/chunk/chunk.ts';
import { chunkId } from '../../src/chunk/id.ts';
import { openEmbedder } from '../../src/embed/open.ts';
import { retrieve } from '../../src/query/retrieve.ts';
import { openStore } from '../../src/store/open.ts';
import type { Filter } from '../../src/store/store.ts';
import { startOpenAI } from '../support/openai.ts';

const UNUSED = {
  url: '',
  lang: '',
  metadata: {},
  embedHash: '',
  contentHash: '',
  commit: '',
  supersedes: '',
  queryableTime: '',
};
const padding = (word: string, times = 11) => `The ${word} is checked by hand each week. `.repeat(times);

const PAGES: Record<string, string> = {
  'docs/pricing': '# Pricing\n\nThe team plan costs $19 a month.',
  'docs/release-2-1': '# Release 2.1\n\nFixed a leak in the pump.',
  'docs/release-1-2': '# Release 1.2\n\nFixed a leak in the pump. Fixed another leak.',
  'docs/settings': '# Settings\n\n**`max_flow`**\n\nLimits how many litres pass through a hose in one minute.',
  'docs/tuning': '# Tuning\n\nAt max speed the flow is at its max, and flow noise too.',
  'docs/with': '# WITH\n\nNames a subquery.',
  'docs/care': `# Care\n\n${padding('gasket')}\n\n${padding('gasket')}\n\n${padding('filter')}\n\n${padding('team')}`,
  'docs/winter': `# Winter\n\n${padding('valve', 20)}\n\n${padding('valve', 20)}`,
  'blog/prices': '# Prices\n\nWhy the team plan costs more now.',
};

describe.each(['openai', 'none'] as const)('with provider %s', (provider) => {
  async function indexed() {
    const standIn = await startOpenAI({ dimensions: 512 });
    const embedder = openEmbedder({ provider, baseUrl: standIn.url, maxTokensPerRun: Infinity }, {});
    const store = await openStore({ provider: 'local', collection: '' }, { env: {}, folder: ':memory:' });
    onTestFinished(() => store.close().then(standIn.close));
    for (const [path, markdown] of Object.entries(PAGES)) {
      const source = path.split('/')[0]!;
      for (const { section, ordinal, headings, text, embedText } of chunkPage({ title: '', markdown })) {
        const id = chunkId(source, path, section, ordinal);
        const chunk = { ...UNUSED, id, source, path, title: '', section, ordinal, headings, text };
        await store.put([{ chunk, vector: embedder.hasVectors ? await embedder.embedQuery(embedText) : undefined }]);
      }
    }
    const search = (query: string, limit = 5, filter: Filter = {}) =>
      retrieve(store, embedder, query, { limit, filter });
    return { search, store };
  }

  it.each([
    ['What does the team plan cost a month?', 'docs/pricing'],
    ['Which leak was fixed in 2.1?', 'docs/release-2-1'],
    ['Which leak was fixed in 1.2?', 'docs/release-1-2'],
    ['max_flow', 'docs/settings'],
    ['what is WITH for', 'docs/with'],
  ])('answers "%s" from %s', async (query, path) => {
    const { search } = await indexed();
    expect((await search(query))[0]?.chunk.path).toBe(path);
  });

  it('shows a neighbour that matches too, once, and leaves out one that does not', async () => {
    const { search } = await indexed();
    const passages = await search('gasket', 20);
    expect(passages.filter(({ text }) => text.includes('gasket'))).toHaveLength(1);
    expect(passages[0]!.text.match(/gasket/g)).toHaveLength(22);
    expect(passages[0]!.text).not.toContain('filter');
  });

  it('shows long neighbours as results of their own', async () => {
    const { search } = await indexed();
    const passages = (await search('valve', 20)).filter(({ text }) => text.includes('valve'));
    expect(passages.map(({ text }) => text.match(/valve/g)!.length)).toEqual([20, 20]);
  });

  it('keeps to the limit and the filter, best first', async () => {
    const { search } = await indexed();
    const scores = (await search('team plan leak', 3)).map(({ score }) => score);
    expect(scores).toHaveLength(3);
    expect(scores).toEqual(scores.toSorted((a, b) => b - a));
    expect((await search('team plan', 5, { sources: ['blog'] })).map(({ chunk }) => chunk.path)).toEqual([
      'blog/prices',
    ]);
  });

  it('takes any text as a query', async () => {
    const { search } = await indexed();
    expect(await search('  ')).toEqual([]);
    for (const query of ['?!', '"a" OR (', 'pump '.repeat(50_000)])
      expect((await search(query)).every(({ score }) => Number.isFinite(score))).toBe(true);
  });

  if (provider === 'openai')
    it('works on a store with no keyword search', async () => {
      const { search, store } = await indexed();
      store.matching = async () => [];
      expect((await search('team plan costs a month'))[0]?.chunk.path).toBe('docs/pricing');
    });
});
