import { expect, onTestFinished, test, vi } from 'vitest';
import { runJob } from '../../src/app/refresh.ts';
import { pageTimes } from '../../src/app/times.ts';
import { Workspace, withWorkspace } from '../../src/app/workspace.ts';
import { article, guides, scenario } from '../support/project.ts';
import { hostOf } from './support.ts';

test('a page has four separate times, which a long-lived process sees move', async () => {
  const { site, openai, project } = await scenario(guides('alpha'));
  const publish = (price: string, modified: string) => {
    site.pages['/alpha'] = {
      body: article('alpha', price),
      headers: { 'last-modified': new Date(modified).toUTCString() },
    };
  };
  vi.useFakeTimers({ toFake: ['Date'] });
  const server = await Workspace.open(hostOf(project));
  onTestFinished(() => server.close().finally(vi.useRealTimers));
  const runAt = (time: string, job: 'refresh' | 'crawl' | 'index') => {
    vi.setSystemTime(time);
    return withWorkspace(hostOf(project), (workspace) => runJob(workspace, job, {}));
  };
  const path = 'corpus/docs/alpha.md';
  const times = async () => (await pageTimes(server, [{ source: 'docs', path }])).get(path);

  publish('$19', '2030-01-01T00:00Z');
  await runAt('2030-03-01T08:00Z', 'crawl');
  await runAt('2030-03-01T09:00Z', 'index');
  const first = {
    source_modified_time: '2030-01-01T00:00:00.000Z',
    retrieved_time: '2030-03-01T08:00:00.000Z',
    content_changed_time: '2030-03-01T08:00:00.000Z',
    queryable_time: '2030-03-01T09:00:00.000Z',
    stale: false,
  };
  expect(await times()).toEqual(first);
  vi.setSystemTime('2030-03-02T08:00:01Z');
  expect(await times()).toEqual({ ...first, stale: true });

  const [head, requests] = [project.git('rev-parse', 'HEAD'), openai.requests];
  const quiet = await runAt('2030-03-02T10:00Z', 'refresh');
  expect([project.git('rev-parse', 'HEAD'), openai.requests, quiet.sources[0]?.index?.chunks_written]).toEqual([
    head,
    requests,
    0,
  ]);
  expect(await times()).toEqual({ ...first, retrieved_time: '2030-03-02T10:00:00.000Z' });

  // A recent fetch does not make the old version fresh.
  publish('$29', '2030-03-03T00:00Z');
  await runAt('2030-03-03T11:00Z', 'crawl');
  expect(await times()).toEqual({ ...first, retrieved_time: '2030-03-03T11:00:00.000Z', stale: true });
  await runAt('2030-03-03T11:30Z', 'index');
  expect(await times()).toEqual({
    source_modified_time: '2030-03-03T00:00:00.000Z',
    retrieved_time: '2030-03-03T11:00:00.000Z',
    content_changed_time: '2030-03-03T11:00:00.000Z',
    queryable_time: '2030-03-03T11:30:00.000Z',
    stale: false,
  });
});
