import type { SourceStatus, Status } from '../freshness/status.ts';
import { bullets, document, pageLink, prose, table } from './blocks.ts';
import { breachesOf, lateness } from './breaches.ts';
import { barChart } from './charts.ts';
import { STATUS_COLUMNS, statusRow } from './freshness.ts';

/** GitHub takes 1 MiB for a step, and a character may need three bytes. */
export const SUMMARY_ROOM = 340_000;
const SOURCES_CHARTED = 12;

const signOf = ({ verdict, ok }: SourceStatus): string => (verdict === 'fresh' ? '✅' : ok ? '⚠️' : '❌');

export function statusTable({ sources }: Status): string {
  const rows = sources.map((source) => {
    const [name = '', verdict, ...cells] = statusRow(source);
    return [prose(name), `${signOf(source)} ${verdict}`, ...cells];
  });
  const legend = 'Age: since the last valid fetch. Lag: from seeing a change to its being searchable.';
  return `${table(STATUS_COLUMNS, rows)}\n\n<sub>${legend}</sub>`;
}

export function contractChart({ sources }: Status): string {
  const nearest = sources.toSorted((a, b) => b.contract_used - a.contract_used).slice(0, SOURCES_CHARTED);
  return barChart(
    'Contract used by the stalest page, in percent',
    nearest.map(({ name, contract_used }) => [name, 100 * contract_used]),
    100,
  );
}

/** With `describe`, each late page says how late it is. */
export function breachBlocks(source: SourceStatus, describe: typeof lateness = lateness): string[] {
  return breachesOf(source).flatMap(({ stage, headline, pages, remedy }) => [
    `**${prose(source.name)}, at ${stage}:** ${prose(headline)}. ${prose(remedy)}`,
    bullets(pages, (page) => `${pageLink(page)} (${describe(page)}): ${prose(page.reason)}`),
  ]);
}

export function statusDetails({ sources, notices }: Status): string[] {
  return [
    ...sources.flatMap((source) => breachBlocks(source)),
    ...sources.flatMap(({ name, notices: own }) => own.map((notice) => prose(`${name}: ${notice}`))),
    ...notices.map(prose),
  ];
}

/** `✅ Fresh`, or which sources are not. */
export function statusHeadline({ sources, ok }: Status): string {
  const names = sources.filter(({ verdict }) => verdict !== 'fresh').map(({ name }) => name);
  const isLate = !ok || sources.some(({ verdict }) => verdict === 'late');
  if (names.length === 0) return '✅ Fresh';
  return `${ok ? '⚠️' : '❌'} ${isLate ? 'Out of contract' : 'Freshness unknown'}: ${prose(names.join(', '))}`;
}

export function statusSummary(status: Status): string {
  return document(
    [`## ${statusHeadline(status)}`, statusTable(status), contractChart(status), ...statusDetails(status)],
    SUMMARY_ROOM,
  );
}
