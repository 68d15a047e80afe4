import { parseArgs } from 'node:util';
import { openEmbedder } from '../../src/embed/open.ts';
import { retrieve } from '../../src/query/retrieve.ts';
import { djangoManual, postgresPair, pythonManual } from '../sites.ts';
import { CHUNKINGS } from './chunkings.ts';
import { chunkingMilliseconds, EDITS, oneChunkShare } from './cost.ts';
import { markdownPages } from './manuals.ts';
import { buildIndex, countChunks, RESULTS, type Search, scanningOnce, score } from './quality.ts';
import { djangoQueries, postgresQueries, pythonQueries, type QuerySets } from './queries.ts';
import { withDiskCache } from './vectors.ts';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { only: { type: 'string', default: '' }, queries: { type: 'string', default: '' } },
});
const chunkings = CHUNKINGS.filter(({ name }) => new RegExp(values.only).test(name));

const row = (...cells: (string | number)[]): void => console.log(`| ${cells.join(' | ')} |`);

function header(title: string, ...cells: string[]): void {
  console.log(`\n### ${title}\n`);
  row(...cells);
  row(...cells.map(() => '---'));
}

async function quality(title: string, folder: string, allSets: QuerySets): Promise<void> {
  const pages = await markdownPages(folder);
  const sets = Object.entries(allSets)
    .map(([name, queries]) => ({ name, queries }))
    .filter(({ name }) => new RegExp(values.queries).test(name));
  const model = openEmbedder({ provider: 'local', maxTokensPerRun: Infinity }, process.env);
  const embedder = await withDiskCache(model);
  const columns = sets.map(({ name, queries }) => `${name} (${queries.length})`);
  header(`${title}, ${pages.length} pages: recall@5 / MRR / recall in 1,000 tokens`, 'Chunks', 'Search', ...columns);
  for (const chunking of chunkings) {
    const store = scanningOnce(await buildIndex(chunking, pages, folder, embedder));
    const searches: Record<string, Search> = {
      vector: async (query) => {
        const hits = await store.nearest(await embedder.embedQuery(query), {}, RESULTS);
        return hits.map(({ chunk }) => ({ chunk, text: chunk.text }));
      },
      hybrid: (query) => retrieve(store, embedder, query, { limit: RESULTS, filter: {} }),
    };
    for (const [name, search] of Object.entries(searches)) {
      const cells: string[] = [];
      for (const { queries } of sets)
        cells.push(
          Object.values(await score(search, queries))
            .map((value) => value.toFixed(3))
            .join(' / '),
        );
      row(`${chunking.name} (${await countChunks(store)})`, name, ...cells);
    }
    await store.close();
  }
  await model.close();
}

async function cost(): Promise<void> {
  const pages = await markdownPages(postgresPair()[1]);
  console.log(`\nChunking takes ${chunkingMilliseconds(pages).toFixed(1)} ms of CPU a PostgreSQL page.`);
  header('Edits that embed at most one chunk', 'Edit', 'Share');
  for (const [name, edit] of Object.entries(EDITS)) row(name, oneChunkShare(pages, edit).toFixed(3));
}

const PARTS: Record<string, () => Promise<void>> = {
  cost,
  postgres: () => quality('PostgreSQL', postgresPair()[1], postgresQueries(postgresPair()[1])),
  django: () => quality('Django', djangoManual(), djangoQueries(djangoManual())),
  python: () => quality('Python', pythonManual(), pythonQueries(pythonManual())),
};

for (const name of positionals.length ? positionals : Object.keys(PARTS)) {
  if (!PARTS[name]) throw new Error(`No part is named ${name}. Choose from ${Object.keys(PARTS).join(', ')}.`);
  await PARTS[name]();
}
