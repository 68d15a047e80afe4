/** A failure we expect. Its message names the cause and the remedy, and is shown without a stack. */
export declare class FreshcorpusError extends Error {
    readonly name = "FreshcorpusError";
    readonly code: ErrorCode;
    constructor(code: ErrorCode, message: string, options?: ErrorOptions);
}

/** `usage` and `config` mean that nothing can work until the user changes something; the rest name what failed. */
export type ErrorCode = 'usage' | 'config' | 'site' | 'git' | 'github' | 'embedder' | 'store' | 'chat' | 'limit' | 'busy';

export interface Citation extends SearchResult {
    /** As in the answer's `[1]`. */
    number: number;
}

export interface SearchResult extends PageTimes {
    /** Empty for a file that a person added without one. */
    url: string;
    title: string;
    /** The headings above the text, joined by ` > `. */
    section: string;
    /** Markdown. */
    text: string;
    /** Higher is better. Scores compare only within one search. */
    score: number;
    source: string;
    /** The page's file, from the repository's root. */
    path: string;
    lang: string;
    metadata: Record<string, string>;
    /** A commit in which `path` holds this text. Null for text that came straight from the site. */
    commit: string | null;
    live?: LiveOutcome;
}

export interface PageTimes {
    /** The publisher's claim. */
    source_modified_time: string | null;
    /** The last valid fetch, a 304 included. */
    retrieved_time: string | null;
    /** When the content was seen to have changed. */
    content_changed_time: string | null;
    /** When that version became searchable. */
    queryable_time: string | null;
    /** Past its contract, or not known to be within it. */
    stale: boolean;
}

/**
 * What a look at the site found. `changed` and `unreviewed` both mean new content, the latter in a source with
 * `review: true`. `held`: the gate refused what the site sent. `failed`: the page could not be had in time.
 */
export type LiveOutcome = 'unchanged' | 'changed' | 'unreviewed' | 'gone' | 'held' | 'failed';

/** A corpus whose model and store stay open. It sees later refreshes and edits of the config. */
export interface Corpus {
    search(query: string, options?: SearchOptions): Promise<Findings>;
    ask(question: string, options?: AskOptions): Promise<Answer>;
    /** A whole page, by its URL or its file's path. */
    read(url: string, options?: ReadOptions): Promise<PageText>;
    /** Every version of a page. */
    history(url: string): Promise<History>;
    /** How a page differs between two commits or dates; by default, its last change. */
    diff(url: string, range?: {
        from?: string;
        to?: string;
    }): Promise<PageDiff>;
    /** The pages that have changed since a commit, a date or an age such as `7d`. */
    changes(since: string, options?: {
        source?: string;
    }): Promise<Changes>;
    /** How the sources stand against their freshness contracts. */
    status(options?: {
        source?: string;
    }): Promise<Status>;
    refresh(options?: RefreshOptions): Promise<Report>;
    /** Waits for the calls in progress. Until it is called, the process may stay alive. */
    close(): Promise<void>;
}

export interface SearchOptions {
    /** How many results, up to 100. Default: 5. */
    limit?: number;
    /** Only this source, or these. */
    source?: string | string[];
    /** Only pages in this language. `en` also matches `en-GB`. */
    lang?: string;
    /** Only sources that have all of this `metadata`. */
    meta?: Record<string, string>;
    /** Search the corpus as it was at this commit, tag or date. */
    asOf?: string;
    /** First check the hit pages that are past their `max_age` against their sites. */
    live?: boolean;
    /** The seconds that `live` may take. Default: 5. */
    within?: number;
}

export interface Findings {
    results: SearchResult[];
    /** With `asOf`: the commit that was searched, and what had to be embedded for it. */
    as_of?: {
        commit: string;
        embedded: Spending;
    };
    /** With `live`: the pages that were checked, and what had to be embedded for them. */
    live?: {
        checks: LiveCheck[];
        embedded: Spending;
    };
}

export interface Spending {
    chunks: number;
    tokens: number;
    /** Absent where the model's price is not known. */
    dollars?: number;
}

export interface LiveCheck {
    url: string;
    outcome: LiveOutcome;
    reason?: string;
}

export interface AskOptions extends SearchOptions {
    /** Given the answer piece by piece, as it arrives. */
    onText?: (text: string) => void;
}

export interface Answer extends Omit<Findings, 'results'> {
    /** False if the corpus has no answer, and `answer` says so. */
    answered: boolean;
    answer: string;
    /** The passages that the answer cites. */
    citations: Citation[];
    model: string;
    /** Reasons to doubt the answer. */
    notices: string[];
}

