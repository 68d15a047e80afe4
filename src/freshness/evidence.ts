import pMap from 'p-map';
import type { Source } from '../config/types.ts';
import { isPagePath, pagePath } from '../corpus/paths.ts';
import type { SourceState } from '../corpus/state.ts';
import { type KnownPage, KnownPages } from '../crawl/known.ts';
import type { Blobs } from '../git/blobs.ts';
import type { Files } from '../git/trees.ts';
import type { Unindexed } from './backlog.ts';
import type { PageFacts, Wait } from './clocks.ts';

/** All that is on record about a source. */
export interface Records {
  source: Source;
  state: SourceState;
  files: Files;
  backlog: Map<string, Unindexed>;
  backlogReason: string;
}

/** Sets the crawl state, git and the store side by side, page by page. */
export class Evidence {
  readonly state: SourceState;
  private readonly records: Records;
  private readonly known: KnownPages;

  constructor(records: Records, blobs: Blobs) {
    this.records = records;
    this.state = records.state;
    this.known = new KnownPages(records.source, records.files, records.state, blobs);
  }

  /** Every page that git, the crawl or the store knows of. No file is read of which the state tells all. */
  async all(): Promise<PageFacts[]> {
    const { source, files, state, backlog } = this.records;
    const plain: PageFacts[] = [];
    const others = new Set([...state.troubles.keys(), ...state.reviews.keys(), ...backlog.keys()]);
    for (const [path, blob] of files) {
      const seen = state.pages.get(path);
      if (seen?.blob === blob && !others.has(path)) plain.push({ path, url: seen.url, retrieved: seen.retrieved });
      else if (isPagePath(path)) others.add(path);
    }
    if (state.pages.size > plain.length) for (const path of state.pages.keys()) if (!files.has(path)) others.add(path);
    const owed = [...new Map(state.owed.map((url) => [pagePath(source.name, url), url]))]
      .filter(([path]) => !files.has(path) && !others.has(path) && !state.skips.has(path))
      .map(([path, url]) => ({ path, url, unseen: { since: state.savedAt, reason: 'no crawl has got to it yet' } }));
    return [...plain, ...(await pMap(others, (path) => this.about(path), { concurrency: 1000 })), ...owed];
  }

  async about(path: string): Promise<PageFacts> {
    const { state, backlog } = this.records;
    const file = await this.known.get(path);
    const [seen, trouble, review] = [state.pages.get(path), state.troubles.get(path), state.reviews.get(path)];
    const url = file?.url ?? (seen ?? trouble ?? review ?? backlog.get(path)?.served)?.url ?? '';
    const isMerged = review?.contentHash === file?.contentHash && (!file || file.storedUrl === review?.url);
    const open = isMerged ? undefined : review;
    const facts: PageFacts = { path, url, trouble, backlog: this.backlogOf(path, file) };
    if (open?.status === 'waiting')
      facts.review = { since: open.since, reason: `it waits in ${state.pullRequest ?? 'the review branch'}` };
    if (file?.state || (open && open.contentHash === seen?.contentHash)) facts.retrieved = seen?.retrieved;
    else facts.unseen = this.whyUnseen(path, file);
    return facts;
  }

  private whyUnseen(path: string, file: KnownPage | undefined): PageFacts['unseen'] {
    const { state, files } = this.records;
    const seen = state.pages.get(path);
    if (file) return { reason: seen ? 'its file is not the version last fetched' : 'no fetch of it is on record' };
    const since = state.troubles.get(path)?.since ?? seen?.retrieved;
    // A person's file needs no fetch, nor does a page that is gone.
    return files.has(path) || since === undefined ? undefined : { since, reason: 'it was fetched but not committed' };
  }

  private backlogOf(path: string, file: KnownPage | undefined): Wait | undefined {
    const { source, state, backlog, backlogReason: reason } = this.records;
    const { committed, served } = backlog.get(path) ?? {};
    if (committed === undefined) return undefined;
    // Time in review has a bound of its own, so the clock starts at the merge. A fast-forward leaves no date.
    if (source.review) return { reason, since: Math.max(committed, state.reviews.has(path) ? state.savedAt : 0) };
    // The site may have changed right after the last fetch that found what is served.
    const confirmed = served?.contentHash === file?.contentHash ? undefined : file?.state?.unchangedUntil;
    return { reason, since: Math.min(committed, confirmed ?? committed) };
  }
}
