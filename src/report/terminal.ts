import { count, formatNumber } from '../base/text.ts';
import { CHANGE_KINDS, tally } from '../corpus/change.ts';
import { formatBytes, formatSpending } from './cost.ts';
import { breachMessages, formatStatus } from './freshness.ts';
import { abridged, indent, shortCommit } from './lines.ts';
import { wayOut } from './remedies.ts';
import type { CrawlReport, IndexReport, PageProblem, Report, SourceReport } from './report.ts';

const SIGNS = { added: '+', changed: '~', moved: '>', removed: '-' };

function problems(heading: string, pages: PageProblem[]): string[] {
  const lines = pages.map(({ url, reason }) => `${url}: ${reason}`);
  return pages.length > 0 ? [`${heading}:`, ...indent(abridged(lines))] : [];
}

function crawlLines(name: string, crawl: CrawlReport): string[] {
  const { review, commit, summary } = crawl;
  const where = commit ? ` (commit ${shortCommit(commit)})` : '';
  const pages = CHANGE_KINDS.flatMap((kind) => crawl[kind].map(({ url }) => `${SIGNS[kind]} ${url}`));
  const held = [...Map.groupBy(crawl.held, ({ kind }) => wayOut(name, kind))];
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
  const freshness = report.freshness ? [formatStatus(report.freshness), ''] : [];
  return [
    ...report.sources.flatMap(sourceLines),
    ...freshness,
    ...report.notices,
    ...costLines(report),
    ...dryRun,
  ].join('\n');
}

export function errorsOf(report: Pick<Report, 'sources' | 'errors' | 'freshness'>): string[] {
  return [
    ...report.sources.flatMap(({ name, errors }) => errors.map((error) => `${name}: ${error}`)),
    ...report.errors,
    ...breachMessages(report.freshness).errors,
  ];
}
