import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { sum } from '../../src/base/collections.ts';
import { digest } from '../../src/base/hash.ts';
import { cached } from '../sites.ts';
import { extractPage, MANUALS, type Manual, type Page, pagesIn } from './manuals.ts';
import { PEERS } from './peers.ts';
import { type Score, scoreOf, truthOf, withoutHints } from './score.ts';
import { printTable } from './table.ts';

const PAGES_PER_SITE = 25;
/** Keeps the slowest peer's run to minutes. */
const LARGEST_PAGE = 100_000;

interface Output {
  markdown: string;
  ms: number;
}

interface Result {
  tool: string;
  manual: Manual;
  score: Score;
  ms: number;
}

/** Pages in the order of their address's hash, so that nobody picks them. */
function sampleOf(manual: Manual) {
  const pages = pagesIn(manual.folder()).filter(({ html }) => html.length <= LARGEST_PAGE);
  const sample = [];
  for (const page of pages.sort((a, b) => digest(a.url).localeCompare(digest(b.url)))) {
    const truth = sample.length < PAGES_PER_SITE && truthOf(page.html, manual);
    // Crawl4AI gives up on a page that opens with an XML declaration.
    if (truth) sample.push({ url: page.url, html: page.html.replace(/^<\?xml.*?\?>/, ''), manual, truth });
  }
  return sample;
}

async function runOurs(pages: Page[]): Promise<Output[]> {
  const outputs = [];
  for (const page of pages) {
    const start = process.cpuUsage();
    const { markdown } = await extractPage(page);
    const { user, system } = process.cpuUsage(start);
    outputs.push({ markdown, ms: (user + system) / 1000 });
  }
  return outputs;
}

/** A peer's output for the same pages is the same, so it is kept in the cache. */
function runPeer(peer: string, pages: Page[]): Output[] {
  const input = pages.map((page) => JSON.stringify(page)).join('\n');
  const folder = cached(`output-${peer}-${digest(input)}`, (into) => {
    writeFileSync(join(into, 'pages.jsonl'), input);
    PEERS[peer]!(join(into, 'pages.jsonl'), join(into, 'output.jsonl'));
  });
  return readFileSync(join(folder, 'output.jsonl'), 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
}

function summary(results: Result[]) {
  const total = (measure: keyof Score, part: 'kept' | 'of') => sum(results, ({ score }) => score[measure][part]);
  const share = (measure: keyof Score) =>
    total(measure, 'of') ? `${((100 * total(measure, 'kept')) / total(measure, 'of')).toFixed(1)}%` : 'none';
  const wrongWords = total('content', 'of') - total('content', 'kept') + total('furniture', 'kept');
  return {
    Content: share('content'),
    Furniture: share('furniture'),
    Code: share('code'),
    Cells: share('cells'),
    Errors: ((1000 * wrongWords) / total('content', 'of')).toFixed(1),
    'CPU ms': (sum(results, ({ ms }) => ms) / results.length).toFixed(1),
  };
}

/** Scores the extractor and its peers on the same pages, as published or with every hint taken out. */
export async function compareQuality(stripped: boolean) {
  const tools = ['freshcorpus', ...Object.keys(PEERS)];
  const results: Result[] = [];
  const sample = MANUALS.flatMap(sampleOf);
  const pages = sample.map(({ url, html }) => ({ url, html: stripped ? withoutHints(html) : html }));
  for (const tool of tools) {
    const outputs = tool in PEERS ? runPeer(tool, pages) : await runOurs(pages);
    for (const [index, { manual, truth }] of sample.entries())
      results.push({ tool, manual, ms: outputs[index]!.ms, score: scoreOf(outputs[index]!.markdown, truth) });
  }
  const rows = (label: string, includes: (manual: Manual) => boolean) =>
    tools.map((tool) => ({
      Sites: label,
      Tool: tool,
      ...summary(results.filter((result) => result.tool === tool && includes(result.manual))),
    }));
  printTable(stripped ? 'Without landmarks, roles, classes and ids' : 'As published', [
    ...rows('Development', ({ heldOut }) => !heldOut),
    ...rows('Held out', ({ heldOut }) => !!heldOut),
    ...MANUALS.flatMap((manual) => rows(`${manual.name} (${manual.generator})`, (other) => other === manual)),
  ]);
}
