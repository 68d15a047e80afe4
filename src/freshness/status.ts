import type { HoldKind } from '../gate/hold.ts';

/** The stages on a change's way from the site to the index, in order. */
export const STAGES = ['fetch', 'gate', 'review', 'index'] as const;
export type Stage = (typeof STAGES)[number];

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

export interface Problem {
  stage: Stage;
  reason: string;
}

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

export interface ProbeResult {
  question: string;
  ok: boolean;
  /** What the top results lack of `must_contain`, and hold of `must_not_contain`. */
  missing: string[];
  forbidden: string[];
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
