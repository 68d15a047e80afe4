import { FreshcorpusError } from '../base/errors.ts';
import { selectSources } from '../config/load.ts';
import { CONFIG_FILE } from '../config/parse.ts';
import { sourcesOf, tightestMaxAge } from '../config/scope.ts';
import { accessOf } from '../config/secrets.ts';
import { exclusively } from '../git/lock.ts';
import { requireRemote } from '../git/remote.ts';
import { costOf } from '../report/cost.ts';
import { type Report, sourceReport } from '../report/report.ts';
import { checkStoreSettings } from '../store/open.ts';
import type { CrawlTask } from './crawl.ts';
import { REVIEW_PURPOSE } from './destination.ts';
import { checkStore, type IndexFindings, indexCorpus } from './indexing.ts';
import type { RefreshOptions } from './options.ts';
import type { Workspace } from './workspace.ts';

/** `refresh` is the main job; the other two are its halves. */
export type Job = 'refresh' | 'crawl' | 'index';

const NO_STORE = `Nothing was indexed: a local store would not outlast this runner. Set "store" in ${CONFIG_FILE}, or run "freshcorpus index" in a clone.`;

/** Throws only for what is refused before any work. Later failures are in the report, beside what was done. */
export async function runJob(workspace: Workspace, job: Job, options: RefreshOptions): Promise<Report> {
  const started = performance.now();
  const findings: IndexFindings = { sources: [], notices: [], errors: [] };
  const tasks = job === 'index' ? [] : crawlTasks(workspace, options, findings);
  const indexes = job !== 'crawl' && workspace.hasStore;
  await refuseWhatCannotWork(workspace, tasks, indexes, options);

  const dryRun = Boolean(options.dryRun);
  let commit: string | undefined;
  await exclusively(workspace.repository, workspace.progress, async () => {
    if (tasks.length > 0) commit = await reporting(findings, () => crawl(workspace, tasks, dryRun));
    if (indexes)
      await reporting(findings, () =>
        indexCorpus(workspace, { ...options, commit: dryRun ? commit : undefined }, findings),
      );
    else if (job !== 'crawl') findings.notices.push(NO_STORE);
  });

  const { sources, errors } = findings;
  const crawls = sources.flatMap((source) => source.crawl ?? []);
  return {
    ok:
      errors.length === 0 &&
      sources.every((source) => source.errors.length === 0) &&
      crawls.every(({ held, failed }) => held.length + failed.length === 0),
    changed: crawls.some(({ added, changed, moved, removed }) =>
      [added, changed, moved, removed].some((pages) => pages.length > 0),
    ),
    dry_run: dryRun,
    branch: (await workspace.branch()).name,
    commit: dryRun ? undefined : commit,
    ...findings,
    cost: costOf(sources, indexes ? workspace.embedder().price : undefined, (performance.now() - started) / 1000),
  };
}

function crawlTasks(
  { config }: Workspace,
  { source: only, urls, full, accept, due }: RefreshOptions,
  findings: IndexFindings,
): CrawlTask[] {
  const sources = selectSources(config, only);
  const owners = new Map(urls?.map((url) => [url, sourcesOf({ sources }, url)]));
  // A run and a half ahead, for schedules are often late.
  const dueWithin = due ? 0.75 * tightestMaxAge(config.sources) : undefined;
  return sources.flatMap((source) => {
    const own = urls?.length ? urls.filter((url) => owners.get(url)?.includes(source)) : undefined;
    return own?.length === 0
      ? []
      : { source, request: { urls: own, full, accept, dueWithin }, report: sourceReport(findings, source.name) };
  });
}

async function refuseWhatCannotWork(
  workspace: Workspace,
  tasks: CrawlTask[],
  indexes: boolean,
  { source, rebuild }: RefreshOptions,
): Promise<void> {
  const { config, env, publishing, repository } = workspace;
  if (source !== undefined) selectSources(config, source);
  if (rebuild && source !== undefined)
    throw new FreshcorpusError('usage', 'A rebuild empties the whole store, so it cannot be limited to one source.');
  for (const task of tasks) accessOf(task.source, env);
  if (publishing !== 'local') requireRemote(repository);
  if (publishing !== 'local' && tasks.some((task) => task.source.review)) workspace.github(REVIEW_PURPOSE);
  if (!indexes) return;
  workspace.embedder();
  checkStoreSettings(config.store, env);
  await checkStore(workspace, rebuild).catch((error: unknown) => {
    // A store that is only down must not stop the crawl: the next run indexes what this one commits.
    if (!(error instanceof FreshcorpusError) || error.code !== 'store') throw error;
  });
}

/** Gives the last commit that it made. */
async function crawl(workspace: Workspace, tasks: CrawlTask[], dryRun: boolean): Promise<string | undefined> {
  const [branch, { Crawling }] = await Promise.all([workspace.branch(), import('./crawl.ts')]);
  const base = await branch.base();
  if (workspace.publishing === 'remote' && !dryRun) {
    const trunk = await workspace.trunk();
    const isCurrent = await workspace.usesConfigOf(trunk === branch.name ? base : await branch.sharedTip(trunk));
    // A config that the workflow itself wrote is meant; one that came with an old or unmerged commit is not.
    if (isCurrent === false && (await workspace.usesConfigOf('HEAD'))) {
      throw new FreshcorpusError(
        'config',
        `Nothing was crawled: this checkout's ${CONFIG_FILE} is not the one on ${trunk}. Start a new run from ${trunk}, or try it with "dry-run".`,
      );
    }
  }
  const crawling = new Crawling(workspace, dryRun);
  await crawling.run(tasks, base);
  return crawling.tip;
}

async function reporting<T>(findings: IndexFindings, work: () => Promise<T>): Promise<T | undefined> {
  try {
    return await work();
  } catch (error) {
    if (!(error instanceof FreshcorpusError)) throw error;
    findings.errors.push(error.message);
    return undefined;
  }
}
