import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { article, guides, linksTo, Project, scenario, testSite } from '../support/project.ts';
import { html, type Route } from '../support/site.ts';

const KEYWORDS = { embedding: { provider: 'none' } };
const redirect = (location: string, status = 301) => ({ status, headers: { location } });
const sitemap = (...urls: string[]) => `<urlset>${urls.map((url) => `<url><loc>${url}</loc></url>`).join('')}</urlset>`;
const typed = (type: string, body: string | Uint8Array) => ({ headers: { 'content-type': type }, body });

async function crawled(pages: Record<string, Route>, settings = {}) {
  const setup = await scenario(pages, { ...KEYWORDS, ...settings });
  return { ...setup, report: await setup.project.refresh() };
}

describe('finding pages', () => {
  test('resolves links as a browser would, and keeps to the scope', async () => {
    const { project, site } = await crawled(
      {
        '/docs': redirect('/docs/v2/'),
        '/docs/v2/': html(
          'Home',
          `<p>Start here.</p>${linksTo('guide/', 'index.html', '/blog', 'old', 'private/a', 'logo.png')}`,
        ),
        '/docs/v2/guide/': html('Guide', linksTo('deep')).replace('<head>', '<head><base href="/docs/base/">'),
        '/docs/base/deep': article('deep'),
        '/docs/v2/old': redirect('/blog'),
        '/blog': article('blog'),
      },
      { start: '/docs', source: { exclude: ['/docs/v2/private/**'] } },
    );
    expect(project.files()).toEqual(['docs/docs/base/deep.md', 'docs/docs/v2/guide/index.md', 'docs/docs/v2/index.md']);
    expect(site.log.filter(({ path }) => /blog|private|png/.test(path))).toEqual([]);
    expect((await project.refresh()).changed).toBe(false);
  });

  test('follows a forwarding stub without storing it, and finds a folder that only answers as index.html', async () => {
    const { project } = await crawled({
      '/': '<meta http-equiv="refresh" content="0; url=/en/"><p>Redirecting…</p>',
      '/en/index.html': article('harbor'),
    });
    expect(project.files()).toEqual(['docs/en/index.md']);
  });

  test('keeps one of the addresses of a page, but every page that names the same canonical', async () => {
    const canonical = (topic: string) => article(topic).replace('<head>', '<head><link rel="canonical" href="/">');
    const { project } = await crawled({
      '/': html('Home', linksTo('/a?ref=nav', '/a/', '/a', '/b', '/a.md', '/b?page=2')),
      ...Object.fromEntries(['/a?ref=nav', '/a/', '/a'].map((path) => [path, canonical('harbor')])),
      '/a.md': typed('text/markdown', '# The harbor guide\n\nThe same, as Markdown.'),
      '/b': canonical('ferry'),
      '/b?page=2': canonical('beacon'),
    });
    expect(project.files()).toEqual([
      'docs/a.md',
      expect.stringMatching(/^docs\/b-page-2~/),
      'docs/b.md',
      'docs/index.md',
    ]);
    expect((await project.refresh('--full')).changed).toBe(false);
  });

  test('reads sitemaps, llms.txt and feeds, and removes nothing for a part that is unreadable', async () => {
    const { project, site } = await scenario(guides(), KEYWORDS);
    const at = (path: string) => site.url + path;
    Object.assign(site.pages, guides('harbor', 'ferry', 'beacon'), {
      '/': html('Home', '<p>No links here.</p>').replace(
        '<head>',
        '<head><link rel="alternate" type="application/atom+xml" href="/feed">',
      ),
      '/robots.txt': typed('text/plain', `User-agent: other\nDisallow: /\n\nSitemap: ${at('/maps.xml')}`),
      '/maps.xml': typed(
        'application/xml',
        `<sitemapindex><sitemap><loc>${at('/part.xml.gz')}</loc></sitemap></sitemapindex>`,
      ),
      '/part.xml.gz': typed('application/gzip', gzipSync(sitemap(at('/harbor')))),
      '/llms.txt': typed('text/plain', '# Guides\n\n## Docs\n\n- [Ferry](/ferry)'),
      '/feed': typed('application/atom+xml', `<feed><entry><link href="${at('/beacon')}"/></entry></feed>`),
    });
    await project.refresh();
    expect(project.files()).toHaveLength(4);

    site.pages['/part.xml.gz'] = { status: 403 };
    const { crawl, notices } = (await project.refresh('--full')).sources[0];
    expect(notices.join()).toContain('/part.xml.gz could not be read');
    expect(crawl).toMatchObject({ removed: [], unlinked: [at('/harbor')] });
  });

  test('lists dead links, logins and other types as skipped, and stays green', async () => {
    const { project, report } = await crawled({
      '/': html('Home', linksTo('/dead', '/account', '/data', '/secret/a', '/hub')),
      '/robots.txt': typed('text/plain', 'User-agent: *\nDisallow: /secret/'),
      '/account': { status: 401 },
      '/data': typed('application/octet-stream', 'x'),
      '/hub': { headers: { 'x-robots-tag': 'noindex' }, body: html('Hub', linksTo('/ferry')) },
      '/ferry': article('ferry'),
    });
    expect(project.files()).toEqual(['docs/ferry.md', 'docs/index.md']);
    expect(report.sources[0].crawl.skipped.map(({ reason }) => reason)).toEqual(
      ['404', '401', 'octet-stream', 'robots.txt', 'noindex'].map((word) => expect.stringContaining(word)),
    );
  });

  test('asks whether a hub that is not stored has changed, and follows its links when it has', async () => {
    const hub = (...paths: string[]) =>
      html('Hub', linksTo(...paths)).replace('<title>', '<meta name="robots" content="noindex"><title>');
    const { project, site } = await crawled({ ...guides('hub'), '/hub': hub('/ferry'), '/ferry': article('ferry') });
    const statusOfHub = async () => {
      site.log.length = 0;
      expect((await project.refresh()).sources[0].crawl.skipped).toMatchObject([
        { reason: expect.stringContaining('noindex') },
      ]);
      return site.log.find(({ path }) => path === '/hub')?.status;
    };
    expect([await statusOfHub(), await statusOfHub()]).toEqual([304, 304]);
    Object.assign(site.pages, { '/hub': hub('/ferry', '/tram'), '/tram': article('tram') });
    expect(await statusOfHub()).toBe(200);
    expect(project.files()).toEqual(['docs/ferry.md', 'docs/index.md', 'docs/tram.md']);
  });

  test('takes a page whose noindex header has gone, though its body is the same', async () => {
    const body = html('Hub', `<p>Where to go from here.</p>${linksTo('/')}`);
    const { project, site } = await crawled({
      ...guides('hub'),
      '/hub': { headers: { 'x-robots-tag': 'noindex' }, body },
    });
    site.pages['/hub'] = body;
    expect((await project.refresh()).sources[0].crawl.added).toMatchObject([{ path: 'corpus/docs/hub.md' }]);
  });

  test('gives the same files at any concurrency', async () => {
    const topics = Array.from({ length: 30 }, (_, index) => `topic${index}`);
    const slowly =
      (body: string, delay: number): Route =>
      (_, response) => {
        setTimeout(() => response.setHeader('content-type', 'text/html').end(body), delay);
      };
    const site = await testSite({
      '/': html('Home', linksTo(...topics.flatMap((topic) => [`/${topic}/`, `/${topic}`]))),
    });
    for (const [index, topic] of topics.entries()) {
      site.pages[`/${topic}`] = slowly(article(topic), (index * 7) % 20);
      site.pages[`/${topic}/`] = slowly(article(topic), (index * 11) % 20);
    }
    const [one, many] = await Promise.all(
      [1, 16].map(async (concurrency) => {
        const project = Project.create({ sources: { docs: { url: site.url, concurrency } } });
        await project.run('crawl');
        return project
          .files()
          .map((path) => [path, project.read(`corpus/${path}`).replace(/^content_changed_time.*/m, '')]);
      }),
    );
    expect(one).toHaveLength(31);
    expect(many).toEqual(one);
  });
});

