import { formatNumber, truncate } from '../base/text.ts';
import { type SourceStatus, type Spread, STAGES, type Status } from '../freshness/status.ts';
import { breachesOf, formatSeconds, lateness } from './breaches.ts';
import { abridged, aligned, indent } from './lines.ts';

export const STATUS_COLUMNS = ['Source', 'Status', 'Pages', 'Max age', 'Age p50/p95/max', 'Lag p50/p95/max', 'Waiting'];

function formatSpread(spread: Spread | null): string {
  return spread ? [spread.median, spread.p95, spread.worst].map(formatSeconds).join(' / ') : '-';
}

export function statusRow(source: SourceStatus): string[] {
  const { waiting, probes } = source;
  const held = STAGES.filter((stage) => waiting[stage] > 0).map((stage) => `${formatNumber(waiting[stage])} ${stage}`);
  const passed = probes.length > 0 ? `, ${probes.filter(({ ok }) => ok).length}/${probes.length} probes` : '';
  return [
    source.name,
    source.verdict + passed,
    formatNumber(source.pages),
    formatSeconds(source.max_age),
    formatSpread(source.observation_age),
    formatSpread(source.ingestion_lag),
    held.join(', ') || '-',
  ];
}

function detailLines(source: SourceStatus): string[] {
  const breaches = breachesOf(source).flatMap(({ stage, headline, pages, remedy }) => [
    `${source.name}, at ${stage}: ${headline}`,
    ...indent([
      ...abridged(pages.map((page) => `${page.url || page.path} (${lateness(page)}): ${page.reason}`)),
      remedy,
    ]),
  ]);
  return [...breaches, ...source.notices.map((notice) => `${source.name}: ${notice}`)];
}

export function formatStatus({ sources, notices }: Status): string {
  const details = [...sources.flatMap(detailLines), ...notices];
  const table = aligned([STATUS_COLUMNS, ...sources.map(statusRow)]);
  return [...table, ...(details.length > 0 ? ['', ...details] : [])].join('\n');
}

/** One line for each source in breach, to end a log or to annotate a run. */
export function breachMessages(status: Status | undefined): { errors: string[]; warnings: string[] } {
  const breached = status?.sources.filter(({ verdict }) => verdict !== 'fresh') ?? [];
  const message = (source: SourceStatus): string => {
    const breaches = breachesOf(source).map(({ stage, headline }) => `at ${stage}, ${truncate(headline, 200)}`);
    return `${source.name} is outside its freshness contract: ${abridged(breaches, 3).join('; ')}.`;
  };
  return {
    errors: breached.filter(({ ok }) => !ok).map(message),
    warnings: breached.filter(({ ok, on_breach }) => ok && on_breach === 'warn').map(message),
  };
}
