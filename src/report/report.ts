import type { Status } from '../freshness/status.ts';
import type { HoldKind } from '../gate/hold.ts';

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

export interface PageRef {
  url: string;
  path: string;
}

export interface PageProblem {
  url: string;
  reason: string;
}

export interface CrawlReport {
  /** Addresses asked for. */
  checked: number;
  requests: number;
  not_modified: number;
  bytes: number;
  added: PageRef[];
  changed: PageRef[];
  moved: (PageRef & { from: string })[];
  removed: PageRef[];
  /** Kept as they were by the gate. */
  held: (PageProblem & { kind: HoldKind })[];
  /** Kept as they were, for they could not be fetched. */
  failed: PageProblem[];
  /** Addresses that are no pages. */
  skipped: PageProblem[];
  /** After a full pass: pages that still exist, though nothing links to them. */
  unlinked: string[];
  commit?: string;
  review?: { branch: string; url?: string; waiting: number; declined: number };
  /** In a dry run: the changes, as a pull request would describe them. */
  summary?: string;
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

export interface Spending {
  chunks: number;
  tokens: number;
  /** Absent where the model's price is not known. */
  dollars?: number;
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

export function sourceReport(report: Pick<Report, 'sources'>, name: string): SourceReport {
  const found = report.sources.find((source) => source.name === name);
  if (found) return found;
  const added: SourceReport = { name, notices: [], errors: [] };
  report.sources.push(added);
  return added;
}
