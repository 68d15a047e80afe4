import { expect, test } from 'vitest';
import { hosted } from '../review/support.ts';
import { ACTION, checkout, dispatch } from '../support/action.ts';
import { article, linksTo } from '../support/project.ts';
import { html } from '../support/site.ts';

test('a dispatch fetches what it names and the new pages that links to, and the next schedule finds the rest', async () => {
  const { site, run, page, onRemote } = await hosted();
  const { outputs, summary } = await run();
  expect(Object.keys(outputs).sort()).toEqual(Object.keys(ACTION.outputs).sort());
  expect(outputs).toMatchObject({ changed: 'true', 'pages-added': '4', commit: onRemote('rev-parse', 'main') });
  expect(summary).toContain('docs');

  site.pages['/alpha'] = article('alpha', `$24 ${linksTo('/delta', '/beta')}`);
  site.pages['/delta'] = article('delta');
  site.pages['/beta'] = article('beta', '$31');
  site.log.length = 0;
  // The page has not gone, whatever the sender says.
  const hinted = await run(dispatch('page_removed', { url: `${site.url}/alpha` }));
  expect(hinted.outputs).toMatchObject({ 'pages-added': '1', 'pages-changed': '1', 'pages-removed': '0' });
  expect(site.log.filter(({ path }) => ['/', '/beta', '/gamma'].includes(path))).toEqual([]);

  delete site.pages['/gamma'];
  expect((await run(dispatch('page_removed', { urls: [`${site.url}/gamma`] }))).outputs['pages-removed']).toBe('1');
  await run();
  expect(page('beta')).toContain('$31');
});

test('when the branch moves between checkout and push, both commits land', async () => {
  const { site, github, run, page, onRemote, pushToMain } = await hosted({}, ['alpha']);
  const workspace = checkout(github.remote, { sparse: true });
  site.pages['/alpha'] = (_, response) => {
    pushToMain((clone) => clone.commit({ 'README.md': 'Meanwhile' }, 'Write a README'));
    response.setHeader('content-type', 'text/html').end(article('alpha'));
  };
  await run({ workspace });
  expect(onRemote('log', '--format=%s', 'main')).toMatch(/^Update docs.*\nWrite a README\nConfigure$/);
  expect(page('alpha')).toContain('$19');
});

test('on a protected branch the message names the ways out, and `branch` is one', async () => {
  const { github, config, project, attempt, run, page } = await hosted({}, ['alpha']);
  project.configure({ ...config, branch: 'corpus' });
  github.protect('main');
  const refused = await attempt();
  expect(refused.code).toBe(1);
  expect(refused.log).toMatch(/::error::.*main is protected.*branch: corpus.*review: true/);

  project.git('push', 'origin', 'main:setting');
  project.git('-C', github.remote, 'update-ref', 'refs/heads/main', 'refs/heads/setting');
  await run();
  expect(page('alpha', 'corpus')).toContain('$19');
  expect((await run()).outputs.changed).toBe('false');
});

test('neither a page nor a payload can give the runner a command, and keys appear only to be masked', async () => {
  const { site, github, attempt } = await hosted({}, ['alpha']);
  const commands = (log: string) => log.split(/[\r\n]/).filter((line) => /^\s*::(?!add-mask)|##\[/.test(line));
  const text = (price: string) => `<pre>::set-output name=a::${price}\n  ::stop-commands::x ##[error]${price}</pre>`;
  site.pages['/alpha'] = html('Alpha', `<h2>::warning::heading</h2>${text('1')}`);
  await attempt();
  site.pages['/alpha'] = html('Alpha', `<h2>::warning::heading</h2>${text('2')}`);
  const { log, summary, report } = await attempt({
    inputs: { 'dry-run': true, 'openai-api-key': 'sk-not-a-real-key' },
  });
  expect(log).toContain('stop-commands');
  expect(commands(log)).toEqual([]);
  for (const secret of [github.token, 'sk-not-a-real-key']) {
    expect(log).toContain(`::add-mask::${secret}`);
    expect(log.replace(/^::add-mask::.*/gm, '') + summary + JSON.stringify(report)).not.toContain(secret);
  }

  site.log.length = 0;
  const refused = await attempt(dispatch('content_changed', { url: 'x\r\n::warning::y ##[group]z' }));
  expect(commands(refused.log)).toEqual([expect.stringMatching(/^::error::x.*outside every source/)]);
  expect(commands(refused.log)[0]).not.toContain('##[');
  expect([refused.code, refused.outputs.changed, site.log]).toEqual([1, 'false', []]);
});