export interface ReadOptions extends Pick<SearchOptions, 'asOf' | 'within'> {
    /** Fetch the page from its site, whatever its age. */
    live?: boolean;
}

export interface PageText extends PageTimes, Pick<SearchResult, 'url' | 'title' | 'source' | 'path' | 'commit'> {
    /** The whole page, in Markdown. */
    text: string;
    live?: LiveCheck;
}

export interface History {
    /** Where the page is now, or last was. */
    url: string;
    path: string;
    source: string;
    /** Newest first. */
    versions: PageVersion[];
    notices: string[];
}

export interface PageVersion {
    /** The commit that brought it to the corpus branch, and when that was made. */
    commit: string;
    time: string;
    /** `oldest`: the first that a shallow clone has, which may have been made by any earlier commit. */
    kind: ChangedPage['kind'] | 'oldest';
    cause: Cause;
    url: string;
    path: string;
    /** The address, or for a file with none the path, that it had before a move. */
    moved_from: string | null;
    title: string;
    content_hash: string | null;
    content_changed_time: string | null;
    source_modified_time: string | null;
    /** Empty where the page was added or removed whole. */
    sections: SectionSummary[];
}

export interface ChangedPage extends Pick<PageVersion, 'url' | 'path' | 'moved_from' | 'title' | 'sections'> {
    kind: 'added' | 'changed' | 'moved' | 'removed';
    source: string;
    content_changed_time: string | null;
}

/**
 * Who changed a page. `site`: the publisher. `rules`: our settings or extractor, reading the same bytes. `person`:
 * an edit in git. `unknown`: the site or our rules, in a commit whose message no longer says which.
 */
export type Cause = 'site' | 'rules' | 'person' | 'unknown';

export interface SectionSummary {
    /** The trail, as `Plans > Team`; empty above the first heading. */
    heading: string;
    kind: 'added' | 'removed' | 'changed';
}

export interface PageDiff {
    url: string;
    /** Null where the page did not exist. */
    from: Snapshot | null;
    to: Snapshot | null;
    /** Who made the versions after `from`, up to `to`. */
    causes: Cause[];
    sections: SectionDiff[];
    notices: string[];
}

/** A page as one commit has it. */
export interface Snapshot {
    commit: string;
    url: string;
    path: string;
    title: string;
    content_changed_time: string | null;
}

export interface SectionDiff extends SectionSummary {
    /** Just the lines that differ. */
    before: string;
    after: string;
}

export interface Changes {
    /** Commits; `from` is null if the corpus began later. */
    from: string | null;
    to: string;
    pages: ChangedPage[];
    /** How many more pages changed than are listed. */
    omitted: number;
    notices: string[];
}

/** How the sources stand against their freshness contracts. Times are ISO 8601, and spans are in seconds. */
export interface Status {
    /** Every source is. */
    ok: boolean;
    checked_time: string;
    sources: SourceStatus[];
    notices: string[];
}

export interface SourceStatus {
    name: string;
    /** Fresh, or in a breach that only warns. */
    ok: boolean;
    /** `unknown`: nothing is known to be late, yet freshness cannot be shown. That is a breach too. */
    verdict: 'fresh' | 'late' | 'unknown';
    on_breach: 'fail' | 'warn';
    max_age: number;
    pages: number;
    /** The share of its limit that the page nearest to it has used; above 1 in a breach. */
    contract_used: number;
    /** Since each page's last valid fetch. */
    observation_age: Spread | null;
    /** From a change being seen to its being searchable. In a run's report, of the pages that the run indexed. */
    ingestion_lag: Spread | null;
    /** How many pages each stage holds up, late or not yet. */
    waiting: Record<Stage, number>;
    /** Worst first. */
    late: LatePage[];
    /** Breaches that concern the source as a whole. */
    problems: Problem[];
    probes: ProbeResult[];
    /** When the store was last compared with git. */
    synced_time: string | null;
    notices: string[];
}

export interface Spread {
    median: number;
    p95: number;
    worst: number;
}

export type Stage = (typeof STAGES)[number];

/** The stages on a change's way from the site to the index, in order. */
declare const STAGES: readonly ['fetch', 'gate', 'review', 'index'];

export interface LatePage extends Problem {
    /** Empty for a person's file that names none. */
    url: string;
    path: string;
    /** Null where it is not known. */
    age: number | null;
    limit: number;
    /** At the gate: what it is held for. */
    hold?: HoldKind;
}

export interface Problem {
    stage: Stage;
    reason: string;
}

