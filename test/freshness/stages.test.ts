import { describe, expect, test } from 'vitest';
import { DAY, HOUR } from '../../src/base/time.ts';
import { startGitHub } from '../support/github.ts';
import { article, guides, Project } from '../support/project.ts';
import { html } from '../support/site.ts';
import { lateIn, sharedScenario, timedScenario } from './support.ts';

describe('each stage turns a run red at its moment, and recovery turns it green', () => {
  test('a page that keeps failing', async () => {
    const { site, project, clock } = await timedScenario(guides('alpha', 'beta'));
    await project.refresh();
    site.pages['/alpha'] = { status: 501 };

    clock.advance(23.9 * HOUR);
    const early = await project.json('refresh');
    expect(early).toMatchObject({ exit: 1, freshness: { ok: true, sources: [{ waiting: { fetch: 1 } }] } });
    expect((await project.run('status', '--check')).code).toBe(0);

    clock.advance(0.2 * HOUR);
    const late = await project.json('status', '--check');
    expect([late.exit, lateIn(late)]).toEqual([1, ['fetch /alpha']]);
    expect(late.sources[0].late[0].reason).toContain('501');
    const plain = await project.run('status');
    expect(plain.code).toBe(0);
    expect(plain.stdout).toContain('docs, at fetch: 1 page late');

    site.pages['/alpha'] = article('alpha');
    expect((await project.refresh()).freshness.sources[0].verdict).toBe('fresh');
  });

  test('a held page, under a contract of its own', async () => {
    const source = { pages: { '/alpha': { max_age: '2h' } } };
    const { site, project, clock } = await timedScenario(guides('alpha', 'beta'), { source });
    await project.refresh();
    site.pages['/alpha'] = html('The alpha guide', '<p>The alpha service is being rebuilt from the ground up.</p>');

    clock.advance(1.9 * HOUR);
    expect((await project.json('refresh')).freshness).toMatchObject({ ok: true, sources: [{ waiting: { gate: 1 } }] });

    clock.advance(0.2 * HOUR);
    const { code, stdout, stderr } = await project.run('status', '--check');
    expect(code).toBe(1);
    expect(stdout).toContain('refresh --source docs --accept');
    expect(stderr).toContain('docs is outside its freshness contract: at gate, 1 page late');

    expect((await project.refresh('--accept')).freshness.ok).toBe(true);
  });

  test('a pull request left open', async () => {
    const { site, project, clock, config, remote } = await sharedScenario(guides('alpha', 'beta'), {}, 4);
    const github = await startGitHub(remote);
    Object.assign(clock.env, github.env);
    await project.refresh('--push');
    config.sources.docs!.review = true;
    project.configure(config);
    site.pages['/alpha'] = article('alpha', '$29');
    await project.refresh('--push');

    // Well past max_age, which does not bound this wait.
    clock.advance(3 * DAY - HOUR);
    expect((await project.refresh('--push')).freshness.sources[0].waiting.review).toBe(1);

    clock.advance(DAY + HOUR);
    const late = await project.json('refresh', '--push');
    expect([late.exit, lateIn(late)]).toEqual([1, ['review /alpha']]);
    expect(late.freshness.sources[0].late[0].reason).toContain(github.pull.html_url);

    github.merge('squash');
    const merged = await project.json('status', '--check');
    expect(merged).toMatchObject({ exit: 0, sources: [{ waiting: { review: 0, index: 1 } }] });
    expect(await project.json('index')).toMatchObject({ exit: 0, freshness: { sources: [{ waiting: { index: 0 } }] } });
  });

  test('a store that is down', async () => {
    const { site, project, clock, pinecone } = await sharedScenario(guides('alpha', 'beta'));
    await project.refresh('--push');
    site.pages['/alpha'] = article('alpha', '$29');
    pinecone.failures.push(...Array(1000).fill(503));

    clock.advance(12 * HOUR);
    const down = await project.json('refresh', '--push');
    expect(down).toMatchObject({
      exit: 1,
      changed: true,
      freshness: { sources: [{ problems: [{ stage: 'index' }] }] },
    });
    expect(await project.json('status', '--check')).toMatchObject({
      exit: 1,
      sources: [{ verdict: 'unknown', pages: 3, problems: [{ stage: 'index' }] }],
    });

    // The store is back, but has missed a change, which may have been made right after the first fetch.
    pinecone.failures.length = 0;
    clock.advance(11.9 * HOUR);
    expect(await project.json('status', '--check')).toMatchObject({ exit: 0, sources: [{ waiting: { index: 1 } }] });
    clock.advance(0.2 * HOUR);
    expect(lateIn(await project.json('status'))).toEqual(['index /alpha']);

    const [recovered] = (await project.refresh('--push')).freshness.sources;
    expect(recovered.verdict).toBe('fresh');
    expect(recovered.ingestion_lag.worst / 3600).toBeCloseTo(12.1, 1);
  });
});

