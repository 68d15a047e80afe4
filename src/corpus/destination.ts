import type { Files } from '../git/trees.ts';
import type { PageChange } from './change.ts';
import type { SourceState } from './state.ts';

export interface Publication {
  /** What this run changed. */
  changes: PageChange[];
  /** The state as it should be saved. */
  state: SourceState;
  /** The new commit on the corpus branch. */
  commit?: string;
  review?: { branch: string; url?: string; waiting: number; declined: number };
  notices: string[];
}

/** Where one source's changes go: onto the corpus branch, or to a reviewer. */
export interface Destination {
  /** The files with which the crawl compares the site. */
  files: Files;
  state: SourceState;
  /** All that would differ from the corpus branch with these changes. */
  preview(changes: PageChange[], state: SourceState): Promise<PageChange[]>;
  /** Nothing if what the crawl started from has changed under it, and it must be made again. */
  publish(changes: PageChange[], state: SourceState): Promise<Publication | undefined>;
}
