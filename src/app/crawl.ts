import pLimit, { type LimitFunction } from 'p-limit';
import pMap from 'p-map';
import { FreshcorpusError, messageOf } from '../base/errors.ts';
import { MINUTE } from '../base/time.ts';
import type { Source } from '../config/types.ts';
import { commitChanges } from '../corpus/branch.ts';
import { byKind, type PageChange } from '../corpus/change.ts';
import type { Destination, Publication } from '../corpus/destination.ts';
import type { SourceState } from '../corpus/state.ts';
import { Converter } from '../crawl/converter.ts';
import { Crawl, type CrawlRequest, type CrawlResult } from '../crawl/crawl.ts';
import { Site } from '../crawl/site.ts';
import type { CrawlReport, PageRef, SourceReport } from '../report/report.ts';
import { describeChanges } from './describe.ts';
import { destinationOf } from './destination.ts';
import { checkNotRenamed } from './renames.ts';
import type { Workspace } from './workspace.ts';

export interface CrawlTask {
  source: Source;
  request: CrawlRequest;
  report: SourceReport;
}

const SOURCES_AT_ONCE = 4;
/** A reviewer may act on a pull request while its source is being crawled. */
const ATTEMPTS = 3;

/** Crawls sources side by side and publishes each when it is done. One that fails leaves the others to go on. */
export class Crawling {
  /** The last commit made; in a dry run, one that no ref points to. */
  tip?: string;
  private readonly workspace: Workspace;
  private readonly isDry: boolean;
  private readonly converter = new Converter();
  /** Refs are moved by one source at a time. */
  private readonly inTurn: LimitFunction = pLimit(1);

  constructor(workspace: Workspace, isDry: boolean) {
    this.workspace = workspace;
    this.isDry = isDry;
  }

  async run(tasks: CrawlTask[], base: string | undefined): Promise<void> {
    const crawl = async (task: CrawlTask): Promise<void> => {
      try {
        await checkNotRenamed(this.workspace, task.source, base);
        for (let attempt = 1, from = base; !(await this.crawlSource(task, from)); attempt++) {
          if (attempt === ATTEMPTS)
            throw new FreshcorpusError('busy', 'Its pull request kept changing during the crawl. Run again.');
          from = await this.inTurn(async () => (await this.workspace.branch()).base());
        }
      } catch (error) {
        if (!(error instanceof FreshcorpusError)) throw error;
        task.report.errors.push(error.message);
      }
    };
    try {
      await pMap(tasks, crawl, { concurrency: SOURCES_AT_ONCE });
    } finally {
      await this.converter.close();
    }
  }

  /** False if it must be made again. */
  private async crawlSource({ source, request, report }: CrawlTask, base: string | undefined): Promise<boolean> {
    const { blobs, env, progress } = this.workspace;
    const destination = await this.inTurn(() => destinationOf(this.workspace, source, base));
    const { files, state } = destination;
    let lastPush = performance.now();
    const checkpoint = async (unfinished: SourceState): Promise<void> => {
      const isPushDue = performance.now() - lastPush > MINUTE;
      if (isPushDue) lastPush = performance.now();
      await this.saveState(report, unfinished, isPushDue);
    };

    const site = new Site(source, env, this.converter);
    const result = await new Crawl(site, { files, state, blobs, progress, checkpoint }, request)
      .run()
      .catch(async (error: unknown) => {
        if (!(error instanceof FreshcorpusError) || error.code !== 'site') throw error;
        const outage = { reason: site.redact(error.message), since: state.outage?.since ?? Date.now() };
        await this.saveState(report, { ...state, outage }, true);
        throw new FreshcorpusError('site', outage.reason);
      })
      .finally(() => site.close());
    await blobs.flush();

    const publication = await this.inTurn(() => this.publish(source, destination, result, base));
    if (!publication) return false;
    await this.saveState(report, publication.state, true);
    report.crawl = { ...crawlReport(result, publication, site), ...(await this.summary(source, publication)) };
    report.notices.push(...result.notices, ...publication.notices);
    report.errors.push(...result.errors);
    return true;
  }

  private async publish(
    source: Source,
    destination: Destination,
    { changes, state }: CrawlResult,
    base: string | undefined,
  ): Promise<Publication | undefined> {
    if (!this.isDry) {
      const publication = await destination.publish(changes, state);
      this.tip = publication?.commit ?? this.tip;
      return publication;
    }
    if (!source.review && changes.length > 0)
      this.tip = await commitChanges(this.workspace.repository, source.name, this.tip ?? base, changes);
    return { changes: await destination.preview(changes, state), state, notices: [] };
  }

  private async summary(source: Source, { changes, state }: Publication): Promise<Pick<CrawlReport, 'summary'>> {
    return this.isDry && changes.length > 0
      ? { summary: (await describeChanges(this.workspace, source, changes, state)).text }
      : {};
  }

  private async saveState({ name, notices }: SourceReport, state: SourceState, share: boolean): Promise<void> {
    const { states, publishing, blobs } = this.workspace;
    if (this.isDry) return blobs.flush();
    await states.save(name, state);
    if (!share || publishing === 'local') return;
    await states.push(name).catch((error: unknown) => {
      notices.push(`The crawl state could not be pushed, so the next run elsewhere starts cold. ${messageOf(error)}`);
    });
  }
}

function crawlReport(
  result: CrawlResult,
  { changes, state, commit, review }: Publication,
  { client }: Site,
): CrawlReport {
  const pages = byKind(changes);
  const refOf = ({ url, path }: PageChange): PageRef => ({ url, path });
  const troubles = [...state.troubles]
    .filter(([path, { kind }]) => result.troubled.has(path) || kind === 'uncommitted')
    .map(([, trouble]) => trouble);
  return {
    checked: result.checked,
    requests: client.traffic.requests,
    not_modified: client.traffic.notModified,
    bytes: client.traffic.bytes,
    added: pages.added.map(refOf),
    changed: pages.changed.map(refOf),
    moved: pages.moved.map((change) => ({ ...refOf(change), from: change.movedFrom ?? '' })),
    removed: pages.removed.map(refOf),
    held: troubles.flatMap(({ url, reason, kind }) => (kind ? { url, reason, kind } : [])),
    failed: troubles.flatMap(({ url, reason, kind }) => (kind ? [] : { url, reason })),
    skipped: result.skips.map(({ url, reason }) => ({ url, reason })),
    unlinked: result.unlinked,
    commit,
    review,
  };
}
