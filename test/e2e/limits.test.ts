import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { article, guides, linksTo, scenario } from '../support/project.ts';
import { html, type Route } from '../support/site.ts';

const KEYWORDS = { embedding: { provider: 'none' } };
const HTML = { 'content-type': 'text/html' };

const UNRULY: Record<string, [Route, RegExp]> = {
  '/oversized': [{ body: Buffer.alloc(30e6, 'a') }, /limit/],
  '/bomb': [
    { headers: { 'content-encoding': 'gzip' }, body: Buffer.concat(Array(200).fill(gzipSync(Buffer.alloc(1e7, 'a')))) },
    /limit/,
  ],
  '/endless': [
    (_, response) => {
      const pour = () => response.write(Buffer.alloc(1e6, 'a'));
      response.writeHead(200, HTML).on('drain', pour);
      pour();
    },
    /limit|time/,
  ],
  '/slow': [
    (_, response) => {
      const drip = setInterval(() => response.write('a'), 200);
      response.writeHead(200, HTML).on('close', () => clearInterval(drip));
    },
    /time/,
  ],
  '/nested': [html('Deep', `${'<div>'.repeat(200_000)}Bottom${'</div>'.repeat(200_000)}`), /nest/],
  '/dense': [html('Dense', '<i>a</i>'.repeat(2_400_000)), /memory|time|limit/],
  '/loop': [{ status: 302, headers: { location: '/loop' } }, /redirect/],
};

test('a response past a limit fails by name, within 1 GB, and costs no page', async () => {
  const paths = Object.keys(UNRULY);
  const { project, site } = await scenario(guides('ferry', ...paths.map((path) => path.slice(1))), {
    ...KEYWORDS,
    source: { timeout: '8s' },
  });
  await project.refresh();
  for (const [path, [route]] of Object.entries(UNRULY)) site.pages[path] = route;
  site.pages['/ferry'] = article('ferry', '$91');

  project.write(
    'peak.cjs',
    "process.on('exit', () => require('fs').writeFileSync('peak', String(process.resourceUsage().maxRSS)))",
  );
  project.env.NODE_OPTIONS = '--require=./peak.cjs';
  const { exit, sources } = await project.json('refresh');
  const { failed, changed, removed } = sources[0].crawl;
  expect([exit, changed.length, removed]).toEqual([1, 1, []]);
  expect(Object.fromEntries(failed.map(({ url, reason }) => [new URL(url).pathname, reason]))).toEqual(
    Object.fromEntries(Object.entries(UNRULY).map(([path, [, reason]]) => [path, expect.stringMatching(reason)])),
  );
  expect(Number(readFileSync(`${project.root}/peak`, 'utf8')) * 1024).toBeLessThan(1e9);
});

test('a site past max_pages stops there, stays red, and goes on once the limit is raised', async () => {
  const { project, site, config } = await scenario(guides(...'abcdefghij'), { ...KEYWORDS, source: { max_pages: 4 } });
  site.pages['/j'] = html('Last', `<p>One more.</p>${linksTo('/k')}`);
  site.pages['/k'] = article('k');
  for (const _ of [1, 2])
    expect(await project.run('refresh')).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('limit of 4 pages'),
    });
  expect(project.files()).toHaveLength(4);
  config.sources.docs!.max_pages = 100;
  project.configure(config);
  await project.refresh();
  expect(project.files()).toHaveLength(12);
});

test('page text cannot drive a terminal or a runner', async () => {
  const sly = 'Plain \u001b[2J\u001b]0;owned\u0007 ##[error]x';
  const { project } = await scenario(
    { '/': html(sly, `<p>${sly}</p><pre>\n::add-mask::plain\n${sly}</pre>`) },
    KEYWORDS,
  );
  const runs = [
    await project.run('refresh', '--dry-run'),
    await project.run('refresh'),
    await project.run('search', 'plain'),
    await project.run('search', 'plain', '--json'),
  ];
  expect(runs[2]!.stdout).toContain('Plain');
  for (const { stdout, stderr } of runs) expect(stdout + stderr).not.toMatch(/(?![\n\t])\p{Cc}|##\[|^\s*::/mu);
});
