import { count, formatNumber } from '../base/text.ts';
import type { Hold } from './hold.ts';

/** Sites retire a few pages at a time. A large share at once is more often a broken deployment or a wrong setting. */
export function judgeRemovals(removed: number, total: number): Hold | undefined {
  const share = removed / total;
  const isMass = (removed >= 5 && share > 0.25) || (removed >= 3 && share >= 0.5) || (removed > 0 && share >= 1);
  if (!isMass) return undefined;
  return {
    kind: 'mass-removal',
    reason: `${formatNumber(removed)} of ${count(total, 'page')} would be removed at once`,
  };
}
