import { expect, test } from 'vitest';
import { DAY, HOUR } from '../../src/base/time.ts';
import { checkout, dispatch, runAction, type Step } from '../support/action.ts';
import { startGitHub } from '../support/github.ts';
import { article, guides } from '../support/project.ts';
import { sharedScenario, timedScenario } from './support.ts';

test('a runner with no store keeps one issue, which closes itself', async () => {
  const { site, project, clock } = await timedScenario(guides('alpha', 'beta'));
  const github = await startGitHub(project.addRemote());
  const run = (step: Step = {}) =>
    runAction(github, { ...step, inputs: { issue: true, ...step.inputs }, env: clock.env });

  // The push that adds the config comes before any crawl.
  expect((await run({ event: 'push' })).code).toBe(0);
  const first = await run();
  expect([first.code, github.issues]).toEqual([0, []]);
  expect(first.summary).toMatch(/^## ✅ Fresh[\s\S]*```mermaid\n[\s\S]*"3 added"/);

  clock.advance(DAY + HOUR);
  const partial = await run(dispatch('content_changed', { url: `${site.url}/alpha` }));
  expect(partial.code).toBe(1);
  expect(partial.log).toContain('::error::docs is outside its freshness contract: at fetch, 2 pages late');
  expect(github.issues).toMatchObject([{ state: 'open', body: expect.stringContaining(`(${site.url}/beta)`) }]);

  clock.advance(HOUR);
  const status = await run({ inputs: { command: 'status' } });
  expect([status.code, github.writes]).toEqual([1, ['POST /issues']]);
  expect(status.summary).toMatch(/^## ❌ Out of contract: docs[\s\S]*bar \[108\.\d\]/);

  expect((await run()).code).toBe(0);
  expect(github.issues).toMatchObject([{ state: 'closed', state_reason: 'completed' }]);

  clock.advance(2 * DAY);
  github.permissions = ['contents'];
  expect((await run({ inputs: { command: 'status' } })).log).toContain('"issues: write"');
});

test('the summary sets the cost beside what coarser tools would pay', async () => {
  const { site, clock, remote, config, project } = await sharedScenario(guides('alpha', 'beta'));
  project.configure({ ...config, embedding: { ...config.embedding, price: 0.02 } });
  project.git('push');
  const github = await startGitHub(remote);
  const run = () => runAction(github, { env: clock.env, workspace: checkout(remote, { sparse: true }) });
  await run();
  site.pages['/alpha'] = article('alpha', '$29');
  const { code, summary, report } = await run();

  const { embedded, if_changed_pages: pages, if_everything: everything } = report.cost;
  expect([code, embedded.chunks]).toEqual([0, 1]);
  expect(embedded.tokens < pages.tokens && pages.tokens < everything.tokens).toBe(true);
  expect(embedded.dollars).toBeCloseTo(embedded.tokens * 2e-8, 12);
  const percent = ({ tokens }) => Number(((100 * tokens) / everything.tokens).toFixed(1));
  expect(summary).toContain(`bar [${percent(embedded)}, ${percent(pages)}, 100]`);
  expect(summary).toContain(`| This run | 1 | ${embedded.tokens} |`);
});
