import type { Trouble } from '../corpus/state.ts';
import type { Stage } from './status.ts';

/** Something that has kept a change from going further since a time, in milliseconds. */
export interface Wait {
  since: number;
  reason: string;
}

/** What is known of one page's way from the site to the index. */
export interface PageFacts {
  path: string;
  url: string;
  /** The last valid fetch of a version that is in git, under review or turned down. */
  retrieved?: number;
  /** Why there is no such fetch of a page that needs one. Without a time, the page's age is unknown. */
  unseen?: Partial<Wait> & Pick<Wait, 'reason'>;
  trouble?: Trouble;
  review?: Wait;
  backlog?: Wait;
}

export interface Terms {
  maxAge: number;
  reviewWithin: number;
  /** Why the source's last crawl could not start. */
  outage?: string;
}

/** One limit that a page is running against. */
export interface Clock {
  stage: Stage;
  reason: string;
  /** Infinite where it is not known. */
  age: number;
  limit: number;
}

export const shareUsed = ({ age, limit }: Clock): number => age / limit;
export const isLate = (clock: Clock | undefined): clock is Clock => clock !== undefined && clock.age > clock.limit;

/**
 * The clock that decides a page's standing: of those that have run out the one furthest along the pipeline, for a
 * new fetch would not help it, and else the one nearest to its limit. A person's file that is indexed has none.
 */
export function clockOf(page: PageFacts, { maxAge, reviewWithin, outage }: Terms, now: number): Clock | undefined {
  const { retrieved, unseen, trouble, review, backlog } = page;
  const ageOf = (since: number | undefined): number =>
    since === undefined ? Number.POSITIVE_INFINITY : Math.max(0, now - since);
  const clocks: Clock[] = [];
  if (backlog) clocks.push({ stage: 'index', reason: backlog.reason, age: ageOf(backlog.since), limit: maxAge });
  if (review) clocks.push({ stage: 'review', reason: review.reason, age: ageOf(review.since), limit: reviewWithin });
  if (retrieved !== undefined || unseen) {
    const reason = trouble?.reason ?? outage ?? unseen?.reason ?? 'no run has checked it in time';
    clocks.push({ stage: trouble?.stage ?? 'fetch', reason, age: ageOf(retrieved ?? unseen?.since), limit: maxAge });
  }
  return clocks.length < 2 ? clocks[0] : (clocks.find(isLate) ?? clocks.sort((a, b) => shareUsed(b) - shareUsed(a))[0]);
}

/** The stage that holds a page up, whether or not it is late yet. */
export function holderOf({ backlog, review, trouble, unseen }: PageFacts): Stage | undefined {
  if (backlog) return 'index';
  if (review) return 'review';
  return trouble?.stage ?? (unseen ? 'fetch' : undefined);
}
