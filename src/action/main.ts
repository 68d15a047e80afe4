import { mkdtemp, readFile, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import * as core from '@actions/core';
import { withWorkspace } from '../app/workspace.ts';
import { FreshcorpusError } from '../base/errors.ts';
import { printable } from '../base/text.ts';
import { print, showProgress } from '../cli/output.ts';
import { environmentOf } from './environment.ts';
import { outputsOf } from './outputs.ts';
import { type Performance, perform } from './perform.ts';
import { requestOf, type WorkflowEvent } from './request.ts';

/** GitHub shows no more annotations than this for a step. */
const ANNOTATIONS = 10;

async function readEvent(): Promise<WorkflowEvent> {
  const { GITHUB_EVENT_NAME: name = '', GITHUB_EVENT_PATH: path } = process.env;
  return { name, payload: path ? JSON.parse(await readFile(path, 'utf8')) : {} };
}

async function run(): Promise<Performance> {
  const { env, secrets } = environmentOf(core.getInput, process.env);
  for (const secret of secrets) core.setSecret(secret);
  const event = await readEvent();
  return withWorkspace(
    { cwd: env.GITHUB_WORKSPACE, env, isRunner: true, progress: showProgress() },
    async (workspace) => {
      const request = requestOf(core.getInput, event, workspace.config);
      return request
        ? perform(workspace, request)
        : { result: { ok: true }, text: 'The event names nothing of this source.', errors: [] };
    },
  );
}

function failure(error: unknown): Performance {
  const errors = [error instanceof FreshcorpusError ? error.message : String((error as Error).stack ?? error)];
  return { result: { ok: false, errors }, text: '', errors };
}

function annotate(show: (message: string) => void, messages: string[]): void {
  for (const message of messages.slice(0, ANNOTATIONS)) show(printable(message));
  for (const message of messages.slice(ANNOTATIONS)) print(message);
}

async function announce({ result, text, summary, errors, warnings = [] }: Performance): Promise<void> {
  print(text);
  const report = join(await mkdtemp(join(process.env.RUNNER_TEMP ?? tmpdir(), 'freshcorpus-')), 'report.json');
  await writeFile(report, JSON.stringify(result, undefined, 2));
  for (const [name, value] of Object.entries({ ...outputsOf(result), report })) core.setOutput(name, value);
  if (summary && process.env.GITHUB_STEP_SUMMARY) await core.summary.addRaw(summary).write();
  annotate(core.warning, warnings);
  annotate(core.error, errors);
  if (result.ok) return;
  if (errors.length === 0) core.error('The run is incomplete: see the log above, or the job summary.');
  process.exitCode = 1;
}

await announce(await run().catch(failure));
