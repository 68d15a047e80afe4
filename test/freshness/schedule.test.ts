import { CronExpressionParser } from 'cron-parser';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { DAY, HOUR, MINUTE } from '../../src/base/time.ts';
import { horizonOf, longestGap } from '../../src/freshness/schedule.ts';
import { readTriggers, triggersOf } from '../../src/freshness/workflows.ts';
import { guides, Project } from '../support/project.ts';
import { timedScenario, workflowOn } from './support.ts';

const FRIDAY = Date.parse('2027-01-08T09:20Z');
const triggers = (...crons: string[]) => crons.map((cron) => ({ cron, file: 'w.yml' }));

describe('the longest wait between runs', () => {
  test.each([
    [['17 * * * *'], HOUR],
    [['0 */7 * * *'], 7 * HOUR],
    [['0 9-17 * * MON-FRI'], 2 * DAY + 16 * HOUR],
    [['0 6 * * *', '0 18 * * *'], 12 * HOUR],
    [['0 0 31 * *'], 61 * DAY],
    [['0 0 * * 7'], 7 * DAY],
    [['* * * * *'], 5 * MINUTE],
    [['every day', '0 0 0 * * *'], undefined],
  ])('%j', (crons, gap) => expect(longestGap(triggers(...crons), FRIDAY)).toBe(gap));

  test('is the one found by stepping through the runs', async () => {
    const fields = [
      ['0', '5,50'],
      ['3', '2,20'],
      ['*', '1', '10-12', '*/9'],
      ['*', '2-11'],
      ['*', '0', '2,5'],
    ];
    const crons = fc.tuple(...fields.map((options) => fc.constantFrom(...options))).map((parts) => parts.join(' '));
    const midnight = FRIDAY - (FRIDAY % DAY);
    const agrees = (cron: string) => {
      const runs = CronExpressionParser.parse(cron, {
        tz: 'UTC',
        currentDate: midnight,
        endDate: midnight + 732 * DAY,
      });
      const times = [...runs].map((run) => run.getTime());
      const gaps = times.slice(1).map((time, index) => time - times[index]!);
      expect(longestGap(triggers(cron), FRIDAY)).toBe(Math.max(...gaps));
    };
    await fc.assert(fc.property(crons, agrees), { seed: 11, numRuns: 12 });
  });
});

test('--due looks past the next run, a weekend included', () => {
  expect(horizonOf(triggers('17 * * * *'), FRIDAY)).toBe(57 * MINUTE + HOUR / 2);
  expect(horizonOf(triggers('20 9 * * 1-5'), FRIDAY + MINUTE)).toBe(3 * DAY - MINUTE + DAY / 2);
  expect(horizonOf([{ cron: '0 12 * * *', timezone: 'Europe/Paris', file: '' }], FRIDAY)).toBe(100 * MINUTE + DAY / 2);
});

test('only workflows that crawl a source count for it', async () => {
  const project = Project.create();
  const add = (name: string, cron: string, step: object) =>
    project.write(
      `.github/workflows/${name}`,
      JSON.stringify({ on: { schedule: [{ cron }] }, jobs: { a: { steps: [step] } } }),
    );
  add('all.yml', '1 * * * *', { uses: 'acme/freshcorpus@v1' });
  add('one.yaml', '2 * * * *', { run: 'freshcorpus refresh --source prices --push' });
  add('status.yml', '3 * * * *', { uses: 'acme/freshcorpus@v1', with: { command: 'status' } });
  add('tests.yml', '4 * * * *', { run: 'npm test' });
  project.write('.github/workflows/broken.yml', 'on: {cron: [');
  const found = await readTriggers(project.root);
  expect(triggersOf('docs', found).map(({ cron }) => cron)).toEqual(['1 * * * *']);
  expect(triggersOf('prices', found).map(({ cron }) => cron)).toEqual(['1 * * * *', '2 * * * *']);
});

test('an hourly workflow checks pricing hourly and the rest daily, and a slow one is pointed out', async () => {
  const source = { pages: { '/pricing': { max_age: '1h' } } };
  const { site, project, clock } = await timedScenario(guides('pricing', 'stable'), { source });
  project.commit(workflowOn('17 * * * *'));
  clock.advance(HOUR - (clock.now % HOUR) + 18 * MINUTE);
  expect((await project.refresh()).freshness.sources[0].notices).toEqual([]);
  const fetchedAfter = async (hours: number) => {
    clock.advance(hours * HOUR);
    site.log.length = 0;
    await project.refresh('--due');
    return ['/pricing', '/stable'].filter((path) => site.log.some((request) => request.path === path));
  };
  expect(await fetchedAfter(22)).toEqual(['/pricing']);
  expect(await fetchedAfter(1)).toEqual(['/pricing', '/stable']);

  project.commit(workflowOn('17 */6 * * *'));
  const { stdout } = await project.run('status');
  expect(stdout).toContain('leaves up to 6h between runs, so it cannot meet a max_age of 1h for /pricing');
});
