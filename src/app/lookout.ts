import { FreshcorpusError } from '../base/errors.ts';
import { formatDuration, SECOND } from '../base/time.ts';
import { requestUrl } from '../base/url.ts';
import type { Source } from '../config/types.ts';
import type { Page } from '../corpus/page.ts';
import { pagePath, sourceFolder } from '../corpus/paths.ts';
import { emptyState } from '../corpus/state.ts';
import { Converter } from '../crawl/converter.ts';
import { type Decision, decide } from '../crawl/decide.ts';
import { KnownPages } from '../crawl/known.ts';
import type { Visit } from '../crawl/outcome.ts';
import { Site } from '../crawl/site.ts';
import { judgeStart } from '../crawl/start.ts';
import { Visitor } from '../crawl/visit.ts';
import { judgeRemovals } from '../gate/removals.ts';
import { Blobs } from '../git/blobs.ts';
import { listFiles } from '../git/trees.ts';
import { Deadline } from '../query/deadline.ts';
import { newestCommit } from './cite.ts';
import type { Workspace } from './workspace.ts';

/** What a crawl would make of a page now. */
export type Sighting =
  /** `path` is another than was asked for if the page has moved. An unchanged page is as its file has it. */
  { kind: 'unchanged' | 'changed'; path: string; page: Page } | { kind: 'gone' | 'held' | 'failed'; reason: string };

interface Watch {
  seconds?: number;
  /** Trust no validator. */
  afresh: boolean;
  /** Refuse a page that the clone lacks, for the gate could not compare it with what the index has. */
  storedOnly?: boolean;
  /** The corpus branch, if it is known without asking the remote. */
  branch?: string;
}

interface Post {
  site: Site;
  pages: KnownPages;
  visitor: Visitor;
  removals: number;
  start?: Promise<Visit>;
}

const DEFAULT_SECONDS = 5;
const MAX_SECONDS = 300;
/** For a browser to quit. What takes longer is cleared away unwatched. */
const GRACE = SECOND / 2;

/** Looks at single pages as a crawl would, through the same scope, robots.txt and gate, and writes nothing. */
export class Lookout {
  readonly deadline: Deadline;
  private readonly blobs: Blobs;
  private readonly converter = new Converter();
  private readonly posts = new Map<Source, Promise<Post>>();
  private readonly sites: Site[] = [];
  private readonly looks: Promise<unknown>[] = [];
  private readonly workspace: Workspace;
  private readonly watch: Watch;

  constructor(workspace: Workspace, watch: Watch) {
    this.workspace = workspace;
    this.watch = watch;
    const { seconds = DEFAULT_SECONDS } = watch;
    if (!(seconds > 0 && seconds <= MAX_SECONDS))
      throw new FreshcorpusError('usage', `The time budget must be above 0 and at most ${MAX_SECONDS} seconds.`);
    this.deadline = new Deadline(seconds * SECOND);
    this.blobs = new Blobs(workspace.repository);
  }

  /** Gives up at the deadline. */
  async look(source: Source, url: string): Promise<Sighting> {
    const late = `it was not checked within ${formatDuration(this.deadline.length)}`;
    if (this.deadline.hasPassed) return { kind: 'failed', reason: late };
    const post = this.posts.get(source) ?? this.open(source);
    this.posts.set(source, post);
    const looking = post
      .then((opened) => this.visit(opened, requestUrl(url) ?? url))
      .catch((error: unknown): Sighting => {
        if (error instanceof FreshcorpusError) return { kind: 'failed', reason: error.message };
        throw error;
      });
    this.looks.push(looking);
    const sighting = (await this.deadline.wait(looking)) ?? { kind: 'failed', reason: late };
    if (!('reason' in sighting)) return sighting;
    return { ...sighting, reason: this.sites.reduce((text, site) => site.redact(text), sighting.reason) };
  }

  async close(): Promise<void> {
    // A look that was given up may yet start a thread or a process, so all is released again once it has ended.
    void Promise.allSettled(this.looks).then(() => this.release());
    await new Deadline(GRACE).wait(this.release());
  }

  private release(): Promise<unknown> {
    this.blobs.close();
    const closings = this.sites.flatMap((site) => [site.client.close(), site.close()]);
    return Promise.allSettled([...closings, this.converter.close()]);
  }

  private async open(source: Source): Promise<Post> {
    const { repository, states, env } = this.workspace;
    const site = new Site(source, env, this.converter);
    this.sites.push(site);
    const [files, state] = await Promise.all([
      newestCommit(this.workspace, this.watch.branch).then((commit) =>
        listFiles(repository, commit, sourceFolder(source.name)),
      ),
      this.watch.afresh ? emptyState() : states.load(source.name),
      site.readRobots(),
    ]);
    const pages = new KnownPages(source, files, state, this.blobs);
    return { site, pages, visitor: new Visitor(site, pages), removals: 0 };
  }

  private async visit(post: Post, url: string): Promise<Sighting> {
    const { site, pages, visitor } = post;
    const path = pagePath(site.source.name, url);
    const known = await pages.get(path);
    if (!site.scope.includes(known?.url ?? url))
      return { kind: 'failed', reason: 'it is outside the configured scope' };
    if (!known && pages.files.has(path)) return { kind: 'held', reason: `${path} is a person's file` };
    if (!known && this.watch.storedOnly) return { kind: 'failed', reason: `this clone has no ${path}` };
    return this.judge(post, await visitor.visit(url, path, this.watch.afresh));
  }

  private async judge(post: Post, visit: Visit): Promise<Sighting> {
    const { path, known, outcome } = visit;
    const decision = decideOn(visit, post.site);
    if (decision.kind === 'held') return { kind: 'held', reason: decision.hold.reason };
    if (decision.kind === 'failed') return decision;
    if (decision.kind === 'remove' || decision.kind === 'skip') {
      if (outcome.kind === 'redirect' && post.site.mayFetch(outcome.to)) {
        const there = pagePath(post.site.source.name, outcome.to);
        const target = outcome.target ?? (await post.visitor.visit(outcome.to, there, this.watch.afresh));
        if (target.outcome.kind !== 'redirect') return this.judge(post, target);
      }
      return known ? this.judgeRemoval(post, decision.reason) : { kind: 'failed', reason: decision.reason };
    }
    if (decision.kind === 'write' && decision.content.page.contentHash !== known?.contentHash)
      return { kind: 'changed', path, page: decision.content.page };
    const page = await post.pages.read(path);
    return page ? { kind: 'unchanged', path, page } : { kind: 'failed', reason: `${path} cannot be read` };
  }

  /** A deployment that answers 404 everywhere shows in its start page, or in the share of pages that are gone. */
  private async judgeRemoval(post: Post, reason: string): Promise<Sighting> {
    const { site, pages, visitor } = post;
    const [url] = site.source.urls;
    post.removals++;
    post.start ??= visitor.visit(url, pagePath(site.source.name, url), false);
    const start = await post.start;
    const hold = judgeRemovals(post.removals, pages.files.size) ?? judgeStart(start, decideOn(start, site), site).alarm;
    return hold ? { kind: 'held', reason: `${reason}, and ${hold.reason}` } : { kind: 'gone', reason };
  }
}

/** No reviewer sees a live page, so whatever the gate doubts is held. */
function decideOn(visit: Visit, { scope }: Site): Decision {
  return decide(visit, { accept: false, review: false, isNamed: () => false, origin: scope.origin });
}
