import { crawlersPython, indexersPython } from '../virtualenvs.ts';
import { action, cli, corpusPages, createRemote, createRepository, instantModel, weaviateStore } from './ours.ts';
import { program, run, type Timing, timed } from './process.ts';
import { CONCURRENCY, type StoreStage } from './stage.ts';

/** In the order in which they are run. `unvalidated` is an unchanged refresh of a site that sends no ETags. */
export const WORKLOADS = ['build', 'unchanged', 'release', 'dispatch', 'unvalidated'];

export interface Job {
  /** The selector of the manual's content. */
  content: string;
  /** The one page to refresh, in a dispatch. */
  url?: string;
}

export interface Side {
  label: string;
  workloads: string[];
  /** Whether it fills Weaviate. One that does not says itself how many pages it kept. */
  indexes?: boolean;
  /** Off the clock. */
  prepare?(stage: StoreStage): Promise<unknown>;
  refresh(stage: StoreStage, job: Job): Promise<Timing & { pages?: number }>;
}

/** A program that takes its settings as JSON, and prints its own figures likewise. */
async function runProgram(command: string[], { folder, site, embedder, collection }: StoreStage, settings: object) {
  const all = { site: site.url, concurrency: CONCURRENCY, embedder: embedder.url, collection, ...settings };
  const [timing, stdout] = await timed(folder, [...command, JSON.stringify(all)], { CRAWL4_AI_BASE_DIRECTORY: folder });
  return { ...timing, ...JSON.parse(stdout.trimEnd().split('\n').at(-1)!) };
}

function python(interpreter: () => string, name: string, settings = {}): Pick<Side, 'prepare' | 'refresh'> {
  return {
    // With no settings a program only imports, which compiles its libraries and brings them into the disk cache.
    prepare: ({ folder }) => run(folder, [interpreter(), program(name)], { CRAWL4_AI_BASE_DIRECTORY: folder }),
    refresh: (stage, job) => runProgram([interpreter(), program(name)], stage, { ...job, ...settings }),
  };
}

/** These peers send no validators, so their `unchanged` stands for `unvalidated` too. */
const indexer = (label: string, name: string, settings = {}): Side => ({
  label,
  workloads: WORKLOADS.filter((workload) => workload !== 'unvalidated'),
  indexes: true,
  ...python(indexersPython, name, settings),
});

const repositoryFor = (stage: StoreStage) =>
  createRepository(stage, { ...instantModel(stage), ...weaviateStore(stage) });

export const SIDES: Record<string, Side> = {
  cli: {
    label: 'freshcorpus CLI',
    workloads: WORKLOADS,
    indexes: true,
    prepare: repositoryFor,
    refresh: async (stage, { url }) => (await cli(stage, 'refresh', ...(url ? ['--url', url] : [])))[0],
  },
  action: {
    label: 'freshcorpus Action',
    workloads: WORKLOADS,
    indexes: true,
    prepare: (stage) => repositoryFor(stage).then(() => createRemote(stage)),
    refresh: (stage, { url }) => action(stage, { urls: url ? [url] : [] }),
  },
  langchain: indexer('LangChain, 1,000 characters', 'run_langchain.py', { splitter: { chunk_size: 1000 } }),
  'langchain-defaults': indexer('LangChain, defaults', 'run_langchain.py', { splitter: {} }),
  llamaindex: indexer('LlamaIndex', 'run_llamaindex.py'),
  crawl: {
    label: 'freshcorpus crawl',
    workloads: ['build'],
    prepare: repositoryFor,
    refresh: async (stage) => ({ ...(await cli(stage, 'crawl'))[0], pages: corpusPages(stage).length }),
  },
  crawl4ai: { label: 'Crawl4AI', workloads: ['build'], ...python(crawlersPython, 'run_crawl4ai.py') },
  // Its `build` downloads every page, and its `unchanged` is a loop of conditional GETs.
  floor: {
    label: 'Bare GETs',
    workloads: ['build', 'unchanged'],
    refresh: (stage) => runProgram([process.execPath, program('fetch.mjs')], stage, {}),
  },
};
