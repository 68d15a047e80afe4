import { expect, test } from 'vitest';
import { article } from '../support/project.ts';
import { BRANCH, hosted, revert } from './support.ts';

test('without --push the changes wait on a local branch, and a dry run only describes them', async () => {
  const { site, project, github, onRemote } = await hosted({ source: { review: true } });
  await project.refresh();
  expect(project.files()).toEqual([]);
  project.git('merge', BRANCH);

  site.pages['/alpha'] = article('alpha', '$24');
  const refs = project.git('for-each-ref');
  const { stdout } = await project.run('refresh', '--dry-run');
  expect(stdout).toContain('Pricing: The alpha plan costs [-$19-] {+$24+} a month.');
  expect(project.git('for-each-ref')).toBe(refs);
  const [, tokens] = /Merging embeds up to 1 chunk, (\d+) tokens/.exec(stdout)!;

  await project.refresh();
  expect(await project.found('alpha plan costs')).not.toContain('$24');
  project.git('merge', BRANCH);
  expect((await project.refresh()).cost.embedded).toMatchObject({ chunks: 1, tokens: Number(tokens) });
  expect(project.git('branch', '--list', BRANCH)).toBe('');
  expect([github.log, onRemote('branch', '--list', BRANCH)]).toEqual([[], '']);
});

test("with --push it needs a token, and the clone's own commits stay out of the pull request", async () => {
  const { project, github, offered, site } = await hosted({ source: { review: true } }, ['alpha']);
  expect(await project.json('crawl', '--push')).toMatchObject({
    exit: 2,
    errors: [expect.stringContaining('GITHUB_TOKEN')],
  });
  expect(site.log).toEqual([]);

  project.env = github.env;
  project.commit({ 'README.md': 'Not pushed yet' });
  await project.refresh('--push');
  expect(offered()).toEqual(['A alpha.md', 'A index.md']);
});

test('a page that is reverted on the local branch stays turned down', async () => {
  const { site, project } = await hosted({ source: { review: true } }, ['alpha', 'beta']);
  await project.json('crawl');
  project.git('merge', BRANCH);
  site.pages['/alpha'] = article('alpha', '$24');
  await project.json('crawl');
  project.git('switch', BRANCH);
  revert(project, 'alpha', 'main');

  site.pages['/beta'] = article('beta', '$31');
  await project.json('crawl');
  expect(project.git('diff', '--name-only', 'main')).toBe('corpus/docs/beta.md');
});