describe('links without end', () => {
  const dynamic =
    (render: (url: URL) => string | undefined): Route =>
    (request, response) => {
      const body = render(new URL(request.url!, 'http://site.invalid'));
      response.writeHead(body ? 200 : 404, { 'content-type': 'text/html' }).end(body);
    };
  const month = (index: number) => new Date(Date.UTC(2027, index)).toISOString().slice(0, 7).replace('-', '/');
  const FACETS = ['red', 'blue', 'wool', 'silk', 'small', 'large', 'new', 'sale', 'men', 'women', 'kids', 'eco'];

  test.each([
    [
      '/e/',
      (url: URL) =>
        url.pathname.startsWith('/e/') ? html('Echo', `<p>Always this.</p>${linksTo('more/')}`) : undefined,
    ],
    [
      '/calendar/2027/01',
      ({ pathname }: URL) => {
        const [, year, number] = /^\/calendar\/(\d+)\/(\d+)$/.exec(pathname)?.map(Number) ?? [];
        const index = (year! - 2027) * 12 + number! - 1;
        return year
          ? html(
              `Events in ${month(index)}`,
              `<p>No events.</p>${linksTo(`/calendar/${month(index + 1)}`, `/calendar/${month(index - 1)}`)}`,
            )
          : undefined;
      },
    ],
    [
      '/shop?all',
      ({ pathname, search, searchParams }: URL) =>
        pathname === '/shop'
          ? html(
              'Shop',
              `<p>${search.length} scarves.</p>${linksTo(...FACETS.filter((facet) => !searchParams.has(facet)).map((facet) => `${search}&${facet}`))}`,
            )
          : undefined,
    ],
  ])('%s ends early, says so, and goes no further next time', async (entry, render) => {
    const { project, site } = await scenario({ '/': html('Home', linksTo(entry)) }, KEYWORDS);
    site.fallback = dynamic(render);
    expect((await project.refresh()).sources[0].notices.join()).toContain('Stopped following links');
    expect(site.log.length).toBeLessThan(400);
    expect((await project.refresh('--full')).changed).toBe(false);
  });

  test('a long listing is followed to its end', async () => {
    const { project, site } = await scenario({ '/': html('Home', linksTo('/list?page=1')) }, KEYWORDS);
    site.fallback = dynamic(({ pathname, searchParams }) => {
      const page = Number(searchParams.get('page'));
      if (pathname.startsWith('/post-')) return html('A post', `<p>This is ${pathname}.</p>`);
      return page && page <= 60 ? html('Posts', linksTo(`/post-${page}`, `/list?page=${page + 1}`)) : undefined;
    });
    await project.refresh();
    expect(project.files()).toHaveLength(121);
  });
});

