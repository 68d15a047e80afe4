import { hash } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { onTestFinished } from 'vitest';
import { openCorpus, type ReadOptions, type WorkspaceOptions } from '../../src/index.ts';
import { CLEAN_ENV, type Project, scenario } from '../support/project.ts';

/** A scenario after its first refresh. `at` points the library at it. */
export async function indexed(...settings: Parameters<typeof scenario>) {
  const made = await scenario(...settings);
  await made.project.refresh();
  return { ...made, at: { cwd: made.project.root, env: CLEAN_ENV } };
}

/** The same, with every page past its contract. */
export async function lapsed(pages: Parameters<typeof scenario>[0], source: object = {}, settings: object = {}) {
  const made = await indexed(pages, settings as Record<string, unknown>);
  Object.assign(made.config.sources.docs!, { max_age: '1s' }, source);
  made.project.configure(made.config);
  await sleep(1000);
  return made;
}

export function read(url: string, options: ReadOptions & WorkspaceOptions) {
  const corpus = openCorpus(options);
  onTestFinished(() => corpus.close());
  return corpus.read(url, options);
}

export const textOf = ({ results }: { results: { text: string }[] }) => results.map(({ text }) => text).join('\n');

/** All that a command which only reads must leave alone. */
export function footprint(project: Project) {
  return {
    refs: project.git('for-each-ref'),
    objects: project.git('count-objects'),
    files: project.git('status', '--porcelain'),
    index: hash('sha1', project.read('.freshcorpus/index.db')),
  };
}
