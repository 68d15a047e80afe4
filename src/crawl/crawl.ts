import { FreshcorpusError } from '../base/errors.ts';
import type { Progress } from '../base/progress.ts';
import { count } from '../base/text.ts';
import { SECOND } from '../base/time.ts';
import { requestUrl } from '../base/url.ts';
import type { PageChange } from '../corpus/change.ts';
import { pagePath } from '../corpus/paths.ts';
import { NEVER, type Skip, type SourceState } from '../corpus/state.ts';
import type { Blobs } from '../git/blobs.ts';
import type { Files } from '../git/trees.ts';
import { THREADS } from './converter.ts';
import { type Decision, decide, type Policy } from './decide.ts';
import { type Address, Frontier } from './frontier.ts';
import { type KnownPage, KnownPages, rulesOf } from './known.ts';
import { Ledger } from './ledger.ts';
import type { Visit } from './outcome.ts';
import { isDue, isFullPassDue, type Listings, readSiteListings, startPages } from './seeds.ts';
import type { Site } from './site.ts';
import { judgeStart, type StartVerdict } from './start.ts';
import { Traps } from './traps.ts';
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

const FEEDS_PER_CRAWL = 5;
const FIRST_CHECKPOINT = 2 * SECOND;

/** One crawl of one source. It writes blobs but no commit: publishing its changes is up to the caller. */
export class Crawl {
  private readonly site: Site;
  private readonly base: CrawlBase;
  private readonly request: CrawlRequest;
  private readonly isFull: boolean;
  private readonly pages: KnownPages;
  private readonly frontier: Frontier;
  private readonly ledger: Ledger;
  private readonly traps: Traps;
  private readonly policy: Policy;
  /** The paths that the user named, in the config or for this run. */
  private readonly starts: Set<string>;
  private readonly feeds = new Set<string>();
  private readonly notices: string[] = [];
  private readonly verdicts: StartVerdict[] = [];
  /** How many more pages `max_pages` allows, and the addresses left out for want of room. */
  private room: number;
  private readonly overflow: string[] = [];

  constructor(site: Site, base: CrawlBase, request: CrawlRequest) {
    const { source, scope } = site;
    const { state, blobs } = base;
    this.site = site;
    this.base = base;
    this.request = request;
    this.isFull = !request.urls && (Boolean(request.full) || isFullPassDue(state, Date.now()));
    const drafts = state.drafts.map((path): [string, string] => [path, state.pages.get(path)?.blob ?? '']);
    this.pages = new KnownPages(source, new Map([...drafts, ...base.files]), state, blobs);
    this.frontier = new Frontier(source.name, scope);
    this.ledger = new Ledger(base.files, state, blobs);
    this.room = source.maxPages - this.pages.files.size;
    this.traps = new Traps(state.traps);
    this.starts = new Set(startPages(source).map((url) => pagePath(source.name, url)));
    const named = new Set(request.urls?.map((url) => pagePath(source.name, url)));
    const isNamed = (path: string): boolean => named.has(path);
    this.policy = { accept: Boolean(request.accept), review: source.review, origin: scope.origin, isNamed };
  }

