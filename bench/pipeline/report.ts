import { printTable } from '../extraction/table.ts';
import { labelOf, type Row } from './results.ts';
import { type Target, targetsOf } from './targets.ts';

/** Rows that may be compared: of one suite, site and latency, and all from one run. */
export type Group = [Row, ...Row[]];

export function titleOf([{ suite, site, latency }]: Group): string {
  return [suite, site, latency === undefined ? '' : `${latency} ms`].filter(Boolean).join(', ');
}

/** Each table's rows from the last run that has any. */
export function latestRuns(rows: Row[]): Group[] {
  const tables = [...Map.groupBy(rows, (row) => titleOf([row])).values()];
  return tables.map((table) => table.filter(({ run }) => run === table.at(-1)!.run) as Group);
}

export function figure(value: number): string {
  return value.toLocaleString(
    'en',
    Math.abs(value) < 100 ? { maximumSignificantDigits: 3 } : { maximumFractionDigits: 0 },
  );
}

const COLUMNS: Record<string, (row: Row) => number | undefined> = {
  Seconds: (row) => row.seconds,
  '95th percentile': (row) => row.slowSeconds,
  'Of which imports': (row) => row.importSeconds,
  'Checkout, besides': (row) => row.checkoutSeconds,
  'ms a page': (row) => (row.size && row.workload !== 'dispatch' ? (row.seconds! * 1000) / row.size : undefined),
  'CPU seconds': (row) => row.cpuSeconds,
  'Peak MB': (row) => row.megabytes,
  Requests: (row) => row.requests,
  Tokens: (row) => row.tokens,
  'Pages kept': (row) => row.pages,
  'Chunks kept': (row) => row.chunks,
};

function printFigures(group: Group) {
  const isTokens = group[0].suite === 'tokens';
  const floor = group.find(({ side }) => side === 'Changed blocks alone')?.tokens;
  const excess = (row: Row) => (isTokens ? row.tokens! - floor! : undefined);
  const columns = Object.entries({ ...COLUMNS, 'Over the changed blocks': excess }).filter(([, of]) =>
    group.some((row) => of(row) !== undefined),
  );
  const lines = [...Map.groupBy(group, ({ workload }) => workload).values()].flat().map((row) => ({
    [isTokens ? 'Input' : 'Workload']: row.workload,
    Side: labelOf(row),
    ...Object.fromEntries(columns.map(([name, of]) => [name, of(row) === undefined ? '' : figure(of(row)!)])),
  }));
  printTable(titleOf(group), lines);
  console.log(`\nRun ${group[0].run}: ${group[0].setting}.`);
}

function verdictOf({ measure, ours, against, limit, isStrict }: Target) {
  // A product is compared, not the ratio, which has no value where a peer spent nothing.
  const allowed = limit * (against?.value ?? 1);
  return {
    Measure: measure,
    Ours: figure(ours),
    Against: against ? `${figure(against.value)} (${against.name})` : '',
    Ratio: against && against.value > 0 ? figure(ours / against.value) : '',
    Target: `${isStrict ? '<' : '≤'} ${figure(limit)}${against ? '×' : ''}`,
    Result: (isStrict ? ours < allowed : ours <= allowed) ? 'met' : '**missed**',
  };
}

export function printReport(groups: Group[]) {
  for (const group of groups) printFigures(group);
  const verdicts = groups.flatMap((group) =>
    targetsOf(group).map((target) => ({ Suite: titleOf(group), ...verdictOf(target) })),
  );
  if (verdicts.length) printTable('Targets', verdicts);
}
