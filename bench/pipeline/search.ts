import { cpSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { plainQuestions } from '../retrieval/queries.ts';
import { CACHE } from '../sites.ts';
import { MANUALS, readPages, withContents } from './manuals.ts';
import { cli, createRepository } from './ours.ts';
import { program, type Timing, timed } from './process.ts';
import type { Figures } from './results.ts';
import type { Stage } from './stage.ts';

const CLI_SEARCHES = 7;

const quantile = (values: number[], share: number) =>
  values.toSorted((a, b) => a - b)[Math.floor(values.length * share)]!;

/** The PostgreSQL manual under the local model, in the local store. It takes minutes to embed, so it is kept. */
async function indexedCorpus(stage: Stage) {
  const corpus = { dist: stage.dist, folder: join(CACHE, 'pipeline-search') };
  if (!existsSync(corpus.folder)) {
    stage.site.pages = withContents(readPages(MANUALS.postgres!.releases().at(-1)!));
    await createRepository(stage);
    await cli(stage, 'crawl');
    cpSync(stage.folder, corpus.folder, { recursive: true });
  }
  await cli(corpus, 'index');
  return corpus;
}

export async function* search(stage: Stage): AsyncGenerator<Figures> {
  const corpus = await indexedCorpus(stage);
  const questions = plainQuestions('postgres.tsv').map(({ text }) => text);

  const runs: Timing[] = [];
  for (const question of questions.slice(0, CLI_SEARCHES)) {
    const [timing, stdout] = await cli(corpus, 'search', question, '--json');
    if (!JSON.parse(stdout).results.length) throw new Error(`The CLI found nothing for "${question}".`);
    runs.push(timing);
  }
  const summary = (times: number[]) => ({ seconds: quantile(times, 0.5), slowSeconds: quantile(times, 0.95) });
  yield { side: 'cli', workload: 'search', ...runs[0], ...summary(runs.map(({ seconds }) => seconds)) };

  const library = join(stage.dist, 'index.js');
  const [timing, stdout] = await timed(corpus.folder, [process.execPath, program('search.mjs'), library, ...questions]);
  yield { side: 'library', workload: 'search', megabytes: timing.megabytes, ...summary(JSON.parse(stdout)) };
}
