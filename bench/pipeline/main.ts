import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { availableParallelism, cpus, totalmem } from 'node:os';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { digest } from '../../src/base/hash.ts';
import { CACHE } from '../sites.ts';
import { chart } from './chart.ts';
import { compare } from './compare.ts';
import { MANUALS } from './manuals.ts';
import { model } from './model.ts';
import { latestRuns, printReport } from './report.ts';
import { addRows, type Figures, readRows, type Unit } from './results.ts';
import { scale } from './scale.ts';
import { search } from './search.ts';
import { SIDES, WORKLOADS } from './sides.ts';
import { stopWeaviate, withStage, withStore } from './stage.ts';
import { tokens } from './tokens.ts';

const text = (value: unknown) => ({ type: 'string', default: String(value) }) as const;
const OPTIONS = {
  suite: text('compare,tokens,scale,search,model,report'),
  site: text(Object.keys(MANUALS)),
  latency: text('0,50'),
  sides: text(Object.keys(SIDES)),
  workloads: text(WORKLOADS),
  sizes: text('1000,10000,100000'),
  dist: text('dist'),
  results: text(join(CACHE, 'pipeline.json')),
  run: text(''),
  chart: text(''),
};
const USAGE = `Usage: npm run bench -- [options]. Lists take commas. The defaults are:
${Object.entries(OPTIONS)
  .map(([name, option]) => `  --${name} ${option.default}`)
  .join('\n')}
--run NAME names the run, or resumes it: what it has measured is skipped. The report then shows that run alone.
--chart FILE makes the report write an SVG chart.
Needs GNU time, apt, python3, and weaviate-server on PATH (or WEAVIATE_BIN, or WEAVIATE_URL).`;

const { values } = parseArgs({ options: { ...OPTIONS, help: { type: 'boolean' } } });
const dist = resolve(values.dist);

function chosen(name: 'suite' | 'site' | 'sides' | 'workloads'): string[] {
  const names = values[name].split(',');
  const unknown = names.find((item) => !OPTIONS[name].default.split(',').includes(item));
  if (unknown !== undefined) throw new Error(`--${name} takes ${OPTIONS[name].default}, not "${unknown}".`);
  return names;
}

function numbers(name: 'latency' | 'sizes'): number[] {
  if (!/^\d+(,\d+)*$/.test(values[name])) throw new Error(`--${name} takes whole numbers, not "${values[name]}".`);
  return values[name].split(',').map(Number);
}

const [suites, sites, sides, workloads] = (['suite', 'site', 'sides', 'workloads'] as const).map(chosen);

const units: Unit[] = [
  ...sites!.flatMap((site) =>
    numbers('latency').flatMap((latency) => sides!.map((side) => ({ suite: 'compare', site, latency, side }))),
  ),
  ...sites!.map((site) => ({ suite: 'tokens', site })),
  ...numbers('sizes').map((size) => ({ suite: 'scale', size })),
  { suite: 'search' },
  { suite: 'model' },
].filter(({ suite }) => suites!.includes(suite));

function setting(): string {
  const scripts = readdirSync(dist).filter((name) => name.endsWith('.js'));
  const bundle = digest(Buffer.concat(scripts.map((name) => readFileSync(join(dist, name))))).slice(0, 8);
  const machine = `${availableParallelism()} cores (${cpus()[0]?.model}), ${Math.round(totalmem() / 1e9)} GB`;
  return `bundle ${bundle}, Node ${process.versions.node}, ${machine}`;
}

async function logged(measurements: AsyncIterable<Figures>): Promise<Figures[]> {
  const all: Figures[] = [];
  for await (const figures of measurements) {
    all.push(figures);
    const brief = (_: string, value: unknown) => (typeof value === 'number' ? Number(value.toFixed(3)) : value);
    console.error(`  ${JSON.stringify(figures, brief).replace(/["{}]/g, '').replaceAll(',', ', ')}`);
  }
  return all;
}

const SUITES: Record<string, (unit: Required<Unit>) => Promise<Figures[]>> = {
  compare: (unit) => withStore(dist, (stage) => logged(compare(stage, unit, workloads!))),
  tokens: ({ site }) => withStage(dist, (stage) => logged(tokens(stage, site))),
  scale: ({ size }) => withStore(dist, (stage) => logged(scale(stage, size))),
  search: () => withStage(dist, (stage) => logged(search(stage))),
  model: () => withStore(dist, (stage) => logged(model(stage))),
};

async function measure() {
  const stamp = { run: values.run || new Date().toISOString().slice(0, 19), setting: setting() };
  const done = readRows(values.results).filter(({ run }) => run === stamp.run);
  if (done[0] && done[0].setting !== stamp.setting)
    throw new Error(`The run ${stamp.run} had ${done[0].setting}, and now it is ${stamp.setting}. Name a new run.`);
  for (const unit of units) {
    if (done.some((row) => Object.entries(unit).every(([key, value]) => row[key] === value))) continue;
    console.error(Object.values(unit).join(' '));
    try {
      const all = await SUITES[unit.suite]!(unit as Required<Unit>);
      addRows(
        values.results,
        all.map((figures) => ({ ...stamp, ...unit, ...figures })),
      );
    } catch (error) {
      console.error(`  FAILED, and not recorded. ${(error as Error).message}`);
      failed.push(Object.values(unit).join(' '));
    }
  }
}

function report() {
  const groups = latestRuns(readRows(values.results).filter(({ run }) => !values.run || run === values.run));
  printReport(groups);
  if (values.chart) writeFileSync(values.chart, chart(groups));
}

// Weaviate is ended on exit, which a signal would otherwise bypass.
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(1));

const failed: string[] = [];
if (values.help) console.log(USAGE);
else {
  if (units.length) await measure().finally(stopWeaviate);
  if (suites!.includes('report')) report();
  if (failed.length) {
    console.error(`FAILED, as told above: ${failed.join('; ')}.`);
    process.exitCode = 1;
  }
}
