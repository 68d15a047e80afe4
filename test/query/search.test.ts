import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { DEFAULT_MODEL } from '../../src/embed/model-files.ts';
import { openCorpus, search } from '../../src/index.ts';
import { LocalStore } from '../../src/store/local/store.ts';
import { article, CLEAN_ENV, guides, Project, scenario, scratch, testSite } from '../support/project.ts';
import { html } from '../support/site.ts';
import { indexed, textOf } from './support.ts';

describe('search', () => {
  it('cites page, section, commit and times, as JSON and for a person', async () => {
    const modified = 'Tue, 03 Mar 2026 10:00:00 GMT';
    const { project, site } = await indexed({
      ...guides('billing', 'storage'),
      '/billing': { body: article('billing'), headers: { 'last-modified': modified } },
    });
    const { results, exit } = await project.json('search', 'billing plan costs a month', '--limit', '3');
    expect(exit).toBe(0);
    expect(results.length).toBeLessThanOrEqual(3);
    const time = expect.stringMatching(/^20\d\d-.*Z$/);
    expect(results[0]).toMatchObject({
      url: `${site.url}/billing`,
      title: 'The billing guide',
      section: expect.any(String),
      text: expect.stringContaining('$19'),
      source: 'docs',
      path: 'corpus/docs/billing.md',
      lang: 'en',
      commit: project.git('rev-parse', 'HEAD'),
      source_modified_time: new Date(modified).toISOString(),
      retrieved_time: time,
      content_changed_time: time,
      queryable_time: time,
      stale: false,
    });

    const { stdout } = await project.run('search', 'billing', 'plan', 'costs', 'a', 'month');
    expect(stdout).toMatch(/^1\. The billing guide.*\n {3}http:.*\/billing\n/);
    expect(stdout).toContain('│ The billing plan costs $19 a month.');
    expect(stdout).toMatch(/docs · changed 20\d\d-\d\d-\d\d · checked .* · commit [0-9a-f]{7}\n/);
  });

  it('filters by source, language and metadata', async () => {
    const { project, config } = await scenario(guides('billing'), { source: { metadata: { tier: 'a=b' } } });
    const other = await testSite({
      '/': html('Tarife', '<p>The billing is by the month.</p>').replace('"en"', '"de-AT"'),
    });
    config.sources.tarife = { url: other.url, metadata: { tier: 'free' } };
    project.configure(config);
    await project.refresh();
    const sources = async (...flags: string[]) => {
      const { results } = await project.json('search', 'billing', '--limit', '50', ...flags);
      return [...new Set(results.map((result) => result.source))].sort();
    };
    expect(await sources('--source', 'docs', '--source', 'tarife')).toEqual(['docs', 'tarife']);
    expect(await sources('--source', 'tarife')).toEqual(['tarife']);
    expect(await sources('--lang', 'de')).toEqual(['tarife']);
    expect(await sources('--meta', 'tier=a=b')).toEqual(['docs']);
    expect((await project.run('search', 'billing', '--lang', 'de', '--source', 'docs')).stdout).toBe(
      'Nothing matches.\n',
    );
    expect(await project.json('search', 'billing', '--source', 'doc')).toMatchObject({
      exit: 2,
      errors: [expect.stringContaining('It has: docs, tarife')],
    });
  });

  it('says what to do about an empty index, or one of another model', async () => {
    const { project, config, openai } = await scenario(guides('billing'));
    expect(await project.run('search', 'billing')).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('is empty. Fill it with "freshcorpus refresh"'),
    });
    await project.refresh();
    project.configure({ ...config, embedding: { ...config.embedding, model: 'another' } });
    const requests = openai.requests;
    expect(await project.run('search', 'billing')).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('--rebuild'),
    });
    expect(openai.requests).toBe(requests);
  });

  it('refuses what cannot be meant', async () => {
    const { project, at } = await indexed(guides('billing'));
    for (const [query, options, message] of [
      [' ', {}, 'empty'],
      ['a'.repeat(2001), {}, '2,000'],
      ['a', { limit: 0 }, '1 to 100'],
      ['a', { limit: 101 }, '1 to 100'],
      ['a', { live: true, asOf: 'HEAD' }, 'Choose one'],
      ['a', { within: 3 }, 'Add "live"'],
      ['a', { live: true, within: 0 }, 'above 0'],
    ] as const) {
      await expect(search(query, { ...at, ...options })).rejects.toMatchObject({
        code: 'usage',
        message: expect.stringContaining(message),
      });
    }
    expect((await project.run('search', 'a', '--meta', 'tier')).code).toBe(2);
  });

  it("shows a person's file by its path, and keeps its text from acting on the terminal", async () => {
    const { project } = await indexed(guides('billing'), { embedding: { provider: 'none' } });
    const filler = 'Nothing of note is said here.\n\n'.repeat(9);
    project.commit({ 'corpus/docs/note.md': `# Note\n\n${filler}A [zebra](https://example.com/z) \x1b[2J ##[error]` });
    await project.run('index');
    const { stdout } = await project.run('search', 'zebra');
    expect(stdout).toContain('1. Note\n   corpus/docs/note.md\n');
    expect(stdout).toContain('│ A zebra [2J ## [error]\n');
    expect(stdout).not.toContain('STALE');
  });
});

