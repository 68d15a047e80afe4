import type { LatePage } from '../freshness/status.ts';
import type { HoldKind } from '../gate/hold.ts';

/** What a user can do about a held page. */
export function wayOut(source: string, kind: HoldKind): string {
  const accept = `"freshcorpus refresh --source ${source} --accept" (add --url for one page)`;
  if (kind === 'challenge')
    return 'A challenge cannot be accepted: ask the site to allow the crawler, or set "headers" or "proxy".';
  if (kind === 'uncommitted') return 'Commit or discard those edits, and run again.';
  if (kind === 'soft-404') return `If they are gone for good, remove them with ${accept}.`;
  if (kind === 'login') return `Set or renew the source's "headers", or take the site as it is with ${accept}.`;
  if (kind === 'select') return 'Mend the source\'s "content.select"; "freshcorpus preview URL" shows what it finds.';
  return `If the site is right, take it with ${accept}.`;
}

/** What a user can do about a breach. */
export function remedyFor(source: string, { stage, hold }: Pick<LatePage, 'stage' | 'hold'>): string {
  if (hold) return wayOut(source, hold);
  if (stage === 'review') return 'Merge the change, or decline it.';
  if (stage === 'index') return 'Once that is mended, run "freshcorpus index".';
  return `"freshcorpus refresh --source ${source}" tries again.`;
}
