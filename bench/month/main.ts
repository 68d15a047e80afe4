/** A month of a changing site through the bundled pipeline, under a simulated clock. See docs/freshness.md. */
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { mock } from 'node:test';
import { pathToFileURL } from 'node:url';
import { parseArgs } from 'node:util';
import { stringify } from 'yaml';
import { bundle } from '../../scripts/bundle.ts';
import { sum } from '../../src/base/collections.ts';
import { formatNumber } from '../../src/base/text.ts';
import { DAY, formatDuration, HOUR } from '../../src/base/time.ts';
import { aligned } from '../../src/report/lines.ts';
import { startOpenAI } from '../../test/support/openai.ts';
import { startSite } from '../../test/support/site.ts';
import { Manual } from './manual.ts';

const START = Date.parse('2030-04-01T00:17Z');
const EDITS_A_DAY = 10;
const TARGET_CHUNKS_A_DAY = 20;

const number = (value: number) => ({ type: 'string', default: String(value) }) as const;
const { values } = parseArgs({ options: { pages: number(500), days: number(30), every: number(6), seed: number(1) } });
const [size, days, every] = [Number(values.pages), Number(values.days), Number(values.every)];
if (!Number.isInteger(24 / every) || !Number.isInteger(every)) throw new Error('--every takes hours that divide a day');
const maxAgeOf = (path: string) => (path.startsWith('/pricing/') ? every * HOUR : DAY);

const dist = join(import.meta.dirname, '../../.build/month');
await bundle(dist);
const library: typeof import('../../src/index.ts') = await import(pathToFileURL(join(dist, 'index.js')).href);
const manual = new Manual(size, Number(values.seed));
const [site, openai] = await Promise.all([startSite(manual.routes), startOpenAI()]);
const folder = mkdtempSync(join(tmpdir(), 'freshcorpus-month-'));

/** One repository that tracks the site, and what it has cost. */
class Tracker {
  readonly totals = { chunks: 0, pageChunks: 0, tokens: 0, requests: 0, bytes: 0, failures: 0 };
  readonly chunksByDay = new Array<number>(days + 1).fill(0);
  /** Edits whose text has not reached the embedder yet, and how long the others took. */
  pending: { mark: string; path: string; time: number }[] = [];
  readonly delays: { path: string; delay: number }[] = [];
  readonly cwd: string;
  readonly due: boolean;

  constructor(due: boolean) {
    this.due = due;
    this.cwd = join(folder, due ? 'due' : 'all');
    const config = {
      sources: { docs: { url: `${site.url}/`, max_age: '24h', pages: { '/pricing/**': { max_age: `${every}h` } } } },
      embedding: { provider: 'openai', base_url: openai.url },
    };
    const workflow = {
      on: { schedule: [{ cron: `17 */${every} * * *` }] },
      jobs: { refresh: { steps: [{ uses: './.github/actions/freshcorpus', with: { due } }] } },
    };
    mkdirSync(join(this.cwd, '.github/workflows'), { recursive: true });
    writeFileSync(join(this.cwd, 'freshcorpus.yml'), stringify(config));
    writeFileSync(join(this.cwd, '.github/workflows/freshcorpus.yml'), stringify(workflow));
    execFileSync('git', ['init', '--quiet', '--initial-branch=main'], { cwd: this.cwd });
  }

  /** The embedder and the site do the counting, so the figures do not rest on the product's own report. */
  async run(day: number): Promise<void> {
    const { cwd, due, totals } = this;
    [openai.inputs.length, site.log.length] = [0, 0];
    const { ok, cost } = await library.refresh({ cwd, due });
    totals.failures += Number(!ok);
    totals.chunks += openai.inputs.length;
    totals.requests += site.log.length;
    totals.pageChunks += cost.if_changed_pages.chunks;
    totals.tokens += cost.embedded.tokens;
    totals.bytes += cost.bytes;
    this.chunksByDay[day]! += openai.inputs.length;
    const arrived = this.pending.filter(({ mark }) => openai.inputs.some((text) => text.includes(mark)));
    this.delays.push(...arrived.map(({ path, time }) => ({ path, delay: Date.now() - time })));
    this.pending = this.pending.filter((edit) => !arrived.includes(edit));
  }

