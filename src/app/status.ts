import { FreshcorpusError } from '../base/errors.ts';
import { selectSources } from '../config/load.ts';
import type { Source } from '../config/types.ts';
import { StateRefs } from '../corpus/state-refs.ts';
import { readFindings } from '../freshness/notes.ts';
import { basisOf } from '../freshness/probes.ts';
import type { Problem, SourceStatus, Status } from '../freshness/status.ts';
import { storeFault } from '../freshness/store-health.ts';
import { type Shelf, survey } from '../freshness/survey.ts';
import { judgeOf, seconds, spreadOf, tallyPages, verdictOf } from '../freshness/verdict.ts';
import { readTriggers, type Trigger, triggersOf } from '../freshness/workflows.ts';
import { isShallow } from '../git/remote.ts';
import { unshallow } from '../lineage/moments.ts';
import { readTips, type Tips } from '../lineage/tips.ts';
import { readPageRecords, readRecords } from '../sync/notes.ts';
import type { Workspace } from './workspace.ts';

/** What a run knows already, which spares most of the reading. */
export interface RunFacts {
  /** The last commit that it made. */
  commit?: string;
  /** The files that it indexed, for each source that it synced to the end. Absent if it leaves the store alone. */
  indexed?: Map<string, string[]>;
  isStoreDown?: boolean;
  /** It did not look at the sites, so what is unknown about them is not its failure. */
  isIndexOnly?: boolean;
}

/** The store as far as it could be read. With neither field, there is none to judge. */
interface StoreView {
  shelf?: Shelf;
  failure?: string;
}

type StoreStanding = Pick<SourceStatus, 'ingestion_lag' | 'problems' | 'probes' | 'synced_time' | 'notices'>;

/** Looks at the remote and the store, and still answers if either is out of reach. */
export async function status(workspace: Workspace, { source }: { source?: string } = {}): Promise<Status> {
  const { config, repository, blobs } = workspace;
  const sources = selectSources(config, source);
  const branch = await workspace.branch();
  // The workspace's own state refs fetch once, and a server asks for as long as it lives.
  const reached = await Promise.all([
    new StateRefs(repository, blobs).fetch(),
    branch.sharedTip().then(
      () => true,
      () => false,
    ),
  ]);
  let result = await assess(workspace, sources);
  // How long a change has waited is told by the commit that made it.
  if (result.sources.some(({ waiting }) => waiting.index > 0) && (await isShallow(repository))) {
    if (await unshallow(repository)) result = await assess(workspace, sources);
  }
  if (reached.includes(false))
    result.notices.unshift('The remote could not be reached, so this goes by what the clone last fetched.');
  return result;
}

/** Judges sources by what is in this clone and in the store. */
export async function assess(workspace: Workspace, sources: Source[], run?: RunFacts): Promise<Status> {
  const { repository, hasStore, isStoreShared, publishing } = workspace;
  const runner = publishing === 'remote' && repository.remote ? { commit: run?.commit } : undefined;
  const following = { branch: (await workspace.branch()).name, followsRemote: isStoreShared || !hasStore, runner };
  const [tips, view, triggers] = await Promise.all([
    readTips(repository, following),
    viewStore(workspace, run),
    readTriggers(repository.root),
  ]);
  const now = Date.now();
  const judged = await Promise.all(
    sources.map((source) => assessSource(workspace, source, { tips, view, triggers, run, now })),
  );
  const noStore = hasStore
    ? 'This clone has no index yet ("freshcorpus index" builds it)'
    : 'A runner has no local store';
  return {
    ok: judged.every(({ ok }) => ok),
    checked_time: new Date(now).toISOString(),
    sources: judged,
    notices: run || view.shelf || view.failure ? [] : [`${noStore}, so freshness is judged as far as git.`],
  };
}