export type HoldKind = 'challenge' | 'login' | 'error' | 'soft-404' | 'shell' | 'partial' | 'select' | 'must-contain' | 'too-short' | 'collapsed' | 'redirect' | 'mass-removal' | 'uncommitted';

export interface ProbeResult {
    question: string;
    ok: boolean;
    /** What the top results lack of `must_contain`, and hold of `must_not_contain`. */
    missing: string[];
    forbidden: string[];
}

export interface RefreshOptions {
    /** Only this source. */
    source?: string;
    /** Only these pages, and new pages that they link to. */
    urls?: string[];
    /** Only pages whose contract would lapse before the next scheduled run, or that a sitemap or feed flags. */
    due?: boolean;
    /** Fetch and convert every page, whatever its validators say. */
    full?: boolean;
    /** Take what the gate would hold. */
    accept?: boolean;
    /** Empty the store and embed everything anew. */
    rebuild?: boolean;
    /** Say what would be done, and do none of it. */
    dryRun?: boolean;
}

/** What a run did. It is what `--json` prints, what the library returns and what the Action's report file holds. */
export interface Report {
    /** Everything asked for was done, and nothing is held or out of contract. */
    ok: boolean;
    /** Some page changed, in the corpus or in a proposal. */
    changed: boolean;
    dry_run: boolean;
    branch: string;
    /** The last commit that this run made on the branch. */
    commit?: string;
    /** Absent if nothing was indexed. */
    store?: string;
    sources: SourceReport[];
    /** How the run left the sources that it worked on. Absent in a dry run, which leaves them as they were. */
    freshness?: Status;
    cost: Cost;
    notices: string[];
    errors: string[];
}

export interface SourceReport {
    name: string;
    crawl?: CrawlReport;
    index?: IndexReport;
    notices: string[];
    errors: string[];
}

export interface CrawlReport {
    /** Addresses asked for. */
    checked: number;
    requests: number;
    not_modified: number;
    bytes: number;
    added: PageRef[];
    changed: PageRef[];
    moved: (PageRef & {
        from: string;
    })[];
    removed: PageRef[];
    /** Kept as they were by the gate. */
    held: (PageProblem & {
        kind: HoldKind;
    })[];
    /** Kept as they were, for they could not be fetched. */
    failed: PageProblem[];
    /** Addresses that are no pages. */
    skipped: PageProblem[];
    /** After a full pass: pages that still exist, though nothing links to them. */
    unlinked: string[];
    commit?: string;
    review?: {
        branch: string;
        url?: string;
        waiting: number;
        declined: number;
    };
    /** In a dry run: the changes, as a pull request would describe them. */
    summary?: string;
}

export interface PageRef {
    url: string;
    path: string;
}

export interface PageProblem {
    url: string;
    reason: string;
}

export interface IndexReport {
    /** `current`: nothing to do. `diff`: the changed files were compared. `reconcile`: all were. */
    method: 'current' | 'diff' | 'reconcile';
    commit?: string;
    /** What the store now holds of the source. */
    chunks: number;
    tokens: number;
    chunks_embedded: number;
    tokens_embedded: number;
    chunks_written: number;
    chunks_removed: number;
    /** The changed pages, whole. */
    page_chunks: number;
    page_tokens: number;
}

export interface Cost {
    seconds: number;
    requests: number;
    bytes: number;
    embedded: Spending;
    /** What re-embedding the changed pages, or everything, would have cost. */
    if_changed_pages: Spending;
    if_everything: Spending;
}

/** Crawls the sources, commits what changed, and indexes it. A failure after the start is in the report. */
export declare function refresh(options?: RefreshOptions & WorkspaceOptions): Promise<Report>;

export interface WorkspaceOptions {
    /** A folder of the corpus repository. Default: the current one. */
    cwd?: string;
    /** Where keys are looked up. Default: `process.env`. */
    env?: Environment;
    /** Push commits and crawl state, and open pull requests. */
    push?: boolean;
    progress?: Progress;
}

/** Where keys and `${NAME}` references are looked up. */
export type Environment = Record<string, string | undefined>;

/** Told of long work as it goes: `progress('docs: crawling', 120, 800)`. */
export type Progress = (activity: string, done?: number, total?: number) => void;

/** One search. For many, `openCorpus` spares loading the model each time. */
export declare function search(query: string, options?: SearchOptions & WorkspaceOptions): Promise<Findings>;

/** An answer with citations, from the config's `chat` model. */
export declare function ask(question: string, options?: AskOptions & WorkspaceOptions): Promise<Answer>;

/** Opens nothing until the first call, which is also where a faulty config shows. */
export declare function openCorpus(options?: WorkspaceOptions): Corpus;

export {};
