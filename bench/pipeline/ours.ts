import { mkdirSync, mkdtempSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { stringify } from 'yaml';
import { parsePage } from '../../src/corpus/page.ts';
import { git, secondsOf, timed } from './process.ts';
import { CONCURRENCY, type Stage, type StoreStage } from './stage.ts';

export const instantModel = ({ embedder }: Stage) => ({ embedding: { provider: 'openai', base_url: embedder.url } });

export const weaviateStore = ({ collection: { url, grpcUrl, name } }: StoreStage) => ({
  store: { provider: 'weaviate', url, grpc_url: grpcUrl, collection: name },
});

/** Makes the stage's folder a corpus repository that tracks the stage's site, or changes its settings. */
export async function createRepository({ folder, site }: Stage, settings: object = {}) {
  const docs = { url: `${site.url}/`, include: ['/', '**/*.html'], concurrency: CONCURRENCY };
  writeFileSync(join(folder, 'freshcorpus.yml'), stringify({ sources: { docs }, ...settings }));
  await git(folder, 'init', '--initial-branch=main');
  await git(folder, 'add', 'freshcorpus.yml');
  await git(folder, 'commit', '--message', 'Configure');
}

export function cli({ dist, folder }: Pick<Stage, 'dist' | 'folder'>, ...args: string[]) {
  return timed(folder, [process.execPath, join(dist, 'cli.js'), ...args]);
}

/** The pages in the work tree. */
export function corpusPages({ folder }: Stage) {
  const files = readdirSync(join(folder, 'corpus'), { recursive: true, encoding: 'utf8' });
  return files
    .filter((file) => file.endsWith('.md'))
    .map((file) => parsePage(file, readFileSync(join(folder, 'corpus', file)))!);
}

export const remoteOf = ({ folder }: Stage) => join(folder, 'remote.git');

/** A bare remote that serves partial clones, as GitHub does. */
export async function createRemote(stage: Stage) {
  await git(stage.folder, 'clone', '--bare', '.', remoteOf(stage));
  for (const allow of ['allowFilter', 'allowAnySHA1InWant'])
    await git(remoteOf(stage), 'config', `uploadpack.${allow}`, 'true');
}

/** What actions/checkout does for the workflow that `init` writes: blobless, sparse, and one commit deep. */
async function checkOut(remote: string, workspace: string) {
  mkdirSync(workspace);
  await git(workspace, 'init');
  await git(workspace, 'remote', 'add', 'origin', `file://${remote}`);
  await git(workspace, 'fetch', '--no-tags', '--depth=1', '--filter=blob:none', 'origin', 'main');
  await git(workspace, 'sparse-checkout', 'set', '.github');
  await git(workspace, 'checkout', '--force', '-B', 'main', 'origin/main');
}

/** One job on a fresh runner: a dispatch if it names `urls`, else a scheduled run. The checkout is timed apart. */
export async function action(stage: Stage, { urls = [] as string[], command = 'refresh' } = {}) {
  const runner = mkdtempSync(join(stage.folder, 'runner-'));
  const workspace = join(runner, 'workspace');
  const checkoutSeconds = await secondsOf(() => checkOut(remoteOf(stage), workspace));
  const file = (name: string, content = '') => {
    writeFileSync(join(runner, name), content);
    return join(runner, name);
  };
  const event = urls.length ? { action: 'content_changed', client_payload: { urls } } : {};
  const [timing] = await timed(workspace, [process.execPath, join(stage.dist, 'action.js')], {
    GITHUB_ACTIONS: 'true',
    GITHUB_WORKSPACE: workspace,
    GITHUB_EVENT_NAME: urls.length ? 'repository_dispatch' : 'schedule',
    GITHUB_EVENT_PATH: file('event.json', JSON.stringify(event)),
    GITHUB_OUTPUT: file('output'),
    GITHUB_STEP_SUMMARY: file('summary'),
    RUNNER_TEMP: runner,
    INPUT_COMMAND: command,
  });
  return { ...timing, checkoutSeconds };
}
