import { expect, test } from 'vitest';
import { article } from '../support/project.ts';
import { BRANCH, correct, revert, reviewed } from './support.ts';

test("a reviewer's commits survive, and their corrections follow the page through later versions", async () => {
  const { site, github, run, page, onRemote, loseState } = await reviewed();
  site.pages['/alpha'] = article('alpha', '$24');
  await run();
  github.edit((clone) => {
    correct(clone, 'alpha', 'Install the', 'Download the');
    correct(clone, 'beta', 'Write to', 'Phone');
    clone.commit({ 'corpus/docs/notes.md': '# Notes' });
  });
  const theirs = github.pull.head.sha;
  await run();
  expect(github.pull.head.sha).toBe(theirs);

  for (const price of ['$25', '$26']) {
    Object.assign(site.pages, { '/alpha': article('alpha', price), '/beta': article('beta', price) });
    loseState();
    await run();
  }
  expect(onRemote('rev-list', BRANCH)).toContain(theirs);
  expect(page('alpha', BRANCH)).toMatch(/Download the[\s\S]*\$26/);
  expect(page('beta', BRANCH)).toMatch(/\$26[\s\S]*Phone/);

  site.pages['/alpha'] = article('alpha', '$26').replace('Install the alpha client', 'Get a key');
  await run();
  expect(github.pull.body).toContain('rewritten a passage that a reviewer edited');
  github.merge();
  expect(page('notes')).toBe('# Notes');
});

test('what was closed is not proposed again until the page changes, even two pull requests and a lost state later', async () => {
  const { site, github, run, offered, loseState } = await reviewed({ source: { review_within: '1s' } });
  site.pages['/alpha'] = article('alpha', '$24');
  delete site.pages['/gamma'];
  await run({ inputs: { command: 'crawl' } });
  github.close({ deleteBranch: true });
  loseState();
  // Were it late, this would fail.
  const { report } = await run();
  expect(report.sources[0].crawl.review).toMatchObject({ waiting: 0, declined: 2 });
  expect(github.openPulls).toEqual([]);

  for (const price of ['$31', '$32']) {
    site.pages['/beta'] = article('beta', price);
    loseState();
    await run({ inputs: { command: 'crawl' } });
    expect(offered()).toEqual(['M beta.md']);
    github.merge();
  }
  site.pages['/alpha'] = article('alpha', '$25');
  await run({ inputs: { command: 'crawl' } });
  expect(offered()).toEqual(['M alpha.md']);
});

test('a file that was reverted or deleted stays so, before and after the rest is merged', async () => {
  const { site, github, run, offered, loseState } = await reviewed();
  for (const name of ['alpha', 'beta', 'gamma']) site.pages[`/${name}`] = article(name, '$24');
  await run();
  github.edit((clone) => {
    revert(clone, 'alpha');
    clone.git('rm', 'corpus/docs/gamma.md');
    clone.git('commit', '--message', 'Drop gamma');
  });
  await run();
  expect(offered()).toEqual(['M beta.md', 'D gamma.md']);

  github.merge('squash', { deleteBranch: true });
  loseState();
  await run();
  expect(github.openPulls).toEqual([]);

  site.pages['/alpha'] = article('alpha', '$25');
  await run();
  expect(offered()).toEqual(['M alpha.md']);
});

test('reverting the only file closes the pull request, and commits made after that are kept', async () => {
  const { site, github, run, offered, onRemote } = await reviewed();
  site.pages['/alpha'] = article('alpha', '$24');
  await run();
  const { pull } = github;
  github.edit((clone) => revert(clone, 'alpha'));
  await run();
  expect(pull.state).toBe('closed');

  github.edit((clone) => clone.commit({ 'afterthought.md': 'Late' }), pull);
  const late = onRemote('rev-parse', BRANCH);
  site.pages['/beta'] = article('beta', '$31');
  await run();
  expect(offered()).toEqual(['M beta.md']);
  expect(onRemote('branch', '--contains', late)).toContain(`${BRANCH}-`);
});

test('a branch that a reviewer has rebased, or pushes to during a crawl, is added to', async () => {
  const { site, github, run, page, offered, pushToMain } = await reviewed();
  site.pages['/alpha'] = article('alpha', '$24');
  await run();
  pushToMain((clone) => clone.commit({ 'README.md': 'Unrelated' }));
  github.edit((clone) => clone.git('rebase', 'origin/main'));
  let looks = 0;
  github.onRequest = () => ++looks === 2 && github.edit((clone) => correct(clone, 'alpha', 'Install', 'Download'));
  site.pages['/beta'] = article('beta', '$31');
  await run();
  expect(offered()).toEqual(['M alpha.md', 'M beta.md']);
  expect(page('alpha', BRANCH)).toContain('Download');
});
