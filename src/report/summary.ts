import { sum } from '../base/collections.ts';
import { count, formatNumber } from '../base/text.ts';
import { CHANGE_KINDS, tally } from '../corpus/change.ts';
import { bullets, document, pageLink, prose, table } from './blocks.ts';
import { barChart } from './charts.ts';
import { formatBytes, formatDollars } from './cost.ts';
import { inertLink } from './markdown.ts';
import { wayOut } from './remedies.ts';
import type { CrawlReport, PageProblem, Report, SourceReport, Spending } from './report.ts';
import { contractChart, SUMMARY_ROOM, statusDetails, statusHeadline, statusTable } from './status-summary.ts';

const CHANGES_LISTED = 25;
/** A run that has just checked every page leaves no bar to draw. */
const LEAST_SHARE_CHARTED = 0.05;

function headline({ ok, dry_run, freshness }: Report): string {
  if (!ok && freshness?.ok !== false) return '❌ Incomplete';
  return dry_run || !freshness ? 'Dry run: nothing was committed, embedded or written' : statusHeadline(freshness);
}

function problemBlocks(heading: string, pages: PageProblem[]): string[] {
  return pages.length > 0 ? [heading, bullets(pages, (page) => `${pageLink(page)}: ${prose(page.reason)}`)] : [];
}

function crawlBlocks(name: string, crawl: CrawlReport): string[] {
  const { review, held, failed, skipped } = crawl;
  const changes = CHANGE_KINDS.flatMap((kind) => crawl[kind].map((page) => ({ kind, page })));
  const folded = (title: string, list: string): string[] =>
    list ? [`<details><summary>${title}</summary>\n\n${list}\n\n</details>`] : [];
  return [
    ...folded(
      tally(crawl),
      bullets(changes, ({ kind, page }) => `${kind}: ${pageLink(page)}`, CHANGES_LISTED),
    ),
    review?.waiting ? `${inertLink(`${count(review.waiting, 'change')} waiting for review`, review.url ?? '')}.` : '',
    ...[...Map.groupBy(held, ({ kind }) => wayOut(name, kind))].flatMap(([remedy, pages]) =>
      problemBlocks(`**${formatNumber(pages.length)} held.** ${prose(remedy)}`, pages),
    ),
    ...problemBlocks(`**${formatNumber(failed.length)} failed**, to be tried again next run.`, failed),
    ...folded(`${formatNumber(skipped.length)} skipped`, problemBlocks('', skipped).join('')),
  ];
}

function sourceBlocks({ name, crawl, notices }: SourceReport): string[] {
  const blocks = [...(crawl ? crawlBlocks(name, crawl) : []), ...notices.map(prose)].filter(Boolean);
  return blocks.length > 0 ? [`### ${prose(name)}`, ...blocks] : [];
}

function costBlocks({ cost, store }: Report): string[] {
  const fetched = `${cost.seconds.toFixed(1)} s, ${count(cost.requests, 'request')}, ${formatBytes(cost.bytes)}.`;
  if (!store) return ['### Cost', fetched];
  const ways: [string, Spending][] = [
    ['This run', cost.embedded],
    ['The changed pages, whole', cost.if_changed_pages],
    ['Everything', cost.if_everything],
  ];
  const rows = ways.map(([way, { chunks, tokens, dollars }]) => [
    way,
    formatNumber(chunks),
    formatNumber(tokens),
    dollars === undefined ? '-' : prose(formatDollars(dollars)),
  ]);
  const chart = barChart(
    'Tokens to embed, in percent of everything',
    ways.map(([way, { tokens }]) => [way, (100 * tokens) / (cost.if_everything.tokens || 1)]),
    100,
  );
  return ['### Cost', fetched, table(['Embedding', 'Chunks', 'Tokens', 'Dollars'], rows), chart];
}

function pagesChart(crawls: CrawlReport[]): string {
  const kinds = [...CHANGE_KINDS, 'held', 'failed', 'skipped'] as const;
  const counts = kinds.map((kind): [string, number] => [kind, sum(crawls, (crawl) => crawl[kind].length)]);
  const unchanged = sum(crawls, ({ checked }) => checked) - sum(counts, ([, pages]) => pages);
  const bars = [...counts, ['unchanged', unchanged] as const]
    .filter(([, pages]) => pages > 0)
    .map(([kind, pages]): [string, number] => [`${formatNumber(pages)} ${kind}`, pages]);
  return bars.length > 0 ? barChart('Pages checked', bars) : '';
}

/** A run as a job summary, in GitHub's Markdown. */
export function runSummary(report: Report): string {
  const { freshness, sources, store } = report;
  const crawls = sources.flatMap(({ crawl }) => crawl ?? []);
  const errors = [
    ...sources.flatMap(({ name, errors: own }) => own.map((error) => `${name}: ${error}`)),
    ...report.errors,
  ];
  const checked = count(
    sum(crawls, (crawl) => crawl.checked),
    'URL',
  );
  const [added = [], changed = [], moved = [], removed = []] = CHANGE_KINDS.map((kind) =>
    crawls.flatMap((crawl) => crawl[kind]),
  );
  const isAging = freshness?.sources.some(({ contract_used }) => contract_used >= LEAST_SHARE_CHARTED);
  return document(
    [
      `## ${headline(report)}`,
      crawls.length > 0 ? `${checked} checked: ${tally({ added, changed, moved, removed }) || 'no change'}.` : '',
      bullets(errors, prose),
      ...(freshness
        ? [statusTable(freshness), isAging ? contractChart(freshness) : '', ...statusDetails(freshness)]
        : []),
      ...report.notices.map(prose),
      ...costBlocks(report),
      store ? '' : pagesChart(crawls),
      ...sources.flatMap(sourceBlocks),
    ],
    SUMMARY_ROOM,
  );
}
