import { groupBy } from '../base/collections.ts';
import { count, formatNumber } from '../base/text.ts';
import { CHANGE_KINDS, tally } from '../corpus/change.ts';
import type { HoldKind } from '../gate/hold.ts';
import { formatBytes, formatSpending } from './cost.ts';
import type { CrawlReport, IndexReport, PageProblem, Report, SourceReport } from './report.ts';

const LISTED = 5;
const SIGNS = { added: '+', changed: '~', moved: '>', removed: '-' };

const shortCommit = (id: string): string => id.slice(0, 7);
const indent = (lines: string[]): string[] => lines.map((line) => line && `  ${line}`);

export function abridged(lines: string[], limit: number = LISTED): string[] {
  return lines.length <= limit + 1
    ? lines
    : [...lines.slice(0, limit), `… and ${formatNumber(lines.length - limit)} more`];
}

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

function problems(heading: string, pages: PageProblem[]): string[] {
  const lines = pages.map(({ url, reason }) => `${url}: ${reason}`);
  return pages.length > 0 ? [`${heading}:`, ...indent(abridged(lines))] : [];
}

function crawlLines(name: string, crawl: CrawlReport): string[] {
  const { review, commit, summary } = crawl;
  const where = commit ? ` (commit ${shortCommit(commit)})` : '';
  const pages = CHANGE_KINDS.flatMap((kind) => crawl[kind].map(({ url }) => `${SIGNS[kind]} ${url}`));
  const held = [...groupBy(crawl.held, ({ kind }) => wayOut(name, kind))];
  return [
    `${count(crawl.checked, 'URL')} checked: ${tally(crawl) || 'no change'}${where}`,
    ...indent(summary ? summary.split('\n') : abridged(pages)),
    ...(review?.waiting
      ? [`${count(review.waiting, 'change')} waiting for review: ${review.url ?? review.branch}`]
      : []),
    ...held.flatMap(([remedy, group]) => [...problems(`${formatNumber(group.length)} held`, group), `  ${remedy}`]),
    ...problems(`${formatNumber(crawl.failed.length)} failed, to be tried again next run`, crawl.failed),
    ...problems(`${formatNumber(crawl.skipped.length)} skipped`, crawl.skipped),
    ...(crawl.unlinked.length > 0 ? ['No longer linked, and kept:', ...indent(abridged(crawl.unlinked))] : []),
  ];
}

function indexLine(index: IndexReport): string {
  const { chunks_written: written, chunks_embedded: embedded, chunks_removed: removed } = index;
  const work = `${count(written, 'chunk')} written (${formatNumber(embedded)} embedded), ${formatNumber(removed)} removed`;
  return `Index: ${written + removed > 0 ? work : 'nothing to write'}; ${formatNumber(index.chunks)} in all`;
}

function sourceLines({ name, crawl, index, notices }: SourceReport): string[] {
  const lines = [...(crawl ? crawlLines(name, crawl) : []), ...(index ? [indexLine(index)] : []), ...notices];
  return lines.length > 0 ? [name, ...indent(lines), ''] : [];
}

function costLines({ cost, store }: Report): string[] {
  const { embedded, if_changed_pages: pages, if_everything: everything } = cost;
  const fetched = cost.requests > 0 ? `, ${count(cost.requests, 'request')}, ${formatBytes(cost.bytes)}` : '';
  const others = [
    ...(pages.tokens > embedded.tokens && pages.tokens < everything.tokens
      ? [`the changed pages: ${formatSpending(pages)}`]
      : []),
    ...(everything.tokens > pages.tokens ? [`everything: ${formatSpending(everything)}`] : []),
  ];
  return [
    `Cost: ${cost.seconds.toFixed(1)} s${fetched}${store ? `; embedded ${formatSpending(embedded)}` : ''}`,
    ...indent(others.map((other) => `instead of ${other}`)),
  ];
}

/** A run in a few lines. Errors are left to the caller, who has a stream of its own for them. */
export function formatReport(report: Report): string {
  const dryRun = report.dry_run ? ['Dry run: nothing was committed, embedded or written.'] : [];
  return [...report.sources.flatMap(sourceLines), ...report.notices, ...costLines(report), ...dryRun].join('\n');
}

export function errorsOf(report: Pick<Report, 'sources' | 'errors'>): string[] {
  return [
    ...report.sources.flatMap(({ name, errors }) => errors.map((error) => `${name}: ${error}`)),
    ...report.errors,
  ];
}
