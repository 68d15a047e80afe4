import { describe, expect, test } from 'vitest';
import { article, guides, linksTo, scenario } from '../support/project.ts';
import { html, type Route } from '../support/site.ts';

const CHALLENGE =
  '<title>Just a moment...</title><h1>Checking your browser</h1><p>Verify you are human to continue.</p><script src="/cdn-cgi/challenge-platform/h/b/orchestrate"></script>';
const LOGIN = html('Sign in', '<form><input name="email"><input type="password"><button>Sign in</button></form>');
const NOT_FOUND = html('Page not found', '<p>Sorry, we could not find that page.</p>');
const TOPICS = ['harbor', 'ferry', 'beacon', 'anchor', 'buoy', 'canal', 'dock'];
const long = (topic: string) => article(topic).replace(/<h2>.*/, (sections) => sections.repeat(3));

async function published(
  pages: Record<string, Route> = { ...guides('harbor', 'ferry'), '/ferry': long('ferry') },
  source = {},
) {
  const setup = await scenario(pages, { embedding: { provider: 'none' }, source });
  return { ...setup, commit: (await setup.project.refresh()).commit };
}

describe('a good page stays', () => {
  test.each([
    ['challenge', CHALLENGE],
    ['login', LOGIN],
    ['login', { status: 302, headers: { location: '/login' } }],
    ['soft-404', NOT_FOUND],
    ['error', html('503 Service Unavailable', '<p>The server is temporarily unable to handle the request.</p>')],
    ['collapsed', html('The ferry guide', '<p>Ferries cross water.</p>')],
    ['redirect', { status: 302, headers: { location: '/harbor' } }],
  ])('when it turns into a %s', async (kind, route) => {
    const { project, site, commit } = await published();
    Object.assign(site.pages, { '/ferry': route, '/login': LOGIN });
    // The second run meets the same validators, and must not take them for "unchanged".
    for (const _ of [1, 2])
      expect(await project.json('refresh')).toMatchObject({
        exit: 1,
        sources: [{ crawl: { held: [{ url: `${site.url}/ferry`, kind }] } }],
      });
    expect(project.git('rev-parse', 'HEAD')).toBe(commit);
    expect(await project.found('ferry plan')).toContain('ferry plan costs $19');
    site.pages['/ferry'] = long('ferry');
    expect((await project.refresh()).changed).toBe(false);
  });

  test.each([
    ['fails', { '/ferry': { status: 500 } }, '500'],
    ['is forbidden', { '/ferry': { status: 403 } }, '403'],
    ['is disallowed', { '/robots.txt': { body: 'User-agent: *\nDisallow: /ferry' } }, 'robots.txt'],
    ['has no robots.txt to go by', { '/robots.txt': { status: 503 } }, 'robots.txt'],
    [
      'and all others vanish',
      { '/': { status: 404 }, '/ferry': { status: 404 }, '/harbor': { status: 404 } },
      '--accept',
    ],
    ['and the start page vanish', { '/': { status: 404 }, '/ferry': { status: 404 } }, 'start page is gone'],
  ])('when it %s', async (_, routes, message) => {
    const { project, site, commit } = await published();
    Object.assign(site.pages, routes);
    const { code, stdout, stderr } = await project.run('refresh');
    expect([code, stdout + stderr]).toEqual([1, expect.stringContaining(message)]);
    expect(project.git('rev-parse', 'HEAD')).toBe(commit);
  });

  test.each([
    ['select', { content: { select: 'main' } }, (page: string) => page.replaceAll('main>', 'div>')],
    [
      'must-contain',
      { pages: { '/ferry': { must_contain: 'a month' } } },
      (page: string) => page.replaceAll('a month', 'a year'),
    ],
    ['too-short', { pages: { '/ferry': { min_length: 800 } } }, (page: string) => page.replace(/<h2>Support.*/, '')],
  ])("when it breaks the source's own rule: %s", async (kind, source, spoil) => {
    const { project, site } = await published(guides('ferry'), source);
    site.pages['/ferry'] = spoil(article('ferry'));
    expect(await project.json('refresh')).toMatchObject({
      exit: 1,
      changed: false,
      sources: [{ crawl: { held: [{ kind }] } }],
    });
  });
});

