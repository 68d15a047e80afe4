import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { sum } from '../../src/base/collections.ts';
import { countTokens } from '../../src/chunk/tokens.ts';
import { startSite } from '../../test/support/site.ts';
import { freshCollection, sharedWeaviate, startWeaviate } from '../../test/support/weaviate.ts';
import { startEmbedder } from './embedder.ts';

/** Requests in flight to a site, for every side. It is freshcorpus's default. */
export const CONCURRENCY = 4;

let server: ReturnType<typeof startWeaviate> | undefined;

export async function stopWeaviate() {
  await (await server)?.stop();
}

/** A collection of its own in the run's one Weaviate, which starts when first needed. */
export async function openCollection() {
  if (!sharedWeaviate()) server ??= startWeaviate();
  const { url, grpcUrl } = sharedWeaviate() ?? (await server!);
  const name = freshCollection();

  async function ask(verb: string, query: string) {
    const body = JSON.stringify({ query: `{${verb} {${name} ${query}}}` });
    const headers = { 'content-type': 'application/json' };
    const { data, errors } = await (await fetch(`${url}/v1/graphql`, { method: 'POST', headers, body })).json();
    if (errors) throw new Error(`Weaviate refused ${body}: ${errors[0].message}`);
    return data[verb][name];
  }

  return {
    url,
    grpcUrl,
    name,
    /** Of any side, whose chunks all have a `url`. Weaviate gives no more than 10,000 groups. */
    async contents() {
      const pages: { meta: { count: number } }[] = await ask(
        'Aggregate',
        '(groupBy: ["url"], limit: 10000) {meta {count}}',
      );
      return { pages: pages.length, chunks: sum(pages, ({ meta }) => meta.count) };
    },
    ourChunks: async (): Promise<number> =>
      (await ask('Aggregate', '(where: {path: ["kind"], operator: Equal, valueText: "chunk"}) {meta {count}}'))[0].meta
        .count,
    /** How many pages a keyword search for this word finds. */
    pagesWith: async (word: string) =>
      new Set((await ask('Get', `(bm25: {query: "${word}"}, limit: 100) {url}`)).map(({ url }) => url)).size,
    drop: () => fetch(`${url}/v1/schema/${name}`, { method: 'DELETE' }),
  };
}

export type Collection = Awaited<ReturnType<typeof openCollection>>;

async function openStage(dist: string) {
  const [site, embedder] = await Promise.all([startSite(), startEmbedder()]);
  return { dist, site, embedder, folder: mkdtempSync(join(tmpdir(), 'freshcorpus-bench-')) };
}

/** What one side works with, from its first build to its last refresh. */
export type Stage = Awaited<ReturnType<typeof openStage>>;
export type StoreStage = Stage & { collection: Collection };

export async function withStage<T>(dist: string, work: (stage: Stage) => Promise<T>): Promise<T> {
  const stage = await openStage(dist);
  try {
    return await work(stage);
  } finally {
    stage.embedder.close();
    await stage.site.close();
    rmSync(stage.folder, { recursive: true, force: true });
  }
}

/** The collection is dropped afterwards, so that Weaviate's upkeep of it falls into no later timing. */
export async function withStore<T>(dist: string, work: (stage: StoreStage) => Promise<T>): Promise<T> {
  const collection = await openCollection();
  return withStage(dist, (stage) => work({ ...stage, collection })).finally(collection.drop);
}

/** What the site and the embedder have seen since the last call. */
export function takeTraffic({ site, embedder }: Stage) {
  const log = site.log.splice(0);
  const pagesWith = (code: number) =>
    new Set(log.flatMap(({ path, status }) => (status === code && path.endsWith('.html') ? path : []))).size;
  const texts = embedder.texts.splice(0);
  return {
    requests: log.length,
    downloaded: pagesWith(200),
    notModified: pagesWith(304),
    embedded: texts.length,
    get tokens() {
      return sum(texts, countTokens);
    },
  };
}

/** A side that did less than the job has no time worth reporting. Some pages are empty or duplicates, hence `slack`. */
export function expectCount(what: string, actual: number, expected: number, slack = 0) {
  if (!(Math.abs(actual - expected) <= expected * slack))
    throw new Error(`${what}: ${actual}, but expected ${expected}.`);
}
