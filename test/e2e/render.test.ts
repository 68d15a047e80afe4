import { expect, test } from 'vitest';
import { findBrowser } from '../../src/web/render/chromium.ts';
import { describeWith } from '../support/needs.ts';
import { article, scenario } from '../support/project.ts';

const KEYWORDS = { embedding: { provider: 'none' } };

const SHELL = `<!doctype html><title>Tides</title><div id="root"></div><script>
async function show() {
  const route = location.hash.slice(1) || '/';
  const pages = await (await fetch('/pages.json')).json();
  document.getElementById('root').innerHTML =
    '<nav><a href="#/">Home</a> <a href="#/plans">Plans</a> <a href="#!/faq">Questions</a> <a href="/ferry">Ferry</a></nav>' +
    '<main>' + pages[route.replace('!', '')] + '</main>';
}
addEventListener('hashchange', show);
show();
</script>`;

const data = (price: string) => ({
  headers: { 'content-type': 'application/json' },
  body: JSON.stringify({
    '/': '<h1>Tides</h1><p>High and low water for every harbour on the coast, a year ahead.</p>',
    '/plans': `<h1>Plans</h1><p>The cutter plan costs ${price} a month, and covers every harbour.</p>`,
    '/faq': '<h1>Questions</h1><p>Predictions leave out the weather, so do not steer by them alone.</p>',
  }),
});

const app = () => ({ '/': SHELL, '/pages.json': data('$19'), '/ferry': article('ferry') });

describeWith(findBrowser(process.env), 'Chrome or Chromium')('a client-rendered site', () => {
  test('is crawled by its routes, and a change in its JSON alone is a change', async () => {
    const { project, site } = await scenario(app(), KEYWORDS);
    await project.refresh();
    expect(project.files()).toHaveLength(4);
    expect(await project.refresh()).toMatchObject({ changed: false, sources: [{ crawl: { not_modified: 1 } }] });

    site.pages['/pages.json'] = data('$91');
    expect((await project.refresh()).sources[0].crawl.changed).toMatchObject([{ url: `${site.url}/#/plans` }]);
    site.pages['/pages.json'] = { status: 500 };
    expect(await project.json('refresh')).toMatchObject({ exit: 1, changed: false });
    expect(await project.found('cutter plan')).toContain('costs $91');
  });

  test('keeps a page that shrinks when a request newly fails, but not if that request always failed', async () => {
    const intro = 'High and low water for every harbour on the coast, a year ahead, on paper or on any screen you own.';
    const scripts = '<script src="/visitors.js"></script><script src="/prices.js"></script>';
    const page = (extra: string) => `<title>Plans</title><main><h1>Plans</h1><p>${intro}</p>${extra}</main>${scripts}`;
    const prices = {
      headers: { 'content-type': 'text/javascript' },
      body: "document.querySelector('main').append('The cutter plan costs $19.')",
    };
    const { project, site } = await scenario(
      { '/': page('<p>Sale ends soon.</p>'), '/prices.js': prices },
      { ...KEYWORDS, source: { render: 'always' } },
    );
    await project.refresh();

    site.pages['/'] = page('');
    expect(await project.refresh()).toMatchObject({ changed: true });

    // The script is not found, or its data never comes.
    for (const outage of [{ status: 404 }, { ...prices, body: "fetch('/prices.json')" }]) {
      Object.assign(site.pages, { '/prices.js': outage, '/prices.json': () => {} });
      expect(await project.run('refresh')).toMatchObject({
        code: 1,
        stdout: expect.stringContaining(`it lost text, and did not get ${site.url}/prices.js`),
      });
      expect(await project.found('cutter plan')).toContain('costs $19');
    }

    site.pages['/prices.js'] = { status: 404 };
    expect(await project.json('refresh', '--accept')).toMatchObject({ exit: 0, changed: true });
    expect(await project.refresh()).toMatchObject({ changed: false });
  });
});

test('with no browser a shell is held, and the message says what to install', async () => {
  const { project } = await scenario(app(), KEYWORDS);
  project.env.FRESHCORPUS_BROWSER = '/no/such/browser';
  expect(await project.run('refresh')).toMatchObject({ code: 1, stdout: expect.stringMatching(/1 held[\s\S]*Chrom/) });
  expect(project.files()).toEqual([]);
});
