import { execFileSync, spawn } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';
import { stringify } from 'yaml';
import { bundleFile } from './bundle.ts';
import { startOpenAI } from './openai.ts';
import { html, type Route, startSite } from './site.ts';
import { freshCollection, sharedWeaviate } from './weaviate.ts';

/** No git settings, identity, keys or workflow variables of the machine reach a test. */
export const CLEAN_ENV = {
  ...Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !/^(GIT|GH_|INPUT_|RUNNER_)|_API_KEY$/.test(name)),
  ),
  GIT_CONFIG_GLOBAL: '/dev/null',
  GIT_CONFIG_NOSYSTEM: '1',
};

export function scratch(): string {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'freshcorpus-test-')));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true, maxRetries: 3 }));
  return folder;
}

/** Runs git as a person would, with an identity that freshcorpus itself does not get. */
export function git(cwd: string, ...args: string[]): string {
  const identity = ['-c', 'user.name=Test', '-c', 'user.email=test@example.com', '-c', 'core.quotePath=false'];
  return execFileSync('git', [...identity, ...args], {
    cwd,
    env: CLEAN_ENV,
    encoding: 'utf8',
    stdio: 'pipe',
    maxBuffer: 2 ** 28,
  }).trim();
}

export function startNode(script: string, args: string[], cwd: string, env: Record<string, string | undefined> = {}) {
  const child = spawn(process.execPath, [script, ...args], { cwd, env: { ...CLEAN_ENV, ...env }, detached: true });
  const output = { stdout: '', stderr: '' };
  for (const stream of ['stdout', 'stderr'] as const) {
    child[stream].setEncoding('utf8').on('data', (data) => {
      output[stream] += data;
    });
  }
  const done = new Promise<{ code: number | null; stdout: string; stderr: string }>((resolve) =>
    child.on('close', (code) => resolve({ code, ...output })),
  );
  return { child, output, done };
}

/** A corpus repository, driven through the bundled CLI. */
export class Project {
  env: Record<string, string | undefined> = {};
  readonly root: string;

  constructor(root: string) {
    this.root = root;
  }

  /** A new repository on `main`, with this config committed. */
  static create(config?: object): Project {
    const project = new Project(scratch());
    project.git('init', '--initial-branch=main');
    if (config) project.configure(config);
    return project;
  }

  static clone(remote: string, ...options: string[]): Project {
    const project = new Project(scratch());
    project.git('clone', ...options, `file://${remote}`, '.');
    return project;
  }

  /** Gives the repository a bare remote, pushes to it, and gives its path. */
  addRemote(): string {
    const remote = join(scratch(), 'remote.git');
    this.git('init', '--bare', '--initial-branch=main', remote);
    // As GitHub does.
    for (const allow of ['allowFilter', 'allowAnySHA1InWant']) git(remote, 'config', `uploadpack.${allow}`, 'true');
    this.git('remote', 'add', 'origin', `file://${remote}`);
    this.git('push', '--set-upstream', 'origin', 'main');
    return remote;
  }

  git(...args: string[]): string {
    return git(this.root, ...args);
  }

  read(path: string): string {
    return readFileSync(join(this.root, path), 'utf8');
  }

  write(path: string, content: string | Uint8Array): void {
    mkdirSync(dirname(join(this.root, path)), { recursive: true });
    writeFileSync(join(this.root, path), content);
  }

  commit(files: Record<string, string | Uint8Array>, message = 'Edit'): void {
    for (const [path, content] of Object.entries(files)) this.write(path, content);
    this.git('--literal-pathspecs', 'add', '--force', '--', ...Object.keys(files));
    this.git('commit', '--message', message);
  }

  configure(config: object): void {
    this.commit({ 'freshcorpus.yml': stringify(config) }, 'Configure');
  }

  /** The committed pages, less `corpus/`. */
  files(ref = 'HEAD'): string[] {
    const paths = this.git('ls-tree', '-r', '--name-only', ref, '--', 'corpus/').split('\n');
    return paths.filter(Boolean).map((path) => path.slice('corpus/'.length));
  }

  start(...args: string[]) {
    return startNode(bundleFile('cli.js'), args, this.root, this.env);
  }

  run(...args: string[]) {
    return this.start(...args).done;
  }

  /** The command's JSON, with its exit code as `exit`. */
  async json(...args: string[]) {
    const { code, stdout, stderr } = await this.run(...args, '--json');
    if (!stdout) throw new Error(`freshcorpus ${args.join(' ')} printed no JSON:\n${stderr}`);
    return { ...JSON.parse(stdout), exit: code };
  }

  /** A refresh that must succeed. */
  async refresh(...args: string[]) {
    const report = await this.json('refresh', ...args);
    if (report.exit !== 0) throw new Error(`refresh failed:\n${JSON.stringify(report, undefined, 2)}`);
    return report;
  }

  /** The text of the top results, as one string. */
  async found(query: string): Promise<string> {
    const { results, errors } = await this.json('search', query, '--limit', '20');
    if (!results) throw new Error(String(errors));
    return results.map((result) => result.text).join('\n');
  }
}

export async function testSite(pages: Record<string, Route> = {}) {
  const site = await startSite(pages);
  onTestFinished(() => site.close());
  return site;
}

export const linksTo = (...paths: string[]) => paths.map((path) => `<p><a href="${path}">See ${path}</a></p>`).join('');

/** A page of several sections, each long enough to be a chunk. `price` is the one thing that varies. */
export function article(topic: string, price = '$19'): string {
  const section = (name: string, last: string) =>
    `<h2>${name}</h2><p>This part explains how ${name.toLowerCase()} works for the ${topic} service, from the first ` +
    `request to the last reply. It lists what the ${topic} service expects of its callers, what it promises in ` +
    `return, and which of those promises hold while a region is being upgraded.</p><p>${last}</p>`;
  return html(
    `The ${topic} guide`,
    section('Setup', `Install the ${topic} client first.`) +
      section('Pricing', `The ${topic} plan costs ${price} a month.`) +
      section('Support', `Write to the ${topic} desk for help.`),
  );
}

/** A home page that links to one `article` per topic, at `/<topic>`. */
export function guides(...topics: string[]): Record<string, Route> {
  return {
    '/': html('Guides', `<p>Every guide is listed here.</p>${linksTo(...topics.map((topic) => `/${topic}`))}`),
    ...Object.fromEntries(topics.map((topic) => [`/${topic}`, article(topic)])),
  };
}

export function weaviateStore(server = sharedWeaviate()!) {
  return { provider: 'weaviate', url: server.url, grpc_url: server.grpcUrl, collection: freshCollection() };
}

/** A site, the OpenAI stand-in, and a repository whose source `docs` tracks that site. */
export async function scenario(
  pages: Record<string, Route>,
  { source = {}, start = '/', ...settings }: Record<string, unknown> = {},
) {
  const [site, openai] = await Promise.all([testSite(pages), startOpenAI()]);
  onTestFinished(() => openai.close());
  const config = {
    sources: { docs: { url: site.url + start, ...(source as object) } } as Record<string, Record<string, unknown>>,
    embedding: { provider: 'openai', base_url: openai.url } as Record<string, unknown>,
    ...settings,
  };
  return { site, openai, config, project: Project.create(config) };
}
