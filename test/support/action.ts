import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import { bundleFile } from './bundle.ts';
import type { GitHubStandIn } from './github.ts';
import { Project, scratch, startNode } from './project.ts';

export interface Step {
  /** The step's `with`. */
  inputs?: Record<string, string | boolean>;
  /** Default: `schedule`. */
  event?: string;
  payload?: object;
  env?: Record<string, string | undefined>;
  /** Default: a fresh `checkout(github.remote)`. */
  workspace?: Project;
}

export const ACTION = parse(readFileSync(new URL('../../action.yml', import.meta.url), 'utf8'));

/** One commit of one branch, as actions/checkout takes it. With `sparse-checkout` it also leaves the files' contents behind. */
export function checkout(remote: string, { ref = 'main', sparse = false } = {}): Project {
  const project = Project.create();
  project.git('remote', 'add', 'origin', `file://${remote}`);
  const filter = sparse ? ['--filter=blob:none'] : [];
  project.git('fetch', '--no-tags', '--depth=1', ...filter, 'origin', `+refs/heads/${ref}:refs/remotes/origin/${ref}`);
  if (sparse) project.git('sparse-checkout', 'set', '.github');
  project.git('checkout', '--force', '-B', ref, `refs/remotes/origin/${ref}`);
  return project;
}

/** Runs the bundled Action as a runner would. */
export async function runAction(github: GitHubStandIn, step: Step = {}) {
  const { inputs = {}, event = 'schedule', payload = {}, workspace = checkout(github.remote) } = step;
  const unknown = Object.keys(inputs).find((name) => !ACTION.inputs[name]);
  if (unknown) throw new Error(`action.yml has no input "${unknown}"`);
  const values = Object.entries<{ default?: string }>(ACTION.inputs).map(([name, input]) => [
    `INPUT_${name.toUpperCase()}`,
    String(inputs[name] ?? input.default ?? '').replace('${{ github.token }}', github.token),
  ]);
  const temp = scratch();
  const file = (name: string, content = ''): string => {
    writeFileSync(join(temp, name), content);
    return join(temp, name);
  };
  const { code, stdout, stderr } = await startNode(bundleFile('action.js'), [], workspace.root, {
    ...github.env,
    // A runner hands the token to a step only as an input.
    GITHUB_TOKEN: undefined,
    GITHUB_ACTIONS: 'true',
    GITHUB_SERVER_URL: 'https://github.example',
    GITHUB_WORKSPACE: workspace.root,
    GITHUB_EVENT_NAME: event,
    GITHUB_EVENT_PATH: file('event.json', JSON.stringify(payload)),
    GITHUB_OUTPUT: file('output'),
    GITHUB_STEP_SUMMARY: file('summary'),
    RUNNER_TEMP: temp,
    ...Object.fromEntries(values),
    ...step.env,
  }).done;

  const read = (name: string): string => readFileSync(join(temp, name), 'utf8');
  const entries = read('output').matchAll(/^([\w-]+)<<(.+)\n([\s\S]*?)\n\2$/gm);
  const outputs: Record<string, string> = Object.fromEntries([...entries].map(([, name, , value]) => [name, value]));
  const report = existsSync(outputs.report ?? '') ? JSON.parse(readFileSync(outputs.report!, 'utf8')) : undefined;
  return { code, log: stdout + stderr, outputs, summary: read('summary'), report, workspace };
}

/** The event that a sender's `repository_dispatch` starts. */
export const dispatch = (action: string, client_payload: object): Step => ({
  event: 'repository_dispatch',
  payload: { action, client_payload },
});
