import { sum } from '../base/collections.ts';
import type { Report } from '../report/report.ts';

const PAGE_COUNTS = ['added', 'changed', 'moved', 'removed', 'held', 'failed'] as const;

/** Every output of `action.yml` but `report`. Each has a value of its type even when nothing was done. */
export function outputsOf({
  changed = false,
  commit = '',
  sources = [],
}: Partial<Report>): Record<string, string | number | boolean> {
  const pullRequests = sources.flatMap(({ name, crawl }) =>
    crawl?.review?.url ? [[name, crawl.review.url] as const] : [],
  );
  return {
    changed,
    ...Object.fromEntries(
      PAGE_COUNTS.map((kind) => [`pages-${kind}`, sum(sources, ({ crawl }) => crawl?.[kind].length ?? 0)]),
    ),
    'chunks-embedded': sum(sources, ({ index }) => index?.chunks_embedded ?? 0),
    'tokens-embedded': sum(sources, ({ index }) => index?.tokens_embedded ?? 0),
    commit,
    'pull-request': pullRequests[0]?.[1] ?? '',
    'pull-requests': JSON.stringify(Object.fromEntries(pullRequests)),
  };
}
