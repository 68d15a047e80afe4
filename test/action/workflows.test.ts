import { execFile, spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parse, stringify } from 'yaml';
import { HOUR, MINUTE } from '../../src/base/time.ts';
import { parseConfig } from '../../src/config/parse.ts';
import { cronFor, WORKFLOW_FILE, workflowFor } from '../../src/setup/workflow.ts';
import { checkout, dispatch, runAction } from '../support/action.ts';
import { type GitHubStandIn, startGitHub } from '../support/github.ts';
import { describeWith } from '../support/needs.ts';
import { article, CLEAN_ENV, guides, Project, scenario, scratch, testSite, weaviateStore } from '../support/project.ts';
import { sharedWeaviate } from '../support/weaviate.ts';

const MATRIX = readFileSync(new URL('../../examples/workflows/matrix.yml', import.meta.url), 'utf8');
const isInstalled = (tool: string) =>
  spawnSync(tool, ['--version'], { env: { ...CLEAN_ENV, ...QUIET_ACT } }).status === 0;
const QUIET_ACT = { ACT_DISABLE_VERSION_CHECK: '1' };

test('the schedule is never slower than asked, but for the five minutes that GitHub allows, and avoids the full hour', () => {
  const crons = [MINUTE, 25 * MINUTE, HOUR, 5 * HOUR, 12 * HOUR, 84 * HOUR].map(cronFor);
  expect(crons).toEqual([
    '2-59/5 * * * *',
    '2-59/20 * * * *',
    '17 * * * *',
    '17 */4 * * *',
    '17 */12 * * *',
    '17 5 * * *',
  ]);
});

describeWith(isInstalled('actionlint'), 'actionlint on PATH')('actionlint', () => {
  test('passes the workflows that init writes, and the matrix recipe', async () => {
    const project = Project.create();
    await project.run('init', 'https://example.com/docs/', '--weaviate', 'https://weaviate.example');
    const others = [
      'sources: {a: {url: "https://a.example/", max_age: 10m}}',
      'sources: {a: {url: "https://a.example/", headers: {Cookie: "${SITE_COOKIE}"}}}\nbranch: "1.10"',
    ].map((config) => workflowFor(parseConfig(config, {}), 'main', './.github/actions/freshcorpus'));
    for (const [index, text] of [...others, MATRIX].entries()) project.write(`.github/workflows/${index}.yml`, text);
    const { status, stdout, stderr } = spawnSync('actionlint', ['-verbose'], { cwd: project.root, encoding: 'utf8' });
    expect([status, stdout]).toEqual([0, '']);
    expect(stderr).toContain('0 errors in 4 files');
  });
});

/** Runs the repository's workflow in a fresh checkout. In place of actions/checkout, act copies that. */
async function act(github: GitHubStandIn, event: string, payload = {}): Promise<void> {
  const home = scratch();
  writeFileSync(join(home, 'event.json'), JSON.stringify(payload));
  const { GITHUB_TOKEN, ...variables } = github.env;
  const args = [
    ...[event, '--eventpath', join(home, 'event.json'), '--platform', 'ubuntu-latest=-self-hosted'],
    ...['--no-cache-server', '--action-offline-mode', '--container-daemon-socket', '-'],
    ...['--secret', `GITHUB_TOKEN=${GITHUB_TOKEN}`, '--secret', 'OPENAI_API_KEY=sk-stand-in'],
    ...Object.entries(variables).flatMap(([name, value]) => ['--env', `${name}=${value}`]),
  ];
  const env = { ...CLEAN_ENV, ...QUIET_ACT, HOME: home, XDG_CACHE_HOME: home, XDG_CONFIG_HOME: home };
  const cwd = checkout(github.remote, { sparse: true }).root;
  await new Promise((resolve, reject) =>
    execFile('act', args, { cwd, env }, (error, stdout) => (error ? reject(`${error}\n${stdout}`) : resolve(stdout))),
  );
}

/** What `init` writes, pointed at this test's collection and the stand-in for OpenAI, and pushed. */
async function initialised(flags: string[], adjust = (_config: { sources: object }, _project: Project) => {}) {
  const { site, config: standIns } = await scenario(guides('alpha', 'beta'));
  const [project, store] = [Project.create(), weaviateStore()];
  await project.run('init', site.url, '--weaviate', store.url, ...flags);
  const config = { ...parse(project.read('freshcorpus.yml')), store, embedding: standIns.embedding };
  config.embedding.model = 'text-embedding-3-small';
  adjust(config, project);
  project.write('freshcorpus.yml', stringify(config));
  project.git('add', '.');
  project.git('commit', '--message', 'Set up');
  return { site, project, github: await startGitHub(project.addRemote()) };
}

describeWith(isInstalled('act') && sharedWeaviate(), 'act on PATH, and Weaviate')('under act', () => {
  test('schedule, pull request, squash merge, index', { timeout: 300_000 }, async () => {
    const { project, github } = await initialised(['--review']);
    await act(github, 'schedule');
    expect(github.pull.title).toContain('3 pages added');
    expect(await project.found('alpha plan costs').catch(() => '')).toBe('');
    github.merge('squash');
    await act(github, 'push', { ref: 'refs/heads/main' });
    expect(await project.found('alpha plan costs')).toContain('$19');
  });

  test('a matrix leaves one job nothing to do, and a dispatch makes a change searchable', {
    timeout: 300_000,
  }, async () => {
    const shop = await testSite(guides('basic'));
    let single = '';
    const { site, project, github } = await initialised([], (config, { root }) => {
      config.sources = { docs: Object.values(config.sources)[0], pricing: { url: shop.url } };
      single = readFileSync(join(root, WORKFLOW_FILE), 'utf8');
      writeFileSync(join(root, WORKFLOW_FILE), MATRIX);
    });
    project.commit({ 'corpus/notes/hours.md': '# Hours\n\nThe desk opens at nine.' });
    project.git('push');
    await act(github, 'schedule');
    const { code, outputs, report } = await runAction(github, { inputs: { full: true } });
    expect([code, outputs.changed]).toEqual([0, 'false']);
    expect(report.sources.map(({ index }) => index.method)).toEqual(['current', 'current', 'current']);

    project.git('pull');
    project.commit({ [WORKFLOW_FILE]: single });
    project.git('push');
    site.pages['/alpha'] = article('alpha', '$24');
    await act(github, 'repository_dispatch', dispatch('content_changed', { url: `${site.url}/alpha` }).payload);
    expect(await project.found('alpha plan costs')).toContain('$24');
  });
});
