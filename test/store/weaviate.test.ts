import { once } from 'node:events';
import { createServer, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import type { StoreConfig } from '../../src/config/types.ts';
import { openStore } from '../../src/store/open.ts';
import { describeWith } from '../support/needs.ts';
import {
  freePorts,
  freshCollection,
  sharedWeaviate,
  startWeaviate,
  type WeaviateServer,
  weaviateBinary,
} from '../support/weaviate.ts';
import { idsOf, note, sample, storedTexts, times } from './samples.ts';

async function open(config: Partial<StoreConfig>, key?: string) {
  const options = { env: { WEAVIATE_API_KEY: key }, folder: '' };
  const store = await openStore({ provider: 'weaviate', collection: 'Corpus', ...config }, options);
  onTestFinished(() => store.close());
  return store;
}

async function serve(listener: RequestListener) {
  const server = createServer(listener).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

const failure = (code: string, words: string) => ({ code, message: expect.stringContaining(words) });
const closedUrl = async () => `http://127.0.0.1:${(await freePorts(1))[0]}`;

describe('a wrong address', () => {
  it('is named when nothing listens there', async () => {
    await expect(open({ url: await closedUrl() })).rejects.toMatchObject(failure('store', 'ECONNREFUSED'));
  });

  it.each([200, 404])('is named when a web site answers %i there', async (status) => {
    const url = await serve((_, response) => response.writeHead(status).end('<h1>Hello</h1>'));
    await expect(open({ url })).rejects.toMatchObject(failure('config', 'does not answer as Weaviate'));
  });
});

describeWith(sharedWeaviate(), 'a Weaviate server')('a Weaviate collection', () => {
  const server = sharedWeaviate()!;
  const rest = (method: string, path: string, body?: string) =>
    fetch(`${server.url}/v1/${path}`, { method, body, headers: { 'content-type': 'application/json' } });
  const exists = async (collection: string) => (await rest('GET', `schema/${collection}`)).ok;

  function fresh() {
    const collection = freshCollection();
    onTestFinished(async () => void (await rest('DELETE', `schema/${collection}`)));
    return { ...server, collection };
  }

  /** Passes REST calls on, after `intercept` has had its turn and unless it gives a status to answer with. */
  const relay = (intercept: (method: string, body: string) => Promise<number | undefined>) =>
    serve(async (request, response) => {
      const body = await text(request);
      const status = await intercept(request.method!, body);
      if (status) return void response.writeHead(status).end();
      const reply = await rest(request.method!, request.url!.slice('/v1/'.length), body || undefined);
      response.writeHead(reply.status).end(await reply.text());
    });

  it('is not created by reading', async () => {
    const config = fresh();
    const store = await open(config);
    await Promise.all([store.count('docs'), store.notes('source'), store.remove(idsOf([sample('a')])), store.put([])]);
    expect(await exists(config.collection)).toBe(false);
  });

  it.each([
    ['Products', 'not made by freshcorpus'],
    ['Written by freshcorpus (format 2).', 'Upgrade freshcorpus'],
  ])('described as "%s" is refused, even if it appears after opening', async (description, words) => {
    const config = fresh();
    const early = await open(config);
    await rest('POST', 'schema', JSON.stringify({ class: config.collection, description }));
    for (const attempt of [() => open(config), () => early.put([sample('a')]), () => early.clear()])
      await expect(attempt()).rejects.toMatchObject(failure('config', words));
    expect(await exists(config.collection)).toBe(true);
  });

  it('is created once when jobs race', async () => {
    const config = fresh();
    const stores = await Promise.all(times(6, () => open(config)));
    await Promise.all(stores.map((store, n) => store.put([sample(`job ${n}`)])));
    expect(await stores[0]!.count('docs')).toBe(6);
  });

  it('fails the run that it was deleted under, and is built anew by the next', async () => {
    const config = fresh();
    const store = await open(config);
    await store.put([sample('a')]);
    await rest('DELETE', `schema/${config.collection}`);
    await expect(store.put([sample('b')])).rejects.toMatchObject(failure('store', 'deleted during this run'));
    await store.put([sample('c')]);
    expect(await storedTexts(store)).toEqual(['c']);
  });

  it('is not left as auto-schema guessed it when it vanishes just before a write', async () => {
    const config = fresh();
    let vanished = false;
    const url = await relay(async (method) => {
      // Told that its collection was created, the store writes to one that is not there.
      if (method !== 'POST' || vanished) return undefined;
      vanished = true;
      return 200;
    });
    const store = await open({ ...config, url });
    await expect(store.putNotes([note('a')])).rejects.toMatchObject(failure('store', 'deleted during this run'));
    expect(await exists(config.collection)).toBe(false);
  });

  it('takes the vector index of a server that allows no other', async () => {
    const url = await relay(async (_, body) => (body.includes('vectorIndexConfig') ? 422 : undefined));
    const store = await open({ ...fresh(), url });
    await store.put([sample('a')]);
    expect(await store.count('docs')).toBe(1);
  });

  it('names a wrong gRPC address on opening', async () => {
    for (const grpcUrl of [await closedUrl(), server.url])
      await expect(open({ ...fresh(), grpcUrl })).rejects.toMatchObject(failure('store', 'store.grpc_url'));
  });
});

describeWith(weaviateBinary(), 'the weaviate-server program')('a Weaviate set up as in Cloud', () => {
  const key = 'right-key';
  let server: WeaviateServer;
  const config = () => ({ url: server.url, grpcUrl: server.grpcUrl });
  beforeAll(async () => {
    server = await startWeaviate({
      AUTHENTICATION_ANONYMOUS_ACCESS_ENABLED: 'false',
      AUTHENTICATION_APIKEY_ENABLED: 'true',
      AUTHENTICATION_APIKEY_ALLOWED_KEYS: key,
      AUTHENTICATION_APIKEY_USERS: 'tester',
      ASYNC_INDEXING: 'true',
    });
  });
  afterAll(() => server.stop());

  it('asks for a key, and does not repeat a wrong one', async () => {
    await expect(open(config())).rejects.toMatchObject(failure('config', 'needs a key'));
    const error = await open(config(), 'wrong-key').catch((thrown) => thrown);
    expect(error).toMatchObject(failure('config', 'rejected the key'));
    expect(error.message).not.toContain('wrong-key');
  });

  it('does not take a vector that waits to be indexed for a lost one', async () => {
    const store = await open(config(), key);
    const chunks = times(300, (n) => sample(`n${n}`));
    await store.put(chunks);
    expect(await store.unindexed(idsOf(chunks))).toEqual([]);
  });
});