describe('an open corpus', () => {
  it('tries again to get a model that it could not', async () => {
    const [hub, project] = [await testSite(), Project.create({ sources: { docs: { url: 'http://127.0.0.1:1/' } } })];
    const store = await LocalStore.open(join(project.root, '.freshcorpus'));
    const value = JSON.stringify({ commit: project.git('rev-parse', 'HEAD'), model: `local:${DEFAULT_MODEL}` });
    await store.putNotes([{ kind: 'source', source: 'docs', key: 'record', value }]);
    await store.close();
    const env = { ...CLEAN_ENV, HF_ENDPOINT: hub.url, FRESHCORPUS_CACHE: scratch() };
    const corpus = openCorpus({ cwd: project.root, env });
    onTestFinished(() => corpus.close());
    await expect(corpus.search('plan')).rejects.toThrow('404');
    hub.fallback = { status: 503 };
    await expect(corpus.search('plan')).rejects.toThrow('503');
  });

  it('sees later refreshes, a store built anew and a changed config', async () => {
    const { project, site, config } = await indexed(guides('billing'));
    const corpus = openCorpus({ cwd: project.root, env: CLEAN_ENV });
    onTestFinished(() => corpus.close());
    const ask = () => corpus.search('billing plan costs');
    const before = await ask();
    expect(textOf(before)).toContain('$19');

    site.pages['/billing'] = article('billing', '$29');
    await project.refresh();
    const after = await ask();
    expect(textOf(after)).toContain('$29');
    expect(after.results[0]!.retrieved_time! > before.results[0]!.retrieved_time!).toBe(true);

    site.pages['/billing'] = article('billing', '$39');
    rmSync(join(project.root, '.freshcorpus'), { recursive: true });
    await project.refresh();
    for (const findings of await Promise.all([ask(), ask()])) expect(textOf(findings)).toContain('$39');

    project.write('freshcorpus.yml', 'sources: [');
    await expect(ask()).rejects.toMatchObject({ code: 'config' });
    project.configure({ ...config, embedding: { provider: 'none' } });
    await expect(ask()).rejects.toThrow('--rebuild');
    project.configure(config);
    const last = ask();
    await corpus.close();
    expect(textOf(await last)).toContain('$39');
    await expect(ask()).rejects.toThrow('closed');
  });

  it('sees that an unchanged page was checked again, also once git has packed its refs', async () => {
    const { project } = await indexed(guides('billing'));
    const corpus = openCorpus({ cwd: project.root, env: CLEAN_ENV });
    onTestFinished(() => corpus.close());
    const retrieved = async () => (await corpus.search('billing plan costs')).results[0]!.retrieved_time!;
    const head = project.git('rev-parse', 'HEAD');
    const times = [await retrieved()];
    for (const tidying of ['status', 'gc', 'gc']) {
      await project.refresh();
      project.git(tidying);
      times.push(await retrieved());
    }
    expect(project.git('rev-parse', 'HEAD')).toBe(head);
    expect([...new Set(times)].sort()).toEqual(times);
  });
});
