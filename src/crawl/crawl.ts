import { FreshcorpusError } from '../base/errors.ts';
import type { Progress } from '../base/progress.ts';
import { count } from '../base/text.ts';
import { SECOND } from '../base/time.ts';
import { requestUrl } from '../base/url.ts';
import type { Source } from '../config/types.ts';
import type { PageChange } from '../corpus/change.ts';
import { pagePath } from '../corpus/paths.ts';
import type { Skip, SourceState } from '../corpus/state.ts';
import type { Blobs } from '../git/blobs.ts';
import type { Files } from '../git/trees.ts';
import { THREADS } from './converter.ts';
import type { Policy } from './decide.ts';
import type { Address } from './frontier.ts';
import { type KnownPage, KnownPages, rulesOf } from './known.ts';
import { Ledger } from './ledger.ts';
import type { Visit } from './outcome.ts';
import { isDue, isFullPassDue, type Listings, readSiteListings, startPages } from './seeds.ts';
import type { Site } from './site.ts';
import { Survey } from './survey.ts';
import { Visitor } from './visit.ts';

export interface CrawlRequest {
  /** Only these pages, and the new pages they lead to. */
  urls?: string[];
  full?: boolean;
  accept?: boolean;
  /** Only pages whose contract could lapse within this many milliseconds. */
  dueWithin?: number;
}

export interface CrawlBase {
  /** The source's files, against which changes are made. */
  files: Files;
  state: SourceState;
  blobs: Blobs;
  progress: Progress;
  /** Saves the state of an unfinished crawl. */
  checkpoint(state: SourceState): Promise<void>;
}

export interface CrawlResult {
  changes: PageChange[];
  state: SourceState;
  /** Addresses asked for. */
  checked: number;
  /** The paths among `state.troubles` that this crawl met. */
  troubled: Set<string>;
  skips: Skip[];
  /** After a full pass: pages that still exist, though nothing links to them. */
  unlinked: string[];
  notices: string[];
  /** What left the crawl incomplete. */
  errors: string[];
}

const CHECKPOINT_EVERY = 2 * SECOND;

/** One crawl of one source. It writes blobs but no commit: publishing its changes is up to the caller. */
export class Crawl {
  private readonly site: Site;
  private readonly base: CrawlBase;
  private readonly request: CrawlRequest;
  private readonly isFull: boolean;
  private readonly pages: KnownPages;
  private readonly ledger: Ledger;
  private readonly policy: Policy;
  private readonly survey: Survey;
  private readonly notices: string[] = [];

  constructor(site: Site, base: CrawlBase, request: CrawlRequest) {
    const { source, scope } = site;
    const { state, blobs } = base;
    this.site = site;
    this.base = base;
    this.request = request;
    this.isFull = !request.urls && (Boolean(request.full) || isFullPassDue(state, Date.now()));
    const drafts = state.drafts.map((path): [string, string] => [path, state.pages.get(path)?.blob ?? '']);
    this.pages = new KnownPages(source, new Map([...drafts, ...base.files]), state, blobs);
    this.ledger = new Ledger(base.files, state, blobs);
    const named = new Set(request.urls?.map((url) => pagePath(source.name, url)));
    const isNamed = (path: string): boolean => named.has(path);
    this.policy = { accept: Boolean(request.accept), review: source.review, origin: scope.origin, isNamed };
    const reach = request.urls ? 'named' : this.isFull ? 'full' : 'usual';
    this.survey = new Survey({ site, pages: this.pages, ledger: this.ledger, policy: this.policy, state, reach });
  }

  async run(): Promise<CrawlResult> {
    const startedAt = Date.now();
    const { ledger, site, request } = this;
    const { frontier, verdicts, traps, overflow, starts } = this.survey;
    const { sitemaps } = await site.readRobots();
    for (const url of request.urls ?? []) frontier.add(requestUrl(url) ?? url);
    const known = request.urls ? [] : await this.seed(sitemaps);
    await this.drain();
    const feeds = [...this.survey.feeds].filter((url) => !ledger.state.listings.includes(url));
    if (feeds.length > 0 && site.source.follow && !request.urls) {
      this.takeListings(await readSiteListings(site, feeds));
      await this.drain();
    }

    const changes = await ledger.close(this.pages, this.policy, verdicts.find(({ alarm }) => alarm)?.alarm);
    const { state, troubled } = ledger;
    if (state.pages.size + this.pages.files.size + troubled.size === 0 && !request.urls) {
      const fallback = `No page was found from ${site.source.urls[0]}. Check the source's url, include and exclude.`;
      throw new FreshcorpusError('site', verdicts.find(({ problem }) => problem)?.problem ?? fallback);
    }
    const isUnlinked = ({ path }: KnownPage): boolean =>
      this.isFull && state.pages.has(path) && !frontier.linked.has(path) && !starts.has(path);
    return {
      changes,
      state: {
        ...state,
        drafts: [],
        owed: [...new Set([...(request.urls ? state.owed : []), ...overflow])],
        traps: [...new Set([...state.traps, ...traps.cut])],
        lastFullPass: this.isFull ? startedAt : state.lastFullPass,
        outage: undefined,
      },
      checked: frontier.settled,
      troubled,
      skips: [...ledger.skips.values()],
      unlinked: known.filter(isUnlinked).map(({ url }) => url),
      notices: [...this.notices, ...[...traps.cut].map(endlessLinks)],
      errors: [
        ...verdicts.flatMap(({ problem, isTolerable }) => (problem && !isTolerable ? problem : [])),
        ...(overflow.length > 0 ? [tooManyPages(site.source)] : []),
      ],
    };
  }

