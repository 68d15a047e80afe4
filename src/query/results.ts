import type { PageTimes } from '../freshness/status.ts';
import type { Spending } from '../report/report.ts';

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

/**
 * What a look at the site found. `changed` and `unreviewed` both mean new content, the latter in a source with
 * `review: true`. `held`: the gate refused what the site sent. `failed`: the page could not be had in time.
 */
export type LiveOutcome = 'unchanged' | 'changed' | 'unreviewed' | 'gone' | 'held' | 'failed';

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

export interface LiveCheck {
  url: string;
  outcome: LiveOutcome;
  reason?: string;
}

export interface Findings {
  results: SearchResult[];
  /** With `asOf`: the commit that was searched, and what had to be embedded for it. */
  as_of?: { commit: string; embedded: Spending };
  /** With `live`: the pages that were checked, and what had to be embedded for them. */
  live?: { checks: LiveCheck[]; embedded: Spending };
}

export interface AskOptions extends SearchOptions {
  /** Given the answer piece by piece, as it arrives. */
  onText?: (text: string) => void;
}

export interface Citation extends SearchResult {
  /** As in the answer's `[1]`. */
  number: number;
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
