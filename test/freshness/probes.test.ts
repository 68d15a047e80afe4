import { expect, test } from 'vitest';
import { judgeProbe } from '../../src/freshness/probes.ts';
import { article, guides, scenario } from '../support/project.ts';

test('a failed probe stays red, without embedding, until the content or the probe changes', async () => {
  const probe = { question: 'alpha plan costs a month', must_contain: 'alpha plan costs $19', must_not_contain: '$99' };
  const { site, openai, project, config } = await scenario(guides('alpha'), { source: { probes: [probe] } });
  expect((await project.refresh()).freshness.sources[0].probes).toMatchObject([{ ok: true }]);

  site.pages['/alpha'] = article('alpha', '$99');
  const failed = [{ ok: false, missing: ['alpha plan costs $19'], forbidden: ['$99'] }];
  expect(await project.json('refresh')).toMatchObject({ exit: 1, freshness: { sources: [{ probes: failed }] } });

  const { requests } = openai;
  const quiet = await project.run('refresh');
  expect(quiet.code).toBe(1);
  expect(quiet.stderr).toContain('lack "alpha plan costs $19" and hold "$99"');
  expect((await project.run('status', '--check')).code).toBe(1);
  expect(openai.requests).toBe(requests);

  config.sources.docs!.probes = [{ question: probe.question, must_contain: '$99' }];
  project.configure(config);
  expect((await project.refresh()).freshness.sources[0].probes).toMatchObject([{ ok: true }]);
});

test('a probe minds neither case nor spacing, and does not read across results', () => {
  const probe = { question: 'q', top: 5, mustContain: ['team  PLAN', 'month free'], mustNotContain: [] };
  expect(judgeProbe(probe, ['The Team\nplan, by the month', 'free trial']).missing).toEqual(['month free']);
});
