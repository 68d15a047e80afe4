import { truncate } from '../base/text.ts';
import { SECOND } from '../base/time.ts';
import type { LatePage, Status } from '../freshness/status.ts';
import type { Wording } from '../github/pulls.ts';
import { document } from './blocks.ts';
import { shortTime } from './lines.ts';
import { breachBlocks } from './status-summary.ts';

/** Of the 65,536 characters that GitHub takes. */
const ROOM = 60_000;

/** Nothing if every source is fresh. It gives times, not ages, so that it changes only when the breach does. */
export function issueWording({ sources, checked_time }: Status): Wording | undefined {
  const breached = sources.filter(({ verdict }) => verdict !== 'fresh');
  if (breached.length === 0) return undefined;
  const since = ({ age, limit }: LatePage): string => {
    if (age === null) return 'age unknown';
    const lapsed = Date.parse(checked_time) - Math.round((age - limit) * SECOND);
    return `late since ${shortTime(new Date(lapsed).toISOString())} UTC`;
  };
  const opening = 'The index may no longer say what these sites say. This issue closes itself once they are fresh.';
  return {
    title: truncate(`Out of freshness contract: ${breached.map(({ name }) => name).join(', ')}`, 200),
    body: document([opening, ...breached.flatMap((source) => breachBlocks(source, since))], ROOM).trimEnd(),
  };
}