describe('later crawls', () => {
  test('furniture causes no commit, and a new link in it is still followed', async () => {
    const { project, site } = await crawled(guides('harbor'));
    site.pages['/harbor'] = article('harbor')
      .replace('</nav>', '<a href="/ferry">New</a></nav>')
      .replace('Ltd.', 'Ltd. 2028');
    site.pages['/ferry'] = article('ferry');
    await project.refresh();
    expect(project.git('show', '--format=', '--name-status')).toBe('A\tcorpus/docs/ferry.md');
  });

  test('a single 404 removes nothing, and a removed page is picked up when it returns', async () => {
    const { project, site } = await crawled(guides('harbor', 'ferry'));
    site.pages['/ferry'] = (_, response) => {
      site.pages['/ferry'] = article('ferry');
      response.writeHead(404).end();
    };
    expect((await project.refresh()).changed).toBe(false);
    site.pages['/ferry'] = { status: 410 };
    await project.refresh();
    await project.refresh();
    expect(project.files()).not.toContain('docs/ferry.md');
    site.pages['/ferry'] = article('ferry');
    await project.refresh();
    expect(project.files()).toContain('docs/ferry.md');
  });

  test('a validator that lies is found out by a full pass, and never believed under a tight contract', async () => {
    const frozen = (topic: string, price: string) => ({ headers: { etag: '"same"' }, body: article(topic, price) });
    const pages = { ...guides('harbor', 'ferry'), '/harbor': frozen('harbor', '$1'), '/ferry': frozen('ferry', '$1') };
    const { project, site } = await crawled(pages, { source: { pages: { '/ferry': { max_age: '1h' } } } });
    Object.assign(site.pages, { '/harbor': frozen('harbor', '$2'), '/ferry': frozen('ferry', '$2') });
    expect((await project.refresh()).sources[0].crawl.changed).toMatchObject([{ path: 'corpus/docs/ferry.md' }]);
    expect((await project.refresh('--full')).sources[0].crawl.changed).toMatchObject([
      { path: 'corpus/docs/harbor.md' },
    ]);
  });

  test('a change that git no longer has is not hidden by a 304', async () => {
    const { project, site } = await crawled(guides('harbor'));
    site.pages['/harbor'] = article('harbor', '$91');
    await project.refresh();
    project.git('reset', '--hard', 'HEAD~');
    await project.refresh();
    expect(project.read('corpus/docs/harbor.md')).toContain('$91');
  });

  test('new rules are committed apart from what the site changed', async () => {
    const { project, site, config } = await crawled(guides('harbor', 'ferry'));
    config.sources.docs!.content = { ignore: ['Install the \\w+ client first\\.'] };
    project.configure(config);
    site.pages['/ferry'] = article('ferry', '$91');
    await project.refresh();
    expect(project.git('log', '-2', '--format=%s').split('\n')).toEqual([
      'Update docs: 1 page changed',
      'Re-extract docs under new rules: 1 page changed',
    ]);
  });

  test('--url fetches the named page and the new pages it links to, and refuses one outside every source', async () => {
    const { project, site } = await crawled(guides('harbor', 'ferry'));
    site.pages['/ferry'] = article('ferry').replace('</main>', `${linksTo('/harbor', '/beacon')}</main>`);
    site.pages['/beacon'] = article('beacon');
    site.log.length = 0;
    await project.refresh('--url', `${site.url}/ferry`);
    expect(site.log.map(({ path }) => path).filter((path) => path in site.pages)).toEqual(['/ferry', '/beacon']);
    expect(await project.json('refresh', '--url', 'https://elsewhere.invalid/')).toMatchObject({
      exit: 2,
      errors: [expect.stringContaining('outside every source')],
    });
  });

  test('a site that moves is reported with its new address, and following it embeds nothing', async () => {
    const { project, site, config, openai } = await scenario(guides('harbor', 'ferry'));
    await project.refresh();
    const moved = await testSite(site.pages);
    site.pages = {};
    site.fallback = (request, response) => response.writeHead(301, { location: moved.url + request.url }).end();
    const { code, stderr } = await project.run('refresh');
    expect([code, stderr]).toEqual([1, expect.stringContaining(`set sources.docs.url to ${moved.url}/`)]);
    expect(project.files()).toHaveLength(3);

    config.sources.docs!.url = moved.url;
    project.configure(config);
    openai.inputs.length = 0;
    await project.refresh();
    expect(project.read('corpus/docs/ferry.md')).toContain(`url: ${moved.url}/ferry`);
    expect(openai.inputs).toEqual([]);
  });

  test('each changed source gets one commit, and one that fails stops no other', async () => {
    const sites = await Promise.all([
      testSite(guides('harbor')),
      testSite(guides('ferry')),
      testSite({ '/robots.txt': { status: 503 } }),
    ]);
    const project = Project.create({
      ...KEYWORDS,
      sources: Object.fromEntries(sites.map(({ url }, index) => ['abc'[index], { url }])),
    });
    expect((await project.run('refresh')).code).toBe(1);
    const touched = ['HEAD', 'HEAD~'].map((commit) => project.git('show', '--format=', '--name-only', commit)).sort();
    expect(touched).toEqual(['corpus/a/harbor.md\ncorpus/a/index.md', 'corpus/b/ferry.md\ncorpus/b/index.md']);
  });
});

test('headers open a site, and their secrets reach no file, ref or output', async () => {
  const guarded: Route = ({ headers }, response) =>
    response
      .writeHead(headers.authorization ? 200 : 401, { 'content-type': 'text/html' })
      .end(
        html(
          'Members',
          `<p>You sent ${headers.authorization}.</p>${linksTo(`/out?key=${headers.authorization?.slice(7)}`)}`,
        ),
      );
  const { project } = await scenario(
    { '/': guarded },
    { ...KEYWORDS, source: { headers: { Authorization: 'Bearer ${DOCS_TOKEN}' } } },
  );
  expect(await project.json('refresh')).toMatchObject({
    exit: 2,
    errors: [expect.stringContaining('${DOCS_TOKEN}, which is not set')],
  });
  project.env.DOCS_TOKEN = 'very_secret_value';
  const report = await project.refresh();
  expect(project.read('corpus/docs/index.md')).toContain('You sent Bearer REDACTED');
  expect(JSON.stringify(report) + project.git('cat-file', '--batch-all-objects', '--batch')).not.toMatch(
    /secret.{0,2}value/,
  );
});
