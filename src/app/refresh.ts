import { FreshcorpusError } from '../base/errors.ts';
import { selectSources } from '../config/load.ts';
import { CONFIG_FILE } from '../config/parse.ts';
import { sourcesOf, tightestMaxAge } from '../config/scope.ts';
import { accessOf } from '../config/secrets.ts';
import type { Source } from '../config/types.ts';
import type { Status } from '../freshness/status.ts';
import { readTriggers, triggersOf } from '../freshness/workflows.ts';
import { exclusively } from '../git/lock.ts';
import { requireRemote } from '../git/remote.ts';
import { sourceOf } from '../lineage/paths.ts';
import { costOf } from '../report/cost.ts';
import { type Report, sourceReport } from '../report/report.ts';
import { checkStoreSettings } from '../store/open.ts';
import type { CrawlTask } from './crawl.ts';
import { REVIEW_PURPOSE } from './destination.ts';
import { checkStore, type IndexFindings, type IndexOptions, indexCorpus } from './indexing.ts';
import type { RefreshOptions } from './options.ts';
import { runProbes } from './probes.ts';
import { assess, type RunFacts } from './status.ts';
import type { Workspace } from './workspace.ts';

/** `refresh` is the main job; the other two are its halves. */
export type Job = 'refresh' | 'crawl' | 'index';

const NO_STORE = `Nothing was indexed: a local store would not outlast this runner. Set "store" in ${CONFIG_FILE}, or run "freshcorpus index" in a clone.`;

/** Throws only for what is refused before any work. Later failures are in the report, beside what was done. */
export async function runJob(workspace: Workspace, job: Job, options: RefreshOptions): Promise<Report> {
  const started = performance.now();
  const findings: IndexFindings = { sources: [], notices: [], errors: [] };
  const tasks = job === 'index' ? [] : await crawlTasks(workspace, options, findings);
  const indexes = job !== 'crawl' && workspace.hasStore;
  const [branch] = await Promise.all([workspace.branch(), refuseWhatCannotWork(workspace, tasks, indexes, options)]);

  const dryRun = Boolean(options.dryRun);
  const judged = job === 'index' ? selectSources(workspace.config, options.source) : tasks.map(({ source }) => source);
  const run: RunFacts = { isIndexOnly: job === 'index' };
  const freshness = await exclusively(workspace.repository, workspace.progress, async () => {
    if (tasks.length > 0) run.commit = await reporting(findings, () => crawl(workspace, tasks, dryRun));
    if (indexes) {
      const commit = dryRun ? run.commit : undefined;
      await reporting(findings, () => index(workspace, { ...options, commit }, findings, run));
    } else if (job !== 'crawl') findings.notices.push(NO_STORE);
    return dryRun ? undefined : reporting(findings, () => judge(workspace, judged, run));
  });

  const { sources, errors } = findings;
  const crawls = sources.flatMap((source) => source.crawl ?? []);
  return {
    ok:
      errors.length === 0 &&
      freshness?.ok !== false &&
      sources.every((source) => source.errors.length === 0) &&
      crawls.every(({ held, failed }) => held.length + failed.length === 0),
    changed: crawls.some(({ added, changed, moved, removed }) =>
      [added, changed, moved, removed].some((pages) => pages.length > 0),
    ),
    dry_run: dryRun,
    branch: branch.name,
    commit: dryRun ? undefined : run.commit,
    ...findings,
    freshness,
    cost: costOf(sources, indexes ? workspace.embedder().price : undefined, (performance.now() - started) / 1000),
  };
}

async function crawlTasks(
  workspace: Workspace,
  { source: only, urls, full, accept, due }: RefreshOptions,
  findings: IndexFindings,
): Promise<CrawlTask[]> {
  const sources = selectSources(workspace.config, only);
  const owners = new Map(urls?.map((url) => [url, sourcesOf({ sources }, url)]));
  const horizonFor = due ? await horizons(workspace) : undefined;
  return sources.flatMap((source) => {
    const dueWithin = horizonFor?.(source);
    const own = urls?.length ? urls.filter((url) => owners.get(url)?.includes(source)) : undefined;
    return own?.length === 0
      ? []
      : { source, request: { urls: own, full, accept, dueWithin }, report: sourceReport(findings, source.name) };
  });
}

/** How far ahead `--due` looks for each source. */
async function horizons({ repository, config }: Workspace): Promise<(source: Source) => number> {
  const [triggers, { horizonOf }] = await Promise.all([
    readTriggers(repository.root),
    import('../freshness/schedule.ts'),
  ]);
  // With no schedule to read, runs are taken to come as `init` would plan them, at half the tightest contract.
  const assumed = 0.75 * tightestMaxAge(config.sources);
  return ({ name }) => horizonOf(triggersOf(name, triggers), Date.now()) ?? assumed;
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
  const [base] = await Promise.all([branch.base(), workspace.states.fetch()]);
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

/** Syncs the store and asks the probes, noting in `run` how far it got. */
async function index(
  workspace: Workspace,
  options: RefreshOptions & Pick<IndexOptions, 'commit'>,
  findings: IndexFindings,
  run: RunFacts,
): Promise<void> {
  const paths: string[] = [];
  const observe: IndexOptions['observe'] = (plans) => {
    for (const { path, blob, record } of plans) if (blob && blob !== record?.blob) paths.push(path);
  };
  run.indexed = new Map();
  try {
    await indexCorpus(workspace, { ...options, observe }, findings);
    if (options.dryRun) return;
    const bySource = Map.groupBy(paths, sourceOf);
    for (const source of workspace.config.sources) {
      const sync = findings.sources.find(({ name }) => name === source.name)?.index;
      run.indexed.set(source.name, bySource.get(source.name) ?? []);
      if (sync) await runProbes(workspace, source, Boolean(options.full) || sync.method !== 'current');
    }
  } catch (error) {
    // Asking it again would only mean waiting for it again.
    run.isStoreDown = error instanceof FreshcorpusError && error.code === 'store';
    throw error;
  }
}

async function judge(workspace: Workspace, sources: Source[], run: RunFacts): Promise<Status> {
  // A crawl has fetched both already, and a sync the branch.
  await workspace.states.fetch();
  if (run.isIndexOnly && !workspace.hasStore) await (await workspace.branch()).sharedTip();
  return assess(workspace, sources, run);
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
