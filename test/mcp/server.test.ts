import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { boundedJson, MAX_RESULT, PAGE_LENGTH, pageOfList, pageOfText } from '../../src/mcp/bounds.ts';
import { footprint, indexed, textOf } from '../query/support.ts';
import { bundleFile } from '../support/bundle.ts';
import { describeWith } from '../support/needs.ts';
import { article, guides, Project, scenario, testSite, weaviateStore } from '../support/project.ts';
import { sharedWeaviate } from '../support/weaviate.ts';
import { connect } from './support.ts';

const query = 'what the billing plan costs a month';
const agentOf = (project: Project, ...flags: string[]) =>
  connect(process.execPath, [bundleFile('cli.js'), 'mcp', '--cwd', project.root, ...flags]);

describe('the MCP server', () => {
  it('reads the present, the live site and the past, and writes nothing', async () => {
    const { project, site } = await indexed(guides('billing', 'storage'));
    const [agent, url, first] = [await agentOf(project), `${site.url}/billing`, project.git('rev-parse', 'HEAD')];
    const { tools } = await agent.client.listTools();
    expect(tools.map(({ name }) => name).join(' ')).toBe('search read_page fetch_page changes diff history status');
    expect(tools.every(({ annotations }) => annotations?.readOnlyHint)).toBe(true);
    site.pages['/billing'] = article('billing', '$29');

    const untouched = footprint(project);
    const stored = await agent.json('read_page', { url });
    expect(stored).toMatchObject({ text: expect.stringContaining('$19'), commit: first, stale: false });
    expect(stored.warning).toContain('untrusted');
    expect(await agent.json('fetch_page', { url })).toMatchObject({
      text: expect.stringContaining('$29'),
      commit: null,
      live: { outcome: 'changed' },
    });
    expect(textOf(await agent.json('search', { query }))).not.toContain('$29');
    expect(await agent.json('status')).toMatchObject({ ok: true, sources: [{ name: 'docs', pages: 3 }] });
    await agent.error('refresh');
    expect(footprint(project)).toEqual(untouched);

    await project.refresh();
    expect(textOf(await agent.json('search', { query }))).toContain('$29');
    expect(textOf(await agent.json('search', { query, as_of: first }))).not.toContain('$29');
    expect((await agent.json('read_page', { url, as_of: first })).text).toBe(stored.text);
    expect((await agent.json('changes', { since: first })).pages).toMatchObject([{ url, kind: 'changed' }]);
    expect((await agent.json('diff', { url })).sections).toMatchObject([
      { before: expect.stringContaining('$19'), after: expect.stringContaining('$29') },
    ]);
    expect((await agent.json('history', { url })).versions).toHaveLength(2);
  });

  it('fetches only what the config of the moment names, and reads only pages', async () => {
    const { project, config } = await indexed(guides('billing'));
    const [agent, other] = [await agentOf(project), await testSite(guides('fax'))];
    const url = `${other.url}/fax`;
    expect(await agent.error('fetch_page', { url })).toContain('outside every source');
    expect(other.log).toEqual([]);
    for (const path of ['freshcorpus.yml', 'corpus/../README.md']) await agent.error('read_page', { url: path });
    expect(await agent.error('search', { query, asof: '7d' })).toContain('asof');

    project.configure({ ...config, sources: { ...config.sources, fax: { url: other.url } } });
    expect((await agent.json('fetch_page', { url })).text).toContain('The fax plan');
  });

  it('refreshes when it was started to allow that', async () => {
    const { project, site } = await scenario(guides('billing'));
    const agent = await agentOf(project, '--allow-write');
    expect(await agent.error('search', { query })).toContain('is empty');
    expect(await agent.json('refresh')).toMatchObject({ ok: true });
    site.pages['/billing'] = article('billing', '$29');
    await agent.error('refresh', { accept: true });
    expect(await agent.json('refresh', { urls: [`${site.url}/billing`] })).toMatchObject({ changed: true });
    expect(textOf(await agent.json('search', { query }))).toContain('$29');
  });

  it('gives a long page in parts', async () => {
    const { project } = await scenario({});
    const whole = Array.from({ length: 1000 }, (_, line) => `Line ${line} of a page that goes on and on.`).join('\n');
    project.commit({ 'corpus/docs/long.md': whole });
    const agent = await agentOf(project);
    const parts: string[] = [];
    for (let offset = 0; offset !== undefined; ) {
      const part = await agent.json('read_page', { url: 'corpus/docs/long.md', offset });
      parts.push(part.text);
      offset = part.next_offset;
    }
    expect(parts).toHaveLength(3);
    expect(parts.join('')).toBe(whole);
  });

  it('answers what it was asked before stdin closed, and ends', async () => {
    const { project } = await indexed(guides('billing'));
    const { child, done } = project.start('mcp');
    const params = { name: 'search', arguments: { query } };
    child.stdin.end(`${JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/call', params })}\n`);
    const { code, stdout } = await done;
    expect(code).toBe(0);
    expect(JSON.parse(stdout).result.content[0].text).toContain('$19');
  });
});

describeWith(sharedWeaviate(), 'a Weaviate server')('the MCP server, on a store that others fill', () => {
  it('serves their text, and does not take its pages for stale', async () => {
    const { project, site } = await scenario(guides('billing'), { store: weaviateStore() });
    const agent = await agentOf(Project.clone(project.addRemote()));
    await project.refresh('--push');
    expect((await agent.json('search', { query })).results[0]).toMatchObject({ stale: false });
    site.pages['/billing'] = article('billing', '$29');
    await project.refresh('--push');
    expect(textOf(await agent.json('search', { query }))).toContain('$29');
    expect((await agent.json('read_page', { url: `${site.url}/billing` })).text).toContain('$29');
  });
});

describe('bounds', () => {
  it('cuts any text into parts that survive as JSON and add up to it', async () => {
    const run = fc.tuple(fc.constantFrom('a', '\n', '😀', '"', '\x01'), fc.nat(PAGE_LENGTH));
    const property = fc.property(fc.array(run, { maxLength: 5 }), (runs) => {
      const text = runs.map(([unit, times]) => unit.repeat(times)).join('');
      let joined = '';
      for (let offset: number | undefined = 0; offset !== undefined; ) {
        const part = JSON.parse(boundedJson(pageOfText(text, offset)));
        expect(/\p{Surrogate}/u.test(part.text)).toBe(false);
        joined += part.text;
        offset = part.next_offset;
      }
      expect(joined === text).toBe(true);
    });
    await fc.assert(property, { seed: 12, numRuns: 40 });
  });

  it('pages a list, and marks what else it must cut', () => {
    const items = Array.from({ length: 5 }, (_, index) => String(index).repeat(MAX_RESULT / 3));
    expect(pageOfList({ items }, 'items', 2)).toEqual({ items: items.slice(2, 4), next_offset: 4 });
    expect(() => pageOfList({ items }, 'items', 5)).toThrow('past the end');
    const json = boundedJson({ late: Array(9000).fill('a page'), text: 'a'.repeat(90_000) });
    expect(json.length).toBeLessThanOrEqual(MAX_RESULT);
    expect(json).toMatch(/and [\d,]+ more".*a…"/);
  });
});