test('a notice that stands in for every page is held, though it reads like an article', async () => {
  const { project, site, commit } = await published(guides('harbor', 'ferry'));
  for (const path of Object.keys(site.pages)) site.pages[path] = article('renovation');
  expect((await project.json('refresh')).sources[0].crawl.held).toHaveLength(3);
  expect(project.git('rev-parse', 'HEAD')).toBe(commit);
});

test('a page that never loaded stops failing the run once nothing links to it', async () => {
  const { project, site } = await scenario(
    { ...guides('harbor', 'ferry'), '/ferry': { status: 501 } },
    { embedding: { provider: 'none' } },
  );
  expect((await project.run('refresh')).code).toBe(1);
  Object.assign(site.pages, guides('harbor'));
  expect((await project.run('refresh', '--full')).code).toBe(0);
});

test('a new page that was denied for a while is added as soon as it is not', async () => {
  const { project, site } = await published({ ...guides('ferry'), '/ferry': { status: 403 } });
  site.pages['/ferry'] = article('ferry');
  await project.refresh();
  expect(project.files()).toContain('docs/ferry.md');
});

describe('--accept', () => {
  test('takes a collapsed page and removes a soft 404, for good, but never takes a challenge', async () => {
    const { project, site } = await published({ ...guides(...TOPICS), '/ferry': long('ferry') });
    Object.assign(site.pages, {
      '/ferry': html('The ferry guide', '<p>Ferries cross water.</p>'),
      '/harbor': NOT_FOUND,
      '/beacon': CHALLENGE,
    });
    expect((await project.refresh('--accept', '--url', `${site.url}/ferry`)).sources[0].crawl).toMatchObject({
      changed: [{}],
      removed: [],
    });
    const { crawl } = (await project.json('refresh', '--accept')).sources[0];
    expect(crawl).toMatchObject({ removed: [{ path: 'corpus/docs/harbor.md' }], held: [{ kind: 'challenge' }] });
    site.pages['/beacon'] = article('beacon');
    expect((await project.refresh('--full')).changed).toBe(false);
  });

  test('lets a mass removal through, which until then keeps back no other change', async () => {
    const { project, site } = await published(guides(...TOPICS));
    for (const topic of TOPICS.slice(2)) delete site.pages[`/${topic}`];
    site.pages['/ferry'] = article('ferry', '$91');
    const { crawl } = (await project.json('refresh')).sources[0];
    expect([crawl.held.length, crawl.changed.length, crawl.removed.length]).toEqual([5, 1, 0]);
    await project.refresh('--accept');
    expect(project.files()).toHaveLength(3);
  });
});

describe('the gate lets through', () => {
  test('a whole site that moves its pages', async () => {
    const { project, site } = await published(guides(...TOPICS));
    site.pages = {
      '/': html('Guides', `<p>Every guide is listed here.</p>${linksTo(...TOPICS.map((topic) => `/v2/${topic}`))}`),
    };
    for (const topic of TOPICS) site.pages[`/v2/${topic}`] = article(topic);
    expect((await project.refresh()).sources[0].crawl.moved).toHaveLength(TOPICS.length);
  });

  test('an article about 404s, on a site that answers 200 for what it lacks', async () => {
    const pages = {
      '/': html('Home', linksTo('/fixing', '/nothing')),
      '/fixing': article('ferry').replaceAll('The ferry guide', 'Fixing 404 errors'),
    };
    const { project, site } = await scenario(pages, { embedding: { provider: 'none' } });
    site.fallback = html('Lost at sea', '<p>The tide has carried this one off.</p>');
    await project.refresh();
    expect(project.files()).toEqual(['docs/fixing.md', 'docs/index.md']);
  });
});
