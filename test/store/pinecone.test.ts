import { beforeEach, expect, it } from 'vitest';
import { openStore } from '../../src/store/open.ts';
import { type PineconeStandIn, startPinecone } from '../support/pinecone.ts';
import { sample, storedTexts, times } from './samples.ts';

const WIDE = 1536;
let pinecone: PineconeStandIn;

beforeEach(async () => {
  pinecone = await startPinecone({ dimensions: WIDE, lagMs: 200 });
  return () => pinecone.stop();
});

const open = (key = pinecone.apiKey) =>
  openStore(
    { provider: 'pinecone', url: pinecone.url, collection: 'Corpus' },
    { env: { PINECONE_API_KEY: key }, folder: '' },
  );
const failure = (code: string, words: string) => ({ code, message: expect.stringContaining(words) });

it('splits wide vectors into requests that fit', async () => {
  const store = await open();
  await store.put(times(250, (n) => sample(`n${n}`, {}, WIDE)));
  expect(await store.count('docs')).toBe(250);
});

it('shows its writes to the next command once closed', async () => {
  const store = await open();
  await store.put([sample('a', {}, WIDE)]);
  await store.close();
  expect(await storedTexts(await open())).toEqual(['a']);
});

it('waits out a rate limit and a passing server error, but not a lasting one', async () => {
  const store = await open();
  pinecone.failures.push(429, 503);
  await store.put([sample('a', {}, WIDE)]);
  expect(await storedTexts(store)).toEqual(['a']);
  pinecone.failures.push(500, 500, 500, 500);
  await expect(store.count('docs')).rejects.toMatchObject(failure('store', 'server errors'));
});

it('refuses a wrong key, a host with no index, and an index of the older kind', async () => {
  await expect(open('wrong')).rejects.toMatchObject(failure('config', 'PINECONE_API_KEY'));
  pinecone.failures.push(404);
  await expect(open()).rejects.toMatchObject(failure('config', 'no Pinecone index'));
  pinecone.failures.push(400);
  await expect(open()).rejects.toMatchObject(failure('config', 'document index'));
});

it.each([
  [{}, 'not made by freshcorpus'],
  [{ freshcorpus_format: 2 }, 'Upgrade freshcorpus'],
])('refuses a namespace that holds %j', async (fields, words) => {
  pinecone.plant('Corpus', { _id: 'theirs', text: 'hello', ...fields });
  await expect(open()).rejects.toMatchObject(failure('config', words));
});

it('names a host that is down', async () => {
  await pinecone.stop();
  await expect(open()).rejects.toMatchObject(failure('store', 'ECONNREFUSED'));
});
