import { expect, test } from 'vitest';
import { checkout } from '../support/action.ts';
import { article } from '../support/project.ts';
import { BRANCH, correct, hosted, reviewed } from './support.ts';

test('one pull request rolls on: quiet when nothing is new, rebuilt on its base, closed when the site changes back', async () => {
  const { site, github, run, page, offered, onRemote, loseState, pushToMain } = await reviewed();
  site.pages['/alpha'] = article('alpha', '$24');
  const { outputs } = await run();
  const { pull } = github;
  expect(outputs).toMatchObject({ changed: 'true', 'pages-changed': '1', commit: '', 'pull-request': pull.html_url });
  expect(pull.title).toBe('Update docs: 1 page changed');
  expect(page('alpha')).toContain('$19');

  const [head, waiting, writes] = [pull.head.sha, page('alpha', BRANCH), github.writes.length];
  pushToMain((clone) => clone.commit({ 'README.md': 'Unrelated' }));
  const quiet = await run();
  expect(quiet.outputs).toMatchObject({ changed: 'false', 'pull-request': pull.html_url });
  expect(quiet.report.sources[0].crawl.not_modified).toBe(4);
  loseState();
  await run();
  expect([github.pull.head.sha, github.writes.length]).toEqual([head, writes]);

  site.pages['/beta'] = article('beta', '$31');
  await run();
  expect(github.pull).toBe(pull);
  expect(offered()).toEqual(['M alpha.md', 'M beta.md']);
  expect(onRemote('rev-parse', `${BRANCH}^`)).toBe(onRemote('rev-parse', 'main'));
  expect(page('alpha', BRANCH)).toBe(waiting);
  expect(pull.body).toMatch(/\$24[\s\S]*\$31/);

  Object.assign(site.pages, { '/alpha': article('alpha'), '/beta': article('beta') });
  await run();
  expect(pull.state).toBe('closed');
  expect(onRemote('branch', '--list', BRANCH)).toBe('');

  // Nobody turned that version down.
  site.pages['/alpha'] = article('alpha', '$24');
  await run();
  expect(offered()).toEqual(['M alpha.md']);
});

test('merge, squash and rebase each put a change in the index, and only then', async () => {
  const { site, github, project, run } = await reviewed();
  const indexed = async () => {
    project.git('pull');
    await project.json('index');
    return project.found('alpha plan costs');
  };
  for (const [index, method] of (['merge', 'squash', 'rebase'] as const).entries()) {
    site.pages['/alpha'] = article('alpha', `$7${index}`);
    await run();
    if (index === 0) expect(await indexed()).not.toContain('$70');
    github.merge(method, { deleteBranch: method === 'squash' });
    expect(await indexed()).toContain(`$7${index}`);
  }
  expect((await run()).outputs).toMatchObject({ changed: 'false', 'pull-request': '' });
  expect((await project.json('verify')).drift).toEqual([]);
});

test('moves and doubted changes stay described while they wait, and a page that returns is not removed', async () => {
  const { site, github, run, offered } = await reviewed({ source: { must_contain: 'guide' } });
  site.pages['/alpha'] = { status: 301, headers: { location: '/first' } };
  site.pages['/first'] = article('alpha');
  site.pages['/beta'] = article('beta').replaceAll('guide', 'manual');
  delete site.pages['/gamma'];
  await run();
  expect(offered()).toEqual(['D alpha.md', 'M beta.md', 'A first.md', 'D gamma.md']);

  site.pages['/gamma'] = article('gamma');
  await run();
  expect(github.pull.title).toBe('Update docs: 1 page changed, 1 moved');
  expect(github.pull.body).toMatch(/Check these first.*\n.*beta manual.*"guide"/);
  expect(github.pull.body).toContain('from `/alpha`');
});

test('a correction on the base makes the branch be rebuilt, so that it can still be merged', async () => {
  const { site, github, run, page, pushToMain } = await reviewed();
  site.pages['/alpha'] = article('alpha', '$24');
  await run();
  pushToMain((clone) => correct(clone, 'alpha', '$19', '$20'));
  await run({ workspace: checkout(github.remote) });
  github.merge('merge');
  expect(page('alpha')).toContain('$24');
});

test('a merge that lands as a run starts, or while it crawls, is not proposed again', async () => {
  const { site, github, run, offered } = await reviewed();
  site.pages['/alpha'] = article('alpha', '$24');
  await run();
  for (const [name, lookAtWhichToMerge] of [
    ['beta', 1],
    ['gamma', 2],
  ] as const) {
    let looks = 0;
    github.onRequest = (request) => request === 'GET /pulls' && ++looks === lookAtWhichToMerge && github.merge();
    site.pages[`/${name}`] = article(name, '$31');
    await run();
    expect(offered()).toEqual([`M ${name}.md`]);
  }
});

test('where Actions may not open pull requests, the message names the setting and a later run completes', async () => {
  const source = { review: true, labels: ['corpus'], reviewers: ['@reviewer', 'acme/writers'] };
  const { github, attempt, run, onRemote } = await hosted({ source });
  github.protect('main');
  github.allowsPulls = false;
  const refused = await attempt();
  expect(refused.code).toBe(1);
  expect(refused.log).toMatch(/::error::.*Allow GitHub Actions to create and approve pull requests/);

  const pushed = onRemote('rev-parse', BRANCH);
  github.allowsPulls = true;
  await run();
  expect(github.pull).toMatchObject({
    head: { sha: pushed },
    labels: [{ name: 'corpus' }],
    reviewers: ['reviewer', 'writers'],
  });
});

test('waits out a rate limit, and opens the pull request even if a reviewer is unknown', async () => {
  const { github, run } = await hosted({ source: { review: true, reviewers: 'stranger' }, branch: 'corpus' });
  github.rateLimit('secondary', 1);
  const { log } = await run();
  expect(github.pull.base.ref).toBe('corpus');
  expect(log).toContain('"reviewers" needs access');
});

test("a limit that lasts too long, a wrong token and a stranger's branch each stop the run with their reason", async () => {
  const { github, attempt, onRemote } = await hosted({ source: { review: true } });
  github.rateLimit('primary', 3000);
  expect((await attempt()).log).toMatch(/::error::.*rate limit exceeded\). Try again later/);
  expect((await attempt({ inputs: { token: 'expired-token' } })).log).toMatch(/::error::.*token is wrong/);
  onRemote('branch', BRANCH, 'main');
  expect((await attempt()).log).toMatch(/::error::.*does not start with a commit of ours/);
  expect(onRemote('rev-parse', BRANCH)).toBe(onRemote('rev-parse', 'main'));
});

test('it follows a change of `branch`, and gets over a closed pull request whose commits are gone', async () => {
  const { github, project, config, run, onRemote } = await hosted({ source: { review: true } }, ['alpha']);
  await run();
  project.configure({ ...config, branch: 'corpus' });
  project.git('push');
  await run();
  expect(github.pull.base.ref).toBe('corpus');
  expect(onRemote('rev-parse', 'corpus')).toBe(onRemote('rev-parse', 'main'));

  github.close({ deleteBranch: true });
  onRemote('update-ref', '-d', 'refs/pull/1/head');
  onRemote('gc', '--prune=now');
  await run();
  expect(github.pull.number).toBe(2);
});
