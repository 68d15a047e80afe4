import { pagePath } from '../corpus/paths.ts';
import type { SourceState } from '../corpus/state.ts';
import { type Decision, decide, type Policy } from './decide.ts';
import { type Address, Frontier } from './frontier.ts';
import type { KnownPages } from './known.ts';
import type { Ledger } from './ledger.ts';
import type { Visit } from './outcome.ts';
import { startPages } from './seeds.ts';
import type { Site } from './site.ts';
import { judgeStart, type StartVerdict } from './start.ts';
import { Traps } from './traps.ts';

export interface SurveyParts {
  site: Site;
  pages: KnownPages;
  ledger: Ledger;
  policy: Policy;
  /** As the crawl found it. */
  state: SourceState;
  /** `full`: a full pass. `named`: only the pages asked for, and new ones. */
  reach: 'full' | 'usual' | 'named';
}

const FEEDS_PER_CRAWL = 5;

/** Takes a crawl's visits one at a time: decides about each, enters that in the ledger, and extends the frontier. */
export class Survey {
  readonly frontier: Frontier;
  readonly traps: Traps;
  /** The paths of the configured addresses, and what became of them. */
  readonly starts: Set<string>;
  readonly verdicts: StartVerdict[] = [];
  /** Announced by pages. */
  readonly feeds = new Set<string>();
  /** Addresses left out because of `max_pages`. */
  readonly overflow: string[] = [];
  private room: number;
  private readonly parts: SurveyParts;

  constructor(parts: SurveyParts) {
    const { source, scope } = parts.site;
    this.parts = parts;
    this.frontier = new Frontier(source.name, scope);
    this.traps = new Traps(parts.state.traps);
    this.starts = new Set(startPages(source).map((url) => pagePath(source.name, url)));
    this.room = source.maxPages - parts.pages.files.size;
  }

  /** False for a new address once the source is full, which then need not be fetched. */
  hasRoomFor(path: string): boolean {
    return this.room >= 0 || this.parts.pages.files.has(path);
  }

  take(visit: Visit | Address): void {
    if ('outcome' in visit && this.hasRoomFor(visit.path)) this.settle(visit, this.starts.has(visit.path));
    else this.overflow.push(visit.url);
  }

  private settle(visit: Visit, isStart: boolean): void {
    const { ledger, site } = this.parts;
    const { outcome, known } = visit;
    const decision = this.decide(visit);
    if (decision.kind === 'write' && !known && this.room-- <= 0) {
      this.overflow.push(visit.url);
      return;
    }
    if (isStart) this.verdicts.push(judgeStart(visit, decision, site));
    if (decision.kind === 'skip')
      ledger.skip(visit, decision.reason, this.retryTime(visit, decision), decision.fingerprint);
    else ledger.record(visit, decision);

    if (outcome.kind === 'redirect' && decision.kind !== 'held' && decision.kind !== 'failed') {
      for (const address of this.frontier.unclaimed([outcome.to])) {
        if (!outcome.target) this.admit(address);
        else if (this.frontier.claim(address.path)) this.settle(outcome.target, isStart);
      }
    }
    if (leadsOn(decision)) this.follow(visit);
  }

  private decide(visit: Visit): Decision {
    const { path, known, outcome, links } = visit;
    if (!known && this.parts.pages.files.has(path)) {
      const reason = `${path} has no content_hash, so it is a person's and is left alone`;
      return { kind: 'skip', reason, isPassage: true };
    }
    if (!known && outcome.kind === 'content' && this.traps.isEcho(outcome.page.url, outcome.state.textHash, links)) {
      return { kind: 'skip', reason: 'it repeats a page above it' };
    }
    return decide(visit, this.parts.policy);
  }

  private retryTime({ url, path, outcome }: Visit, { isPassage }: { isPassage?: boolean }): number {
    const { site, state, reach } = this.parts;
    const wasPage = state.pages.has(path) || (reach !== 'full' && state.skips.get(path)?.retry === 0);
    // A firewall that has taken against us for an hour answers just as a members' area does.
    const isDenial = outcome.kind === 'refused' && outcome.isDenial;
    return isPassage || wasPage || isDenial ? 0 : Date.now() + site.scope.termsOf(url).maxAge / 2;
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
    const { reach, pages } = this.parts;
    if (reach === 'named' && pages.files.has(path)) this.frontier.claim(path);
    else this.frontier.add(url, path);
  }
}

function leadsOn(decision: Decision): boolean {
  if (decision.kind === 'skip') return Boolean(decision.isPassage);
  return decision.kind !== 'held' || decision.hold.kind !== 'challenge';
}