  async run(): Promise<CrawlResult> {
    const startedAt = Date.now();
    const { ledger, frontier } = this;
    const { sitemaps } = await this.site.readRobots();
    for (const url of this.request.urls ?? []) frontier.add(requestUrl(url) ?? url);
    const known = this.request.urls ? [] : await this.seed(sitemaps);
    await this.drain();
    const feeds = [...this.feeds].filter((url) => !ledger.state.listings.includes(url));
    if (feeds.length > 0 && this.site.source.follow && !this.request.urls) {
      this.takeListings(await readSiteListings(this.site, feeds));
      await this.drain();
    }

    const changes = await ledger.close(this.pages, this.policy, this.verdicts.find(({ alarm }) => alarm)?.alarm);
    const { state } = ledger;
    const isEmpty = state.pages.size === 0 && this.pages.files.size === 0;
    if (isEmpty && !this.request.urls && ledger.troubled.size === 0)
      throw new FreshcorpusError('site', this.whyEmpty());
    for (const path of this.traps.cut) {
      this.notices.push(
        `Stopped following links under ${path}, which go on without saying anything new. Exclude it, or list its pages in a sitemap.`,
      );
    }
    const isListed = ({ path }: KnownPage): boolean => frontier.linked.has(path) || this.starts.has(path);
    return {
      changes,
      state: {
        ...state,
        drafts: [],
        owed: [...new Set([...(this.request.urls ? state.owed : []), ...this.overflow])],
        traps: [...new Set([...state.traps, ...this.traps.cut])],
        lastFullPass: this.isFull ? startedAt : state.lastFullPass,
        outage: undefined,
      },
      checked: frontier.settled,
      troubled: ledger.troubled,
      skips: [...ledger.skips.values()],
      unlinked: this.isFull
        ? known.filter((page) => state.pages.has(page.path) && !isListed(page)).map(({ url }) => url)
        : [],
      notices: this.notices,
      errors: [
        ...this.verdicts.flatMap(({ problem, isTolerable }) => (problem && !isTolerable ? problem : [])),
        ...(this.overflow.length > 0 ? [this.tooManyPages()] : []),
      ],
    };
  }

  private whyEmpty(): string {
    const fallback = `No page was found from ${this.site.source.urls[0]}. Check the source's url, include and exclude.`;
    return this.verdicts.find(({ problem }) => problem)?.problem ?? fallback;
  }

  private tooManyPages(): string {
    const { name, maxPages } = this.site.source;
    return `The site has more than the limit of ${count(maxPages, 'page')}. Narrow sources.${name} with "exclude", or raise its "max_pages".`;
  }

  /** Fills the frontier for a crawl of the whole source, and gives the pages that it has already. */
  private async seed(sitemaps: string[]): Promise<KnownPage[]> {
    const { source, scope } = this.site;
    const { frontier, ledger } = this;
    const { state } = this.base;
    const [known, listings] = await Promise.all([
      this.pages.all(),
      source.follow ? readSiteListings(this.site, sitemaps, state.listings) : undefined,
    ]);
    const rules = rulesOf(source);
    const { dueWithin } = this.request;
    for (const page of known) {
      if (page.state) this.traps.remember(page.url, page.state.textHash);
      const mayWait = dueWithin !== undefined && !this.isFull && page.state?.rules === rules;
      if (!scope.includes(page.url))
        ledger.remove(page, { kind: 'remove', reason: 'it is outside the configured scope' });
      else if (!mayWait || isDue(page, scope, state, dueWithin, listings?.entries.get(page.url)))
        frontier.add(page.url, page.path);
      else frontier.claim(page.path);
    }
    for (const url of [...startPages(source), ...state.owed.filter((owed) => scope.includes(owed))]) frontier.add(url);

    if (this.isFull) ledger.forgetStrangers();
    const retries = [...ledger.state.skips].filter(([, skip]) => skip.retry <= Date.now());
    // Pages that the state knows and git does not were never published, or were deleted by hand.
    for (const [path, { url }] of [...state.pages, ...ledger.state.troubles, ...retries]) {
      if (scope.includes(url)) frontier.add(url, path);
      else if (!this.pages.files.has(path)) ledger.forget(path);
    }
    ledger.state.listings = [];
    if (listings) this.takeListings(listings);
    return known;
  }

  private takeListings({ entries, read, problems }: Listings): void {
    const { state } = this.ledger;
    if (entries.size > this.site.source.maxPages) throw new FreshcorpusError('limit', this.tooManyPages());
    for (const { url, path } of this.frontier.unclaimed([...entries.keys()])) {
      if (!state.skips.has(path)) this.frontier.add(url, path);
    }
    state.listings = [...new Set([...state.listings, ...read])];
    for (const { url, reason } of problems)
      this.notices.push(`${url} could not be read (${reason}); pages that only it lists may be missing.`);
  }

