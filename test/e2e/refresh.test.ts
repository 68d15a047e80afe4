import { describe, expect, test } from 'vitest';
import { CHUNKS_ONLY, queryWeaviate } from '../support/direct.ts';
import { describeWith } from '../support/needs.ts';
import { article, guides, linksTo, Project, scenario, weaviateStore } from '../support/project.ts';
import { html } from '../support/site.ts';
import { sharedWeaviate } from '../support/weaviate.ts';

const NO_WORK = { chunks_embedded: 0, chunks_written: 0, chunks_removed: 0 };

function mainJob(store: () => object) {
  const start = async (pages = guides('harbor', 'ferry', 'beacon')) => {
    const setup = await scenario(pages, { store: store() });
    const first = await setup.project.refresh();
    setup.openai.inputs.length = 0;
    setup.site.log.length = 0;
    return { ...setup, first };
  };

  test('a first run commits every page and makes it searchable; a second does nothing', async () => {
    const { project, site, openai, first } = await start();
    expect(project.files()).toEqual(['docs/beacon.md', 'docs/ferry.md', 'docs/harbor.md', 'docs/index.md']);
    expect(project.git('log', '-1', '--format=%s')).toBe('Update docs: 4 pages added');
    expect(project.git('status', '--porcelain')).toBe('');

    const second = await project.refresh();
    expect(second).toMatchObject({ changed: false, sources: [{ index: { method: 'current', ...NO_WORK } }] });
    expect(project.git('rev-parse', 'HEAD')).toBe(first.commit);
    expect(site.log.filter(({ path }) => path in site.pages).map(({ status }) => status)).toEqual([304, 304, 304, 304]);
    site.validators = false;
    expect(await project.refresh()).toMatchObject({ changed: false, sources: [{ index: NO_WORK }] });
    expect(openai.inputs).toEqual([]);

    const { results } = await project.json('search', 'what does the ferry plan cost');
    expect(results[0]).toMatchObject({ url: `${site.url}/ferry`, title: 'The ferry guide' });
  });

  test('an edit embeds one chunk, a move none, and a removal leaves none', async () => {
    const { project, site, openai } = await start({
      ...guides('harbor', 'ferry', 'beacon'),
      '/ferry': article('ferry', '$19'),
    });
    site.pages['/ferry'] = article('ferry', '$91');
    const edit = await project.refresh();
    expect(edit.sources[0].index).toMatchObject({ method: 'diff', chunks_embedded: 1, chunks_written: 1 });
    expect(openai.inputs).toEqual([expect.stringContaining('$91')]);
    expect(project.git('show', '--format=', '--name-only')).toBe('corpus/docs/ferry.md');

    site.pages['/boats/ferry'] = site.pages['/ferry'];
    site.pages['/ferry'] = { status: 301, headers: { location: '/boats/ferry' } };
    delete site.pages['/beacon'];
    const { crawl, index } = (await project.refresh()).sources[0];
    expect(crawl).toMatchObject({
      added: [],
      moved: [{ from: 'corpus/docs/ferry.md' }],
      removed: [{ path: 'corpus/docs/beacon.md' }],
    });
    expect(index.chunks_embedded).toBe(0);

    const text = await project.found('ferry beacon plan costs a month');
    expect(text).toContain('ferry plan costs $91');
    expect(text).not.toMatch(/ferry plan costs \$19|beacon plan/);
    expect(await project.json('verify')).toMatchObject({ exit: 0, drift: [] });
  });

  test("a person's correction and page are indexed, and stand until the site itself changes", async () => {
    const { project, site } = await start();
    const corrected = project.read('corpus/docs/ferry.md').replace('Write to', 'Telephone');
    project.commit({
      'corpus/docs/ferry.md': corrected,
      'corpus/docs/price list.md': '# Größe\n\nMooring costs nine doubloons.\n',
    });
    await project.refresh('--full');
    expect(project.read('corpus/docs/ferry.md')).toBe(corrected);
    expect(await project.found('telephone ferry desk')).toContain('Telephone the ferry desk');
    expect(await project.found('doubloons')).toContain('nine doubloons');

    site.pages['/ferry'] = article('ferry', '$25');
    await project.refresh();
    expect(project.read('corpus/docs/ferry.md')).toMatch(/\$25[\s\S]*Write to/);
    expect(project.files()).toContain('docs/price list.md');
  });

  test('removing a page spares those below it, and shrinking one leaves nothing over', async () => {
    const pages = { ...guides('api', 'ferry'), '/api/keys': article('keys') };
    pages['/'] = html('Guides', linksTo('/api', '/api/keys', '/ferry'));
    const { project, site } = await start(pages);
    delete site.pages['/api'];
    site.pages['/ferry'] = article('ferry').replace(/<h2>Support.*/, '');
    await project.refresh();
    const text = await project.found('api keys ferry plan desk');
    expect(text).toContain('keys plan');
    expect(text).not.toMatch(/api plan|ferry desk/);
  });

  test('a dry run says what a real one then does, and changes nothing', async () => {
    const { project, site, openai } = await start();
    site.pages['/ferry'] = article('ferry', '$91');
    const refs = project.git('for-each-ref');
    const dry = await project.refresh('--dry-run');
    expect(project.git('for-each-ref')).toBe(refs);
    expect(openai.inputs).toEqual([]);
    expect(dry.sources[0].crawl.summary).toContain('91');
    const real = await project.refresh();
    expect(dry.cost.embedded).toEqual({ ...real.cost.embedded, chunks: 1 });
  });
}

describe('with the local store', () => mainJob(() => ({ provider: 'local' })));

describeWith(sharedWeaviate(), 'Weaviate')('with Weaviate', () => {
  mainJob(weaviateStore);

  test('the store follows what is pushed, and a fresh shallow clone starts warm', async () => {
    const store = weaviateStore();
    const { project, site, openai } = await scenario(guides('harbor', 'ferry'), { store });
    const remote = project.addRemote();
    expect((await project.refresh()).notices.join()).toContain('--push');
    expect(openai.inputs).toEqual([]);
    await project.refresh('--push');

    site.log.length = 0;
    const quiet = await Project.clone(remote, '--depth=1').refresh('--push');
    expect(quiet).toMatchObject({ changed: false, sources: [{ crawl: { not_modified: 3 }, index: NO_WORK }] });

    site.pages['/ferry'] = article('ferry', '$91');
    const blobless = Project.clone(remote, '--depth=1', '--filter=blob:none', '--sparse');
    expect((await blobless.refresh('--push')).sources[0].index).toMatchObject({ method: 'diff', chunks_embedded: 1 });
    // This clone is behind, and must not take the store back with it.
    expect((await project.json('index')).sources[0].index).toMatchObject(NO_WORK);
    const stored = (await queryWeaviate(store, CHUNKS_ONLY)).map(({ text }) => text).join();
    expect(stored).toContain('ferry plan costs $91');
    expect(stored).not.toContain('ferry plan costs $19');
  });
});
