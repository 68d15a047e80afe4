import { describe, expect, it } from 'vitest';
import { loadRobots, robotsDirectives } from '../../src/web/robots.ts';
import { html, type Route } from '../support/site.ts';
import { connect, redirect, serve, visit } from './support.ts';

const CLOSED = 'User-agent: *\nDisallow: /';

async function robotsOf(route: Route, pages: Record<string, Route> = {}) {
  const { site, client } = await visit({ '/robots.txt': route, ...pages });
  const robots = await loadRobots(client, site.url);
  return { site, robots, allowed: (...paths: string[]) => paths.filter((path) => robots.allows(site.url + path)) };
}

describe('robots.txt', () => {
  it('is read for our own group, by the longest match', async () => {
    const { site, robots, allowed } = await robotsOf(
      `\uFEFFUser-agent: FreshCorpus\rDisallow: /private\r\nAllow: /private/open\nDisallow: /*.pdf$\nDisallow: /%7Eann
      Disallow: /größe\nCrawl-delay: 0.5\n\n${CLOSED}\nSitemap: /map.xml\nSitemap: mailto:a@example.com`,
    );
    expect(allowed('/', '/private/a', '/private/open', '/a.pdf', '/~ann', '/gr%C3%B6%C3%9Fe')).toEqual([
      '/',
      '/private/open',
    ]);
    expect(robots).toMatchObject({ sitemaps: [`${site.url}/map.xml`], crawlDelay: 500 });
  });

  it.each<[string, Route]>([
    ['is missing', { status: 404, body: CLOSED }],
    ['is forbidden', { status: 403 }],
    ['is an HTML page', html('Home', '<p>Welcome</p>')],
    ['addresses another bot', 'User-agent: otherbot\nDisallow: /'],
    ['redirects in a circle', redirect('/robots.txt')],
    ['has its rule past the part that we read', `${'# note\n'.repeat(80_000)}${CLOSED}`],
  ])('allows everything if it %s', async (_name, route) => {
    expect((await robotsOf(route)).allowed('/a')).toEqual(['/a']);
  });

  it('is followed where it moved, but not to a private host', async () => {
    expect((await robotsOf(redirect('/rules'), { '/rules': CLOSED })).allowed('/a')).toEqual([]);
    const other = await serve({ '/': CLOSED });
    expect((await robotsOf(redirect(other.url))).allowed('/a')).toEqual(['/a']);
    expect(other.log).toEqual([]);
  });

  it.each([503, 429])('stops the crawl if it answers %i', async (status) => {
    await expect(robotsOf({ status, headers: { 'retry-after': '3600' } })).rejects.toMatchObject({
      code: 'site',
      message: expect.stringContaining(`robots.txt answered HTTP ${status}`),
    });
  });

  it('stops the crawl if the site cannot be reached', async () => {
    const site = await serve();
    await site.close();
    await expect(loadRobots(connect(site).client, site.url)).rejects.toThrow(/refused.*Check that the site is up/);
  });
});

it.each([
  [['NOINDEX'], true, false],
  [['none'], true, true],
  [['noindex nofollow'], true, true],
  [['otherbot: noindex, nofollow'], false, false],
  [['otherbot: noindex', 'nofollow'], false, true],
  [['otherbot: nofollow, FreshCorpus: noindex'], true, false],
  [['unavailable_after: Friday, 25 Jun 2100 15:00:00 GMT, noindex'], true, false],
  [['max-image-preview: none, nofollow'], false, true],
  [['freshcorpus: max-image-preview: none'], false, false],
])('reads the directives %j', (values, noindex, nofollow) => {
  expect(robotsDirectives(values)).toEqual({ noindex, nofollow });
});
