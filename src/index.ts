import { ask as askIn } from './app/ask.ts';
import type { RefreshOptions, WorkspaceOptions } from './app/options.ts';
import { search as searchIn } from './app/search.ts';
import { Session } from './app/session.ts';
import { type Workspace, withWorkspace } from './app/workspace.ts';
import type { Status } from './freshness/status.ts';
import type { Changes, History, PageDiff } from './lineage/results.ts';
import type { Answer, AskOptions, Findings, PageText, ReadOptions, SearchOptions } from './query/results.ts';
import type { Report } from './report/report.ts';

export { FreshcorpusError } from './base/errors.ts';
export type { Citation, SearchResult } from './query/results.ts';
export type {
  Answer,
  AskOptions,
  Changes,
  Findings,
  History,
  PageDiff,
  PageText,
  ReadOptions,
  RefreshOptions,
  Report,
  SearchOptions,
  Status,
  WorkspaceOptions,
};

/** A corpus whose model and store stay open. It sees later refreshes and edits of the config. */
export interface Corpus {
  search(query: string, options?: SearchOptions): Promise<Findings>;
  ask(question: string, options?: AskOptions): Promise<Answer>;
  /** A whole page, by its URL or its file's path. */
  read(url: string, options?: ReadOptions): Promise<PageText>;
  /** Every version of a page. */
  history(url: string): Promise<History>;
  /** How a page differs between two commits or dates; by default, its last change. */
  diff(url: string, range?: { from?: string; to?: string }): Promise<PageDiff>;
  /** The pages that have changed since a commit, a date or an age such as `7d`. */
  changes(since: string, options?: { source?: string }): Promise<Changes>;
  /** How the sources stand against their freshness contracts. */
  status(options?: { source?: string }): Promise<Status>;
  refresh(options?: RefreshOptions): Promise<Report>;
  /** Waits for the calls in progress. Until it is called, the process may stay alive. */
  close(): Promise<void>;
}

/** Crawls the sources, commits what changed, and indexes it. A failure after the start is in the report. */
export async function refresh(options: RefreshOptions & WorkspaceOptions = {}): Promise<Report> {
  const { runJob } = await import('./app/refresh.ts');
  return withWorkspace(options, (workspace) => runJob(workspace, 'refresh', options));
}

/** One search. For many, `openCorpus` spares loading the model each time. */
export function search(query: string, options: SearchOptions & WorkspaceOptions = {}): Promise<Findings> {
  return withWorkspace(options, (workspace) => searchIn(workspace, query, options));
}

/** An answer with citations, from the config's `chat` model. */
export function ask(question: string, options: AskOptions & WorkspaceOptions = {}): Promise<Answer> {
  return withWorkspace(options, (workspace) => askIn(workspace, question, options));
}

/** Opens nothing until the first call, which is also where a faulty config shows. */
export function openCorpus(options: WorkspaceOptions = {}): Corpus {
  const session = new Session(options);
  const inPast = <T>(work: (past: typeof import('./app/history.ts'), workspace: Workspace) => Promise<T>): Promise<T> =>
    session.use(async (workspace) => work(await import('./app/history.ts'), workspace));
  return {
    search: (query, how) => session.use((workspace) => searchIn(workspace, query, how)),
    ask: (question, how) => session.use((workspace) => askIn(workspace, question, how)),
    read: (url, how) => session.use(async (workspace) => (await import('./app/read.ts')).read(workspace, url, how)),
    history: (url) => inPast(({ history }, workspace) => history(workspace, url)),
    diff: (url, range) => inPast(({ diff }, workspace) => diff(workspace, url, range)),
    changes: (since, which) => inPast(({ changesSince }, workspace) => changesSince(workspace, since, which)),
    status: (which) => session.use(async (workspace) => (await import('./app/status.ts')).status(workspace, which)),
    // A run reads the remote's state once, so each has a workspace of its own.
    refresh: (how) => session.use(() => refresh({ ...how, ...options })),
    close: () => session.close(),
  };
}
