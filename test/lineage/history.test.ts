import { describe, expect, test } from 'vitest';
import { changesSince, resolveMoment } from '../../src/app/history.ts';
import { withWorkspace } from '../../src/app/workspace.ts';
import { DAY } from '../../src/base/time.ts';
import { commitMessage } from '../../src/corpus/change.ts';
import { causeIn } from '../../src/lineage/cause.ts';
import { timeOf } from '../../src/lineage/moments.ts';
import { hostOf, timedScenario } from '../freshness/support.ts';
import { startGitHub } from '../support/github.ts';
import { article, guides, Project } from '../support/project.ts';

const told = ({ versions }) => versions.map(({ kind, cause }) => `${kind} by ${cause}`);

test('a page is followed through an edit, new rules, a move and a correction', async () => {
  const { site, project, clock, config } = await timedScenario(guides('alpha', 'beta'), {}, 10);
  const days: string[] = [];
  const crawl = async () => {
    days.push(new Date(clock.now).toISOString().slice(0, 10));
    expect((await project.run('crawl')).code).toBe(0);
    clock.advance(2 * DAY);
  };
  await crawl();
  site.pages['/alpha'] = article('alpha', '$29');
  await crawl();
  config.sources.docs!.content = { ignore: ['Write to the \\w+ desk'] };
  project.configure(config);
  await crawl();
  site.pages['/plans/alpha'] = article('alpha', '$39');
  site.pages['/alpha'] = { status: 301, headers: { location: '/plans/alpha' } };
  await crawl();
  const path = 'corpus/docs/plans/alpha.md';
  project.commit({ [path]: project.read(path).replace('Install the', 'Download the') });
  const [former, present] = [`${site.url}/alpha`, `${site.url}/plans/alpha`];

  const history = await project.json('history', former);
  expect(told(history)).toEqual([
    'changed by person',
    'moved by site',
    'changed by rules',
    'changed by site',
    'added by site',
  ]);
  expect(history).toMatchObject({ url: present, path });
  expect(history.versions[1]).toMatchObject({
    moved_from: former,
    sections: [{ heading: expect.stringMatching(/Pricing$/) }],
  });
  const printed = (await project.run('history', `${present}/`)).stdout;
  expect(printed).toMatch(/changed +our rules +Support/);

  const last = await project.json('diff', present);
  expect(last).toMatchObject({ causes: ['person'], sections: [{ after: 'Download the alpha client first.' }] });
  const byDate = await project.json('diff', present, '--from', days[1]!, '--to', days[1]!);
  expect(byDate).toMatchObject({ causes: ['site'], to: { url: former } });
  expect(byDate.sections).toMatchObject([
    { before: expect.stringContaining('19'), after: expect.stringContaining('29') },
  ]);
  const across = (await project.run('diff', former, '--from', history.versions[3].commit.slice(0, 8))).stdout;
  expect(across).toMatch(/changed by a person, the site, and our rules[\s\S]*- .*29 a month\.\n +\+ .*39 a month/);
  expect(await project.json('diff', present, '--from', '2001-01-01')).toMatchObject({ exit: 0, from: null });

  await withWorkspace(hostOf(project), async (workspace) => {
    const { pages } = await changesSince(workspace, days[3]!);
    expect(pages).toMatchObject([{ kind: 'moved', url: present, moved_from: former }]);
    expect(await resolveMoment(workspace, days[0]!)).toBe(history.versions[4].commit);
    await expect(resolveMoment(workspace, '2001-01-01')).rejects.toThrow('no commit as old');
    await expect(resolveMoment(workspace, '--all')).rejects.toThrow('neither a commit');
  });
  expect(await project.json('history', `${site.url}/gamma`)).toMatchObject({ exit: 2 });

  const remote = project.addRemote();
  expect(await Project.clone(remote, '--depth=1', '--filter=blob:none').json('history', former)).toEqual(history);
  const stranded = Project.clone(remote, '--depth=1');
  stranded.git('remote', 'set-url', 'origin', `${remote}-gone`);
  const { versions, notices } = await stranded.json('history', present);
  expect([versions, notices]).toEqual([
    [expect.objectContaining({ kind: 'oldest' })],
    [expect.stringContaining('shallow')],
  ]);
  expect((await stranded.run('diff', present)).stderr).toContain('git fetch --unshallow');
});

test.each([
  ['merge', 'site'],
  ['squash', 'unknown'],
] as const)('a move survives a %s, and its cause is given only if known', async (method, cause) => {
  const { site, project, clock, config } = await timedScenario(guides('alpha', 'beta'));
  const github = await startGitHub(project.addRemote());
  Object.assign(clock.env, github.env);
  await project.run('crawl');
  config.sources.docs!.review = true;
  project.configure(config);
  project.git('push');
  site.pages['/first'] = article('alpha');
  site.pages['/alpha'] = { status: 301, headers: { location: '/first' } };
  await project.run('crawl', '--push');
  github.merge(method);
  project.git('pull');
  expect(told(await project.json('history', `${site.url}/first`))).toEqual([`moved by ${cause}`, 'added by site']);
});

test('a squash merge that keeps our messages keeps the causes apart', () => {
  const change = (name: string) => ({ path: `corpus/docs/${name}.md`, url: '', before: '1', after: '2' });
  const message = `Update (#4)\n\n* ${commitMessage('docs', [change('a')], 'rules')}\n* ${commitMessage('docs', [change('b')], 'site')}`;
  expect(['a', 'b', 'c'].map((name) => causeIn(message, change(name).path))).toEqual(['rules', 'site', 'unknown']);
});

describe('moments', () => {
  test.each([
    ['2030-03-01', '2030-03-01T23:59:59.999Z'],
    ['2030-03-01 12:30', '2030-03-01T12:30Z'],
    ['2030-03-01T12:30:05+02:00', '2030-03-01T10:30:05Z'],
    ['7d', '2030-01-01T00:00Z'],
    ['2030-02-30', undefined],
    ['2030-03-01T25:00', undefined],
    ['main', undefined],
  ])('%s', (text, time) => {
    expect(timeOf(text, 'end', Date.parse('2030-01-08T00:00Z'))).toBe(time && Date.parse(time));
  });
});
