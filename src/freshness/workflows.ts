import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { parse } from 'yaml';

const FOLDER = '.github/workflows';
const CRAWLING_COMMAND = /\b(freshcorpus|cli\.js)\s+(refresh|crawl)\b.*/g;

export interface Trigger {
  cron: string;
  timezone?: string;
  /** Its workflow's file. */
  file: string;
  /** The sources that it crawls; absent if all, or if an expression decides. */
  sources?: string[];
}

interface Step {
  uses?: string;
  run?: string;
  with?: Record<string, unknown>;
}

interface Workflow {
  on?: { schedule?: { cron: string; timezone?: string }[] };
  jobs?: Record<string, { steps?: Step[] }>;
}

/** For each crawl that a step makes, the source that it is limited to, or nothing. */
function crawlsOf({ uses = '', run = '', with: inputs }: Step): (string | undefined)[] {
  const isAction = /freshcorpus/i.test(uses) || uses === './';
  const { command, url, source } = inputs ?? {};
  const named = isAction
    ? [source].filter(() => !url && !['index', 'verify', 'status'].includes(String(command)))
    : [...run.matchAll(CRAWLING_COMMAND)].map(([line]) => /--source[ =](\S+)/.exec(line)?.[1]);
  return named.map((name) => (/^[\w.-]+$/.test(String(name ?? '')) ? String(name) : undefined));
}

function triggersIn(file: string, { on, jobs = {} }: Workflow): Trigger[] {
  const crawls = Object.values(jobs).flatMap(({ steps = [] }) => steps.flatMap(crawlsOf));
  const sources = crawls.every((name) => name !== undefined) ? crawls : undefined;
  return crawls.length > 0 ? (on?.schedule ?? []).map(({ cron, timezone }) => ({ cron, timezone, file, sources })) : [];
}

/** The schedules of the workflows that crawl. One that cannot be read has none, for GitHub would not run it either. */
export async function readTriggers(root: string): Promise<Trigger[]> {
  const names = await readdir(join(root, FOLDER)).catch(() => []);
  const read = async (file: string): Promise<Trigger[]> => {
    const text = await readFile(join(root, file), 'utf8');
    return text.includes('cron') ? triggersIn(file, parse(text, { logLevel: 'error' })) : [];
  };
  const files = names.filter((name) => /\.ya?ml$/.test(name)).map((name) => `${FOLDER}/${name}`);
  return (await Promise.all(files.map((file) => read(file).catch(() => [])))).flat();
}

export function triggersOf(source: string, triggers: Trigger[]): Trigger[] {
  return triggers.filter(({ sources }) => sources?.includes(source) ?? true);
}