async function viewStore(workspace: Workspace, run: RunFacts | undefined): Promise<StoreView> {
  if (!workspace.hasStore || (run && !run.indexed)) return {};
  if (run?.isStoreDown) return { failure: 'the store could not be brought up to date' };
  try {
    const store = await workspace.store();
    const records = await readRecords(store);
    // A local store is no part of a clone, and one that was never built serves nothing stale.
    return workspace.isStoreShared || run || records.size > 0 ? { shelf: { store, records } } : {};
  } catch (error) {
    if (!(error instanceof FreshcorpusError)) throw error;
    return { failure: error.message };
  }
}

interface Circumstances {
  tips: Tips;
  view: StoreView;
  triggers: Trigger[];
  run: RunFacts | undefined;
  now: number;
}

async function assessSource(workspace: Workspace, source: Source, given: Circumstances): Promise<SourceStatus> {
  const { tips, view, triggers, run, now } = given;
  try {
    const { evidence, files, isPublished } = await survey(workspace, source, tips, view.shelf);
    const [pages, stored, scheduled] = await Promise.all([
      evidence.all(),
      storeStanding(source, view, isPublished, run?.indexed?.get(source.name), now),
      scheduleNotices(source, triggers, now),
    ]);
    const outage = evidence.state.outage?.reason;
    const tally = tallyPages(pages, judgeOf(source, outage, now), now);
    const isUnseen = files.size === 0 && !pages.some(({ retrieved, trouble }) => trouble || retrieved !== undefined);
    const unseen: Problem[] = isUnseen ? [{ stage: 'fetch', reason: outage ?? 'no crawl of it has finished' }] : [];
    const standing = { ...tally, ...stored, problems: [...unseen, ...stored.problems] };
    const verdict = verdictOf(standing);
    return {
      name: source.name,
      ok: verdict === 'fresh' || source.onBreach === 'warn' || (verdict === 'unknown' && Boolean(run?.isIndexOnly)),
      verdict,
      on_breach: source.onBreach,
      max_age: seconds(source.maxAge),
      pages: pages.length,
      ...standing,
      notices: [...stored.notices, ...scheduled],
    };
  } catch (error) {
    if (!view.shelf || !(error instanceof FreshcorpusError) || error.code !== 'store') throw error;
    return assessSource(workspace, source, { ...given, view: { failure: error.message } });
  }
}

/** `indexed` is given if the source has just been synced, and so needs no second look. */
async function storeStanding(
  source: Source,
  { shelf, failure }: StoreView,
  isPublished: boolean,
  indexed: string[] | undefined,
  now: number,
): Promise<StoreStanding> {
  const problems = (reason: string | undefined): Problem[] => (reason ? [{ stage: 'index', reason }] : []);
  if (!shelf) return { ingestion_lag: null, problems: problems(failure), probes: [], synced_time: null, notices: [] };
  const [fault, { probes: verdict, check }, pages] = await Promise.all([
    isPublished && !indexed ? storeFault(shelf, source, now) : undefined,
    readFindings(shelf.store, source.name),
    readPageRecords(shelf.store, source.name, indexed),
  ]);
  const record = shelf.records.get(source.name);
  const probes = record && verdict?.basis === basisOf(source.probes, record) ? verdict.results : [];
  const lags = [...pages.values()].flatMap(({ queryableTime, contentChangedTime }) =>
    contentChangedTime ? Date.parse(queryableTime) - Date.parse(contentChangedTime) : [],
  );
  return {
    ingestion_lag: spreadOf(lags),
    problems: problems(fault),
    probes,
    synced_time: check?.time ?? null,
    notices: record && probes.length < source.probes.length ? ['Its probes will be asked after the next sync.'] : [],
  };
}

async function scheduleNotices(source: Source, triggers: Trigger[], now: number): Promise<string[]> {
  if (triggers.length === 0) return [];
  const { scheduleNotice } = await import('../freshness/schedule.ts');
  return [scheduleNotice(source, triggersOf(source.name, triggers), now) ?? []].flat();
}
