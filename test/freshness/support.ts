import { onTestFinished } from 'vitest';
import { DAY } from '../../src/base/time.ts';
import { startPinecone } from '../support/pinecone.ts';
import { CLEAN_ENV, type Project, scenario } from '../support/project.ts';

/** The time that runs of the bundle see. */
export class Clock {
  /** Shared by every project that follows this clock, and to be passed to the Action. */
  readonly env: Record<string, string | undefined> = {
    NODE_OPTIONS: `--import=${new URL('clock.mjs', import.meta.url)}`,
  };
  private shift = 0;

  /** Commits that a test makes by hand carry the real time, so a clock can start earlier and catch up with them. */
  constructor(daysAgo = 0) {
    this.advance(-daysAgo * DAY);
  }

  get now(): number {
    return Date.now() + this.shift;
  }

  advance(milliseconds: number): void {
    this.shift += milliseconds;
    this.env.CLOCK_SHIFT = String(this.shift);
  }

  govern(project: Project): Project {
    project.env = this.env;
    return project;
  }
}

export async function timedScenario(pages: Parameters<typeof scenario>[0], settings = {}, daysAgo = 0) {
  const made = await scenario(pages, settings);
  const clock = new Clock(daysAgo);
  clock.govern(made.project);
  return { ...made, clock };
}

/** The same over a store that clones share: the Pinecone stand-in, which can be made to fail. */
export async function sharedScenario(pages: Parameters<typeof scenario>[0], source = {}, daysAgo = 0) {
  const pinecone = await startPinecone({ dimensions: 64, lagMs: 0 });
  onTestFinished(() => pinecone.stop());
  const made = await timedScenario(pages, { source, store: { provider: 'pinecone', url: pinecone.url } }, daysAgo);
  made.clock.env.PINECONE_API_KEY = pinecone.apiKey;
  return { ...made, pinecone, remote: made.project.addRemote() };
}

/** For use cases called in this process. */
export const hostOf = (project: Project) => ({ cwd: project.root, env: { ...CLEAN_ENV } });

/** `['gate /alpha']`: the late pages of the first source, from a status or a run's report. */
export function lateIn(result): string[] {
  return (result.freshness ?? result).sources[0].late.map(({ stage, url }) => `${stage} ${new URL(url).pathname}`);
}

export function workflowOn(...crons: string[]): Record<string, string> {
  const schedule = crons.map((cron) => ({ cron }));
  const jobs = { refresh: { steps: [{ uses: './.github/actions/freshcorpus' }] } };
  return { '.github/workflows/freshcorpus.yml': JSON.stringify({ on: { schedule }, jobs }) };
}
