import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { CACHE } from '../sites.ts';

export interface Timing {
  seconds: number;
  /** Of the process and its children. */
  cpuSeconds: number;
  /** The peak resident size of the process with its threads, or of a child if that is larger. */
  megabytes: number;
}

/** None of the machine's keys or git and Python settings, and no telemetry. */
const ENV = {
  ...Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !/^(GIT|GH_|INPUT_|RUNNER_|PYTHON)|_API_KEY$/.test(name)),
  ),
  GIT_CONFIG_GLOBAL: '/dev/null',
  GIT_CONFIG_NOSYSTEM: '1',
  PYTHONPYCACHEPREFIX: join(CACHE, 'bytecode'),
  NO_PROXY: '127.0.0.1',
  LANGSMITH_TRACING: 'false',
  LITELLM_LOCAL_MODEL_COST_MAP: 'True',
  ORT_DISABLE_TELEMETRY: '1',
  DO_NOT_TRACK: '1',
};

export const program = (name: string) => join(import.meta.dirname, `programs/${name}`);

export function run(cwd: string, [command, ...args]: string[], env = {}) {
  return promisify(execFile)(command!, args, { cwd, env: { ...ENV, ...env }, maxBuffer: 2 ** 29 }).catch((error) => {
    throw new Error(`${error.message.slice(-3000)}\n${error.stdout.slice(-3000)}`);
  });
}

export async function git(cwd: string, ...args: string[]): Promise<string> {
  return (await run(cwd, ['git', '-c', 'user.name=Bench', '-c', 'user.email=bench@example.com', ...args])).stdout;
}

export async function secondsOf(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return (performance.now() - start) / 1000;
}

/** Runs a whole process under GNU time. It must succeed. */
export async function timed(cwd: string, command: string[], env = {}): Promise<[Timing, stdout: string]> {
  const start = performance.now();
  const { stdout, stderr } = await run(cwd, ['time', '--format', '\n%U %S %M', ...command], env);
  const seconds = (performance.now() - start) / 1000;
  const [user, system, kibibytes] = stderr.trimEnd().split('\n').at(-1)!.split(' ').map(Number);
  return [{ seconds, cpuSeconds: user! + system!, megabytes: (kibibytes! * 1024) / 1e6 }, stdout];
}
