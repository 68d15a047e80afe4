import type { Page } from '../corpus/page.ts';
import type { Fingerprint, PageState } from '../corpus/state.ts';
import type { Hold } from '../gate/hold.ts';
import type { KnownPage } from './known.ts';

/** What one fetch says about one address. */
export type Outcome =
  | { kind: 'unchanged'; state: PageState }
  /** It is no page, and has the links that it had. */
  | { kind: 'passed'; reason: string }
  | Content
  | { kind: 'held'; hold: Hold }
  /** There is no page here: a confirmed 404, or `noindex`. */
  | { kind: 'gone'; reason: string }
  /** We may not or will not read it, which says nothing about whether it exists. */
  | { kind: 'refused'; reason: string; isDenial?: boolean }
  | { kind: 'failed'; reason: string }
  | Redirect;

export interface Content {
  kind: 'content';
  page: Page & { url: string; contentHash: string };
  state: Omit<PageState, 'blob'>;
  /** The gate's objection, which someone may overrule. */
  hold?: Hold;
}

export interface Redirect {
  kind: 'redirect';
  to: string;
  isPermanent: boolean;
  /** What was found there, if it was fetched. */
  target?: Visit;
}

export interface Visit {
  url: string;
  path: string;
  known?: KnownPage;
  /** The known page's file, where it had to be read. */
  previous?: Page;
  outcome: Outcome;
  links: string[];
  feeds: string[];
  /** Present if the same bytes would always have the same outcome. */
  fingerprint?: Fingerprint;
}
