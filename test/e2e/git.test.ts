import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { article, git, guides, linksTo, Project, scenario } from '../support/project.ts';
import { html } from '../support/site.ts';

const KEYWORDS = { embedding: { provider: 'none' } };

test('odd names, ignored folders and line-end conversion change nothing', async () => {
  const paths = [
    '/größe',
    '/price list',
    '/build/dist',
    '/[ab]',
    '/Vec',
    '/vec',
    '/con',
    '/.git/x',
    '/a',
    '/a.md/b',
    `/${'x'.repeat(300)}`,
  ];
  const pages = Object.fromEntries(
    paths.map((path, index) => [new URL(path, 'http://site.invalid').pathname, article(`topic${index}`)]),
  );
  const { project } = await scenario({ ...pages, '/': html('Home', linksTo(...paths)) }, KEYWORDS);
  project.commit({ '.gitignore': 'build/\ndist*\n' });
  project.git('config', 'core.autocrlf', 'true');
  await project.refresh();
  expect(project.files()).toHaveLength(paths.length + 1);
  expect(project.git('status', '--porcelain')).toBe('');
  expect(await project.found('topic2 plan')).toContain('topic2 plan');
  expect((await project.refresh('--full')).changed).toBe(false);
});

test("the user's work is neither committed nor overwritten", async () => {
  const { project, site } = await scenario(guides('harbor', 'ferry', 'beacon'), KEYWORDS);
  await project.refresh();
  const draft = `${project.read('corpus/docs/ferry.md')}\nA draft.\n`;
  project.write('corpus/docs/ferry.md', draft);
  project.write('corpus/docs/new.md', 'Untracked.\n');
  project.write('staged.txt', 'Staged.\n');
  project.git('add', 'staged.txt');
  const status = project.git('status', '--porcelain');
  Object.assign(site.pages, { '/ferry': article('ferry', '$2'), '/harbor': article('harbor', '$2') });

  expect(await project.json('refresh')).toMatchObject({
    exit: 1,
    sources: [{ crawl: { held: [{ kind: 'uncommitted' }] } }],
  });
  expect(project.git('show', '--format=', '--name-only')).toBe('corpus/docs/harbor.md');
  expect([project.read('corpus/docs/ferry.md'), project.git('status', '--porcelain')]).toEqual([draft, status]);

  project.git('restore', 'corpus/docs/ferry.md');
  await project.refresh();
  expect(project.read('corpus/docs/ferry.md')).toContain('$2');
});

test("a person's file keeps its place, even where a page would go", async () => {
  const { project } = await scenario(guides('ferry'), KEYWORDS);
  project.commit({ 'corpus/docs/ferry.md': '# Mine\n' });
  expect((await project.refresh()).sources[0].crawl.skipped).toMatchObject([
    { reason: expect.stringContaining("a person's") },
  ]);
  expect(project.read('corpus/docs/ferry.md')).toBe('# Mine\n');
});

test('the corpus goes to its own branch, whichever is checked out', async () => {
  const { project } = await scenario(guides('ferry'), { ...KEYWORDS, branch: 'corpus' });
  await project.refresh();
  expect([project.files('main'), project.files('corpus').length]).toEqual([[], 2]);
  expect(existsSync(join(project.root, 'corpus'))).toBe(false);
  expect(await project.found('ferry plan')).toContain('$19');
});

test('a branch that moves during the crawl keeps both commits', async () => {
  const { project, site } = await scenario(guides('ferry'), KEYWORDS);
  const remote = project.addRemote();
  const colleague = Project.clone(remote);
  site.pages['/robots.txt'] = (_, response) => {
    colleague.commit({ 'notes.txt': 'Hello\n' }, 'Meanwhile');
    colleague.git('push');
    response.writeHead(404).end();
  };
  await project.refresh('--push');
  expect(git(remote, 'log', '--format=%s').split('\n')).toEqual([
    'Update docs: 2 pages added',
    'Meanwhile',
    'Configure',
  ]);
  expect(project.git('rev-parse', 'HEAD')).toBe(git(remote, 'rev-parse', 'main'));
});

test('a lost or corrupt state costs a full pass and nothing else', async () => {
  const { project, site } = await scenario(guides('ferry'), KEYWORDS);
  await project.refresh();
  const ref = 'refs/freshcorpus/state/docs';
  const damage = [
    () => project.git('update-ref', '-d', ref),
    () => project.git('update-ref', ref, 'HEAD'),
    () => project.write(`.git/${ref}`, 'not an object id\n'),
    () => {
      project.commit({ 'state.json': '{"version": 1, "pages": [["corpus/docs/fer' });
      project.git('update-ref', ref, 'HEAD');
    },
  ];
  for (const spoil of damage) {
    spoil();
    expect(await project.refresh()).toMatchObject({ changed: false, sources: [{ crawl: { not_modified: 0 } }] });
  }
  site.pages['/ferry'] = article('ferry', '$2');
  expect((await project.refresh()).sources[0].crawl).toMatchObject({ not_modified: 1, changed: [{}] });
});

test('a file that is not text is named on every run, and the rest is indexed', async () => {
  const { project } = await scenario(guides('ferry'), KEYWORDS);
  project.commit({ 'corpus/docs/wide.md': Buffer.from('\ufeff# Notes\n', 'utf16le') });
  for (const _ of [1, 2])
    expect(await project.run('refresh')).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('wide.md is not UTF-8'),
    });
  expect(await project.found('ferry plan')).toContain('$19');
});

test('a clone without file contents fetches them in a few round trips, however many pages change', async () => {
  const topics = Array.from({ length: 150 }, (_, index) => `topic${index}`);
  const { project, site } = await scenario(guides(...topics), KEYWORDS);
  const remote = project.addRemote();
  await project.run('crawl', '--push');
  for (const topic of topics) site.pages[`/${topic}`] = article(topic, '$91');
  const clone = Project.clone(remote, '--depth=1', '--filter=blob:none', '--sparse');
  clone.env.GIT_TRACE = join(clone.root, '.git/trace');
  expect((await clone.json('crawl', '--push')).sources[0].crawl.changed).toHaveLength(150);
  expect(clone.read('.git/trace').match(/built-in: git fetch/g)!.length).toBeLessThan(15);
});