describe('what counts as fresh', () => {
  test('any clone can tell, until the state is lost', async () => {
    const { site, project, clock } = await timedScenario(guides('alpha', 'beta'));
    const remote = project.addRemote();
    expect((await project.json('status')).sources[0].problems).toMatchObject([{ stage: 'fetch' }]);
    await project.refresh('--push');
    clock.advance(5 * HOUR);

    const seen = await clock.govern(Project.clone(remote, '--depth=1')).json('status', '--check');
    expect(seen).toMatchObject({ exit: 0, notices: [expect.stringContaining('no index yet')] });
    expect(seen.sources[0].observation_age.median / 3600).toBeCloseTo(5, 1);

    project.git('push', 'origin', ':refs/freshcorpus/state/docs');
    const blind = clock.govern(Project.clone(remote));
    expect(await blind.json('index')).toMatchObject({ exit: 0, freshness: { sources: [{ verdict: 'unknown' }] } });
    const dispatched = await blind.json('refresh', '--url', `${site.url}/alpha`);
    expect([dispatched.exit, lateIn(dispatched)]).toEqual([1, ['fetch /beta', 'fetch /']]);
    expect(dispatched.freshness.sources[0].late[0].age).toBeNull();
  });

  test('an unpushed change is late, however often the page changes again', async () => {
    const { site, project, clock } = await sharedScenario(guides('alpha'));
    await project.refresh('--push');
    const exits: number[] = [];
    for (const price of ['$20', '$21', '$22']) {
      site.pages['/alpha'] = article('alpha', price);
      clock.advance(13 * HOUR);
      exits.push((await project.run('refresh')).code!);
    }
    expect(exits).toEqual([0, 0, 1]);
    const { sources } = await project.json('status');
    expect(sources[0].late).toMatchObject([{ stage: 'index', reason: 'its commit waits to be pushed' }]);

    clock.env.PINECONE_API_KEY = undefined;
    const [keyless] = (await project.json('status')).sources;
    expect(keyless.problems).toEqual([{ stage: 'index', reason: expect.stringContaining('PINECONE_API_KEY') }]);
  });

  test("a declined change is settled, and a person's files need no fetch", async () => {
    const { site, project, clock, config } = await timedScenario(guides('alpha', 'beta'));
    const github = await startGitHub(project.addRemote());
    Object.assign(clock.env, github.env);
    await project.refresh('--push');
    config.sources.docs!.review = true;
    project.configure(config);
    project.commit({
      'corpus/docs/notes.md': '# Notes\n\nOur own advice.\n',
      'corpus/docs/beta.md': project
        .read('corpus/docs/beta.md')
        .replace('first reply', 'first answer')
        .concat('Fixed.\n'),
    });
    site.pages['/alpha'] = article('alpha', '$29');
    await project.refresh('--push');
    github.close();

    clock.advance(5 * DAY);
    const [docs] = (await project.refresh('--push')).freshness.sources;
    expect(docs).toMatchObject({ verdict: 'fresh', pages: 4, waiting: { fetch: 0, review: 0, index: 0 } });
  });

  test('a breach fails every job but a dry run, unless the source only warns', async () => {
    const { site, project, clock, config } = await timedScenario(guides('alpha'));
    await project.refresh();
    clock.advance(2 * DAY);
    const alpha = ['--url', `${site.url}/alpha`];
    expect(await project.json('refresh', '--dry-run', ...alpha)).toMatchObject({ exit: 0 });
    for (const job of [['crawl', ...alpha], ['index']]) {
      const report = await project.json(...job);
      expect([report.exit, lateIn(report)]).toEqual([1, ['fetch /']]);
    }

    config.sources.docs!.on_breach = 'warn';
    project.configure(config);
    expect(await project.json('status', '--check')).toMatchObject({ exit: 0, sources: [{ verdict: 'late' }] });
    expect(lateIn(await project.refresh(...alpha))).toEqual(['fetch /']);
  });

  test('a store that was wiped is not fresh', async () => {
    const { project, config, pinecone } = await sharedScenario(guides('alpha'));
    await project.refresh('--push');
    project.configure({ ...config, store: { provider: 'pinecone', url: pinecone.url, collection: 'Empty' } });
    expect(await project.json('status', '--check')).toMatchObject({
      exit: 1,
      sources: [{ problems: [{ stage: 'index', reason: expect.stringContaining('holds nothing') }] }],
    });
  });
});