  /** Fills the frontier for a crawl of the whole source, and gives the pages that it has already. */
  private async seed(sitemaps: string[]): Promise<KnownPage[]> {
    const { source, scope } = this.site;
    const { ledger } = this;
    const { frontier, traps } = this.survey;
    const { state } = this.base;
    const [known, listings] = await Promise.all([
      this.pages.all(),
      source.follow ? readSiteListings(this.site, sitemaps, state.listings) : undefined,
    ]);
    const rules = rulesOf(source);
    const { dueWithin } = this.request;
    const mayWait = (page: KnownPage): boolean =>
      dueWithin !== undefined &&
      !this.isFull &&
      page.state?.rules === rules &&
      !isDue(page, scope, state, dueWithin, listings?.entries.get(page.url));
    for (const page of known) {
      if (page.state) traps.remember(page.url, page.state.textHash);
      if (!scope.includes(page.url))
        ledger.remove(page, { kind: 'remove', reason: 'it is outside the configured scope' });
      else if (mayWait(page)) frontier.claim(page.path);
      else frontier.add(page.url, page.path);
    }
    for (const url of [...startPages(source), ...state.owed.filter((owed) => scope.includes(owed))]) frontier.add(url);

    if (this.isFull) ledger.forgetStrangers();
    const retries = [...ledger.state.skips].filter(([, skip]) => skip.retry <= Date.now());
    // Pages that the state knows and git does not were never published, or were deleted by hand.
    const unpublished = [...state.pages].filter(([path]) => !this.pages.files.has(path));
    for (const [path, { url }] of [...unpublished, ...ledger.state.troubles, ...retries]) {
      if (scope.includes(url)) frontier.add(url, path);
      else if (!this.pages.files.has(path)) ledger.forget(path);
    }
    ledger.state.listings = [];
    if (listings) this.takeListings(listings);
    return known;
  }

  private takeListings({ entries, read, problems }: Listings): void {
    const { state } = this.ledger;
    const { frontier } = this.survey;
    if (entries.size > this.site.source.maxPages) throw new FreshcorpusError('limit', tooManyPages(this.site.source));
    for (const { url, path } of frontier.unclaimed([...entries.keys()]))
      if (!state.skips.has(path)) frontier.add(url, path);
    state.listings = [...new Set([...state.listings, ...read])];
    for (const { url, reason } of problems) {
      this.notices.push(`${url} could not be read (${reason}); pages that only it lists may be missing.`);
    }
  }

  private async drain(): Promise<void> {
    const { survey, base } = this;
    const { frontier } = survey;
    const { source } = this.site;
    const visitor = new Visitor(this.site, this.pages, base.state.skips);
    // A first crawl that is resumed keeps what it has fetched, though it is still a full pass.
    const drafts = new Set(base.state.drafts);
    const isAfresh = (path: string): boolean => (this.isFull && !drafts.has(path)) || this.policy.isNamed(path);
    const visit = async ({ url, path }: Address): Promise<Address | Visit> =>
      survey.hasRoomFor(path) ? visitor.visit(url, path, isAfresh(path)) : { url, path };

    let nextCheckpoint = performance.now() + CHECKPOINT_EVERY;
    for await (const visited of frontier.drain(visit, source.concurrency + 2 * THREADS)) {
      survey.take(visited);
      base.progress(`${source.name}: crawling`, frontier.settled + 1, frontier.size);
      const now = performance.now();
      if (now < nextCheckpoint) continue;
      await this.checkpoint();
      // Saving takes longer as the crawl grows, so it is spaced to stay a small share of the time.
      nextCheckpoint = performance.now() + Math.max(CHECKPOINT_EVERY, 20 * (performance.now() - now));
    }
  }

  private checkpoint(): Promise<void> {
    const { base, survey } = this;
    const { state, drafts } = this.ledger;
    if (drafts.length === 0) return base.blobs.flush();
    return base.checkpoint({
      ...state,
      drafts,
      owed: [...base.state.owed, ...survey.overflow, ...survey.frontier.waiting],
    });
  }
}

function tooManyPages({ name, maxPages }: Source): string {
  return `The site has more than the limit of ${count(maxPages, 'page')}. Narrow sources.${name} with "exclude", or raise its "max_pages".`;
}

function endlessLinks(path: string): string {
  return `Stopped following links under ${path}, which go on without saying anything new. Exclude it, or list its pages in a sitemap.`;
}