  /** Edits that took, or have by now taken, longer than their page's contract. */
  get lateEdits(): number {
    const open = this.pending.map(({ path, time }) => ({ path, delay: Date.now() - time }));
    return [...this.delays, ...open].filter(({ path, delay }) => delay > maxAgeOf(path)).length;
  }

  get isExact(): boolean {
    const verified = execFileSync(process.execPath, [join(dist, 'cli.js'), 'verify', '--json'], { cwd: this.cwd });
    return JSON.parse(String(verified)).ok;
  }
}

async function liveMonth(trackers: Tracker[]): Promise<void> {
  const edits = Array.from({ length: days * EDITS_A_DAY }, (_, index) => ({
    mark: `Revision ${index}.`,
    time: START + Math.floor((Math.floor(index / EDITS_A_DAY) + manual.random()) * DAY),
  })).sort((a, b) => a.time - b.time);
  for (let time = START + every * HOUR; time <= START + days * DAY; time += every * HOUR) {
    while (edits[0] && edits[0].time <= time) {
      const edit = { ...edits[0], path: manual.edit(edits.shift()!.mark) };
      for (const tracker of trackers) tracker.pending.push(edit);
    }
    mock.timers.setTime(time);
    const day = Math.ceil((time - START) / DAY);
    for (const tracker of trackers) await tracker.run(day);
    if ((time - START) % DAY === 0) console.error(`day ${day} of ${days}`);
  }
}

const ROWS: Record<string, (tracker: Tracker) => string> = {
  'Chunks embedded a day': ({ totals }) => (totals.chunks / days).toFixed(1),
  '  on the worst day': ({ chunksByDay }) => String(Math.max(...chunksByDay)),
  '  for each edit': ({ totals, delays }) => (totals.chunks / delays.length).toFixed(2),
  '  if changed pages were embedded whole': ({ totals }) => formatNumber(totals.pageChunks / days),
  'Tokens embedded a day': ({ totals }) => formatNumber(totals.tokens / days),
  'Requests a day': ({ totals }) => formatNumber(totals.requests / days),
  'Megabytes a day': ({ totals }) => (totals.bytes / days / 1e6).toFixed(1),
  'Edits indexed': ({ delays }) => String(delays.length),
  'From edit to index, mean': ({ delays }) => formatDuration(sum(delays, ({ delay }) => delay) / delays.length),
  '  at worst': ({ delays }) => formatDuration(Math.max(...delays.map(({ delay }) => delay))),
  'Edits later than their contract': ({ lateEdits }) => String(lateEdits),
  'Runs that failed': ({ totals }) => String(totals.failures),
  'Store matches git at the end': ({ isExact }) => (isExact ? 'yes' : 'no'),
};

try {
  mock.timers.enable({ apis: ['Date'], now: START });
  const trackers = [new Tracker(false), new Tracker(true)];
  for (const { cwd } of trackers) {
    const { ok, sources, errors } = await library.refresh({ cwd });
    if (!ok) throw new Error(`The first build failed: ${JSON.stringify([errors, sources[0]?.errors])}`);
    console.error(`built ${sources[0]?.crawl?.added.length} pages, ${sources[0]?.index?.chunks} chunks`);
  }
  await liveMonth(trackers);
  const rows = Object.entries(ROWS).map(([label, measure]) => [label, ...trackers.map(measure)]);
  console.log(aligned([[`${days} days, a run every ${every}h`, 'refresh', 'refresh --due'], ...rows]).join('\n'));
  const misses = ({ totals, lateEdits }: Tracker) =>
    totals.chunks > TARGET_CHUNKS_A_DAY * days || totals.failures + lateEdits > 0;
  if (trackers.some(misses)) process.exitCode = 1;
} finally {
  await Promise.all([site.close(), openai.close()]);
  rmSync(folder, { recursive: true, force: true });
}