  private async drain(): Promise<void> {
    const { frontier, ledger, base } = this;
    const { source } = this.site;
    const visitor = new Visitor(this.site, this.pages);
    // A first crawl that is resumed keeps what it has fetched, though it is still a full pass.
    const drafts = new Set(base.state.drafts);
    const isAfresh = (path: string): boolean => (this.isFull && !drafts.has(path)) || this.policy.isNamed(path);
    let nextCheckpoint = performance.now() + FIRST_CHECKPOINT;

    const hasNoRoom = (path: string): boolean => this.room < 0 && !this.pages.files.has(path);
    const visitIfRoom = async (address: Address): Promise<Address | Visit> =>
      hasNoRoom(address.path) ? address : visitor.visit(address.url, address.path, isAfresh(address.path));

    for await (const visit of frontier.drain(visitIfRoom, source.concurrency + 2 * THREADS)) {
      if ('outcome' in visit && !hasNoRoom(visit.path)) this.settle(visit, this.starts.has(visit.path));
      else this.overflow.push(visit.url);
      base.progress(`${source.name}: crawling`, frontier.settled + 1, frontier.size);
      if (performance.now() < nextCheckpoint) continue;
      const began = performance.now();
      const { drafts: unsaved } = ledger;
      if (unsaved.length === 0) await base.blobs.flush();
      else
        await base.checkpoint({
          ...ledger.state,
          drafts: unsaved,
          owed: [...base.state.owed, ...this.overflow, ...frontier.waiting],
        });
      // Saving takes longer as the crawl grows, so it is spaced to stay a small share of the time.
      nextCheckpoint = performance.now() + Math.max(FIRST_CHECKPOINT, 20 * (performance.now() - began));
    }
  }

  private settle(visit: Visit, isStart: boolean): void {
    const { outcome, known } = visit;
    const { ledger, frontier } = this;
    const decision = this.decide(visit);
    if (decision.kind === 'write' && !known && this.room-- <= 0) {
      this.overflow.push(visit.url);
      return;
    }
    if (isStart) this.verdicts.push(judgeStart(visit, decision, this.site));
    if (decision.kind === 'skip') ledger.skip(visit, decision.reason, this.retryTime(visit, decision));
    else ledger.record(visit, decision);

    if (outcome.kind === 'redirect' && decision.kind !== 'held' && decision.kind !== 'failed') {
      for (const { url, path } of frontier.unclaimed([outcome.to])) {
        if (!outcome.target) this.admit({ url, path });
        else if (frontier.claim(path)) this.settle(outcome.target, isStart);
      }
    }
    const isDeadEnd =
      decision.kind === 'skip' ? !decision.isPassage : decision.kind === 'held' && decision.hold.kind === 'challenge';
    if (!isDeadEnd) this.follow(visit);
  }

  private decide(visit: Visit): Decision {
    const { path, known, outcome, links } = visit;
    if (!known && this.pages.files.has(path)) {
      return {
        kind: 'skip',
        reason: `${path} has no content_hash, so it is a person's and is left alone`,
        isPassage: true,
      };
    }
    if (!known && outcome.kind === 'content' && this.traps.isEcho(outcome.page.url, outcome.state.textHash, links)) {
      return { kind: 'skip', reason: 'it repeats a page above it' };
    }
    return decide(visit, this.policy);
  }

  private retryTime({ url, path, outcome }: Visit, { isPassage }: { isPassage?: boolean }): number {
    const wasRemoved = !this.isFull && this.base.state.skips.get(path)?.retry === 0;
    if (isPassage || wasRemoved) return 0;
    return outcome.kind === 'refused' ? NEVER : Date.now() + this.site.scope.termsOf(url).maxAge / 2;
  }

  private follow({ url, known, outcome, links, feeds }: Visit): void {
    for (const feed of feeds) if (this.feeds.size < FEEDS_PER_CRAWL) this.feeds.add(feed);
    const found = this.frontier.unclaimed(links);
    const page = outcome.kind === 'content' ? outcome.page : undefined;
    const isUnchanged = known !== undefined && page?.contentHash === known.contentHash;
    const urls = found.map((address) => address.url);
    const worthwhile = new Set(page ? this.traps.prune(url, page.markdown, urls, isUnchanged) : urls);
    for (const address of found) if (worthwhile.has(address.url)) this.admit(address);
  }

  private admit({ url, path }: Address): void {
    // A crawl of named pages goes on to new ones only.
    if (this.request.urls && this.pages.files.has(path)) this.frontier.claim(path);
    else this.frontier.add(url, path);
  }
}
