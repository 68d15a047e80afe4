import type { HoldKind } from '../gate/hold.ts';

/** What it takes to tell that an address still gives what it gave. */
export interface Fingerprint {
  url: string;
  /** A hash of the settings that it was fetched and extracted under. */
  rules: string;
  /** These three are absent for a rendered page: its shell says nothing about its content. */
  rawHash?: string;
  etag?: string;
  lastModified?: string;
}

/** What the last fetch of a page found. It counts only while `contentHash` is the one in the page's file. */
export interface PageState extends Fingerprint {
  contentHash: string;
  /** The file that was last seen to carry `contentHash`, which spares reading it again. */
  blob: string;
  /** A hash of its words without link targets, by which one page at two addresses is recognised. */
  textHash: string;
  /** The last valid fetch, a 304 included. Times here are milliseconds since 1970. */
  retrieved: number;
  /** The last valid fetch that still found the previous content: the site changed after this. */
  unchangedUntil?: number;
  /** Hashes of the addresses that a rendered page asked for in vain, and so does not need. */
  doesWithout?: string[];
}

/** A page whose latest version could not be had, or was held. */
export interface Trouble {
  url: string;
  stage: 'fetch' | 'gate';
  kind?: HoldKind;
  reason: string;
  since: number;
}

/** An address that gave no page, and no cause for alarm. */
export interface Skip {
  url: string;
  reason: string;
  /** When to look again, if nothing links to it sooner. */
  retry: number;
  /** Of one whose links lead on. While it holds, they lead nowhere new. */
  fingerprint?: Fingerprint;
}

/** A change that went to a reviewer and is not in the corpus. */
export interface Review {
  url: string;
  status: 'waiting' | 'declined';
  /** Of the proposed version; absent for a removal. */
  contentHash?: string;
  /** When a change to this page first began to wait. */
  since: number;
  doubt?: string;
}

/** As a `retry` time: not before the next full pass. */
export const NEVER = Number.MAX_SAFE_INTEGER;

/** A source's crawl cache. Losing it costs one full pass and never a wrong result. Maps are keyed by page path. */
export interface SourceState {
  savedAt: number;
  lastFullPass?: number;
  pages: Map<string, PageState>;
  troubles: Map<string, Trouble>;
  skips: Map<string, Skip>;
  reviews: Map<string, Review>;
  /** The address of the open pull request. */
  pullRequest?: string;
  /** Addresses that an interrupted crawl had found and not yet fetched. */
  owed: string[];
  /** New pages that an interrupted crawl had fetched and not yet committed: their blobs are in `pages`. */
  drafts: string[];
  /** The sitemaps and feeds that exist. */
  listings: string[];
  /** The paths under which the site makes pages without end. */
  traps: string[];
  /** Why the last crawl could not start. */
  outage?: { reason: string; since: number };
}

export function emptyState(): SourceState {
  return {
    savedAt: 0,
    pages: new Map(),
    troubles: new Map(),
    skips: new Map(),
    reviews: new Map(),
    owed: [],
    drafts: [],
    listings: [],
    traps: [],
  };
}

const FORMAT = 1;
const TABLES = ['pages', 'troubles', 'skips', 'reviews'] as const;

export function formatState(state: SourceState): string {
  const tables = Object.fromEntries(TABLES.map((table) => [table, [...state[table]]]));
  return JSON.stringify({ version: FORMAT, ...state, ...tables });
}

/** Nothing, for a state that is damaged or of another version. */
export function parseState(text: string): SourceState | undefined {
  try {
    const { version, ...fields } = JSON.parse(text);
    const tables = Object.fromEntries(TABLES.map((table) => [table, new Map(fields[table])]));
    const state: SourceState = { ...emptyState(), ...fields, ...tables };
    const entries = TABLES.flatMap((table): { url: string }[] => [...state[table].values()]);
    const urls = [...entries.map((entry) => entry.url), ...state.owed, ...state.listings];
    const isWhole = urls.every((url) => URL.canParse(url)) && state.drafts.every((path) => state.pages.has(path));
    return version === FORMAT && isWhole ? state : undefined;
  } catch {
    return undefined;
  }
}
