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

export interface SectionDiff extends SectionSummary {
  /** Just the lines that differ. */
  before: string;
  after: string;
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

export interface History {
  /** Where the page is now, or last was. */
  url: string;
  path: string;
  source: string;
  /** Newest first. */
  versions: PageVersion[];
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

export interface ChangedPage extends Pick<PageVersion, 'url' | 'path' | 'moved_from' | 'title' | 'sections'> {
  kind: 'added' | 'changed' | 'moved' | 'removed';
  source: string;
  content_changed_time: string | null;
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
