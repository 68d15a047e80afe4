import { labelOf, type Row } from './results.ts';

export interface Target {
  measure: string;
  ours: number;
  /** With it, `limit` is a multiple of its value. */
  against?: { name: string; value: number };
  limit: number;
  isStrict?: boolean;
}

const PEERS = ['langchain', 'langchain-defaults', 'llamaindex'];

/** Our value as a multiple of the least among the rivals. Nothing if either is missing. */
function ratio(
  measure: string,
  ours: Row | undefined,
  rivals: Row[],
  of: (row: Row) => number,
  limit: number,
): Target[] {
  const [best] = rivals.toSorted((a, b) => of(a) - of(b));
  return ours && best ? [{ measure, ours: of(ours), against: { name: labelOf(best), value: of(best) }, limit }] : [];
}

const atMost = (measure: string, ours: number | undefined, limit: number): Target[] =>
  ours === undefined ? [] : [{ measure, ours, limit }];

const strict = (targets: Target[]) => targets.map((target) => ({ ...target, isStrict: true }));
const seconds = (row: Row) => row.seconds!;
const peak = (rows: Row[]) => (rows.length ? Math.max(...rows.map((row) => row.megabytes!)) : undefined);

function compare(rows: Row[]): Target[] {
  const { site, latency } = rows[0]!;
  const pick = (workload: string, ...sides: string[]) =>
    rows.filter((row) => row.workload === workload && sides.includes(row.side!));
  // Waiting for the site is nobody's fault, so with latency only the time above a bare fetch counts.
  const floorOf = ({ workload, side }: Row) =>
    pick(workload === 'unchanged' && !PEERS.includes(side!) ? 'unchanged' : 'build', 'floor')[0];
  if (latency && !rows.every(floorOf)) return [];
  const own = (row: Row) => row.seconds! - (latency ? floorOf(row)!.seconds! : 0);
  const unit = latency ? 's above a bare fetch' : 's';

  const crawl = ratio(`Crawl alone, ${unit}`, pick('build', 'crawl')[0], pick('build', 'crawl4ai'), own, 0.5);
  return Object.entries({ cli: 'CLI', action: 'Action' })
    .flatMap(([side, name]) => {
      const versus = (measure: string, workload: string, rivals: Row[], limit: number) =>
        ratio(`${name}: ${measure}, ${unit}`, pick(workload, side)[0], rivals, own, limit);
      const isPostgres = site === 'postgres' && !latency;
      const dispatch = isPostgres && side === 'action' ? pick('dispatch', side)[0] : undefined;
      return [
        ...versus('first build, like chunks', 'build', pick('build', 'langchain'), 0.5),
        ...strict(versus('first build, peers on their defaults', 'build', pick('build', ...PEERS.slice(1)), 1)),
        ...versus('release', 'release', pick('release', ...PEERS), 0.5),
        ...versus('unchanged', 'unchanged', pick('unchanged', ...PEERS), 0.2),
        ...versus('unchanged, no validators', 'unvalidated', pick('unchanged', ...PEERS), 0.2),
        ...ratio(`${name}: unchanged, s`, pick('unchanged', side)[0], pick('unchanged', 'floor'), seconds, 2),
        ...strict(atMost(`${name}: dispatch to searchable, s`, dispatch?.seconds, 3)),
        ...atMost(`${name}: peak MB`, peak(rows.filter((row) => isPostgres && row.side === side)), 500),
      ];
    })
    .concat(crawl);
}

function tokens(rows: Row[]): Target[] {
  const ours = rows.find(({ side }) => side === 'freshcorpus');
  return [...new Set(rows.map(({ workload }) => workload))].flatMap((input) => {
    const versus = (level: string, peer: string, limit: number) => {
      const rivals = rows.filter(({ workload, side }) => workload === input && side!.startsWith(peer));
      return ratio(`Tokens, ${level} peer on ${input}`, ours, rivals, (row) => row.tokens!, limit);
    };
    return [...versus('chunk-level', 'LangChain', 0.5), ...versus('page-level', 'LlamaIndex', 0.1)];
  });
}

function scale(rows: Row[]): Target[] {
  const size = Math.max(...rows.map((row) => row.size!));
  const largest = (workload: string) => rows.find((row) => row.workload === workload && row.size === size);
  const at = `at ${size.toLocaleString('en')} pages`;
  const perPage = (workload: string) => {
    const smaller = rows.filter((row) => row.workload === workload && row.size! < size);
    return ratio(
      `ms a page ${at}, ${workload}`,
      largest(workload),
      smaller,
      (row) => (row.seconds! * 1000) / row.size!,
      1.5,
    );
  };
  return [
    ...perPage('build'),
    ...perPage('unchanged'),
    ...atMost(`Peak MB ${at}`, peak(rows), 2000),
    ...atMost(`Ten pages dispatched ${at}, s`, largest('dispatch')?.seconds, 10),
  ];
}

function search(rows: Row[]): Target[] {
  const median = (name: string) => rows.find(({ side }) => side === name)?.seconds;
  return strict([
    ...atMost('Warm search, median s', median('library'), 0.05),
    ...atMost('CLI search, median s', median('cli'), 1),
  ]);
}

function model(rows: Row[]): Target[] {
  const bare = rows.filter(({ side }) => side!.startsWith('Bare'));
  return ratio(
    'CLI: index with the local model, s',
    rows.find(({ side }) => side === 'cli'),
    bare,
    seconds,
    1.5,
  );
}

/** The targets that these rows, all of one suite and run, can decide. */
export function targetsOf(rows: Row[]): Target[] {
  return { compare, tokens, scale, search, model }[rows[0]!.suite]!(rows);
}
