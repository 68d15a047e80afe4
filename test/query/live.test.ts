import { describe, expect, it } from 'vitest';
import { search } from '../../src/index.ts';
import { findBrowser } from '../../src/web/render/chromium.ts';
import { describeWith } from '../support/needs.ts';
import { article, guides } from '../support/project.ts';
import { html } from '../support/site.ts';
import { footprint, indexed, lapsed, read, textOf } from './support.ts';

const QUERY = 'what the billing plan costs a month';
const LIVE = { live: true, within: 60 };
const pages = () => guides('billing', 'storage', 'queue');
const billing = <T extends { url: string }>(list: T[]) => list.find(({ url }) => url.endsWith('/billing'));

describe('search --live', () => {
  it('asks the site for nothing while the hits are within their contract', async () => {
    const { site, at } = await indexed(pages());
    site.log.length = 0;
    expect((await search(QUERY, { ...at, ...LIVE })).live!.checks).toEqual([]);
    expect(site.log).toEqual([]);
  });

  it('serves what stale pages say now, pays for the change alone, and writes nothing', async () => {
    const { project, site, openai, at } = await lapsed(pages());
    site.pages['/billing'] = article('billing', '$29');
    expect((await project.run('search', QUERY)).stdout).toContain('STALE: past its max_age');
    const untouched = footprint(project);
    openai.inputs.length = 0;

    const found = await project.json('search', QUERY, '--live', '--within', '60', '--limit', '20');
    expect(found.results[0]).toMatchObject({ text: expect.stringContaining('$29'), stale: false, live: 'changed' });
    expect(found.results[0].commit).toBeNull();
    expect(textOf(found)).not.toContain('billing plan costs $19');
    expect(found.results.find(({ url }) => url.endsWith('/queue'))).toMatchObject({ stale: false, live: 'unchanged' });
    expect(openai.inputs).toEqual([QUERY, expect.stringContaining('$29')]);
    expect(found.live.embedded.chunks).toBe(1);
    expect(footprint(project)).toEqual(untouched);
    expect(textOf(await search(QUERY, at))).not.toContain('$29');
  });

  it('serves the stored page, marked stale, where the gate, robots.txt or an outage stands in the way', async () => {
    const { site, at } = await lapsed(pages());
    const expectStored = async (outcome: string, reason: RegExp) => {
      const { results, live } = await search(QUERY, { ...at, ...LIVE });
      expect(results[0]).toMatchObject({ text: expect.stringContaining('plan costs $19'), stale: true, live: outcome });
      expect(billing(live!.checks)!.reason).toMatch(reason);
    };
    site.pages['/billing'] = html('The billing guide', '<p>Oops.</p>');
    await expectStored('held', /./);
    site.pages['/billing'] = { status: 500 };
    await expectStored('failed', /500/);
    site.pages = {};
    await expectStored('held', /404/);

    site.pages = { ...pages(), '/robots.txt': { body: 'User-agent: *\nDisallow: /billing' } };
    site.log.length = 0;
    await expectStored('failed', /robots/);
    expect(site.log.map(({ path }) => path)).not.toContain('/billing');
    await site.close();
    await expectStored('failed', /robots/);
  });

  it('leaves out a page that is gone, and follows one that has moved', async () => {
    const { site, at } = await lapsed(pages());
    delete site.pages['/billing'];
    const without = await search(QUERY, { ...at, ...LIVE });
    expect(billing(without.results)).toBeUndefined();
    expect(billing(without.live!.checks)!.outcome).toBe('gone');

    site.pages['/billing'] = { status: 301, headers: { location: '/plans' } };
    site.pages['/plans'] = article('billing', '$29');
    const { results } = await search(QUERY, { ...at, ...LIVE });
    expect(results[0]).toMatchObject({ url: `${site.url}/plans`, text: expect.stringContaining('$29'), stale: false });
    expect(billing(results)).toBeUndefined();
  });

  it("keeps a reviewed source's new text out of the results", async () => {
    const { site, at } = await lapsed(pages(), { review: true });
    site.pages['/billing'] = article('billing', '$29');
    const found = await search(QUERY, { ...at, ...LIVE });
    expect(found.results[0]).toMatchObject({ text: expect.stringContaining('$19'), stale: true, live: 'unreviewed' });
    expect(JSON.stringify(found)).not.toContain('$29');
    const page = await read(`${site.url}/billing`, { ...at, ...LIVE });
    expect(page).toMatchObject({ text: expect.stringContaining('$29'), live: { outcome: 'unreviewed' } });
  });

  it('serves new text without embedding it when the token budget is spent', async () => {
    const { project, config, site, openai, at } = await lapsed(pages());
    project.configure({ ...config, embedding: { ...config.embedding, max_tokens_per_run: 5 } });
    site.pages['/billing'] = article('billing', '$29');
    openai.inputs.length = 0;
    expect((await search(QUERY, { ...at, ...LIVE })).results[0]!.text).toContain('$29');
    expect(openai.inputs).toEqual([QUERY]);
  });

  it('ends without waiting for a host that hangs or asks for a pause', async () => {
    const { project, site } = await lapsed(pages(), { timeout: '10m' });
    site.pages['/billing'] = () => {};
    site.pages['/storage'] = { status: 429, headers: { 'retry-after': '60' } };
    const { code, stdout } = await project.run('search', QUERY, '--live', '--within', '1.5');
    expect(code).toBe(0);
    expect(stdout).toContain('/billing is shown as stored: it was not checked within 1.5s.');
    expect(stdout).toContain('STALE');
  }, 45_000);
});

describeWith(findBrowser(process.env), 'Chrome or Chromium')('search --live, in a browser', () => {
  it('ends without waiting for a page that never finishes', async () => {
    const { project, site } = await lapsed(pages(), { render: 'always', timeout: '10m' });
    site.pages['/billing'] = html('The billing guide', '<script>for (;;);</script>');
    const { results, exit } = await project.json('search', QUERY, '--live', '--within', '3', '--limit', '1');
    expect(exit).toBe(0);
    expect(results[0]).toMatchObject({ text: expect.stringContaining('$19'), stale: true, live: 'failed' });
  }, 45_000);
});

describe('reading a page live', () => {
  it('takes a page that is not stored yet, hides secrets, and goes nowhere outside the scope', async () => {
    const { project, config, site, at } = await indexed(pages(), { source: { exclude: ['/private'] } });
    config.sources.docs!.headers = { 'X-Token': '${TOKEN}' };
    project.configure(config);
    const options = { ...at, ...LIVE, env: { ...at.env, TOKEN: 'open-sesame-123' } };
    site.pages['/new'] = article('new', 'open-sesame-123');
    site.pages['/away'] = { status: 302, headers: { location: '/private' } };
    expect((await read(`${site.url}/new`, options)).text).toContain('costs REDACTED');
    await expect(read(`${site.url}/private`, options)).rejects.toThrow('outside every source');
    await expect(read(`${site.url}/away`, options)).rejects.toThrow('redirects');
    expect(site.log.map(({ path }) => path)).not.toContain('/private');
  });
});
