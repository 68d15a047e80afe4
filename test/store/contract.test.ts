import { afterAll, beforeAll, describe } from 'vitest';
import { openStore } from '../../src/store/open.ts';
import { describeWith } from '../support/needs.ts';
import { type PineconeStandIn, startPinecone } from '../support/pinecone.ts';
import { freshCollection, sharedWeaviate } from '../support/weaviate.ts';
import { storeContract } from './contract.ts';
import { DIMENSIONS } from './samples.ts';

const options = { env: {}, folder: ':memory:' };

describe('the local store', () => {
  storeContract(() => openStore({ provider: 'local', collection: 'Corpus' }, options));
});

describeWith(sharedWeaviate(), 'a Weaviate server')('the Weaviate store', () => {
  storeContract(() => openStore({ provider: 'weaviate', ...sharedWeaviate(), collection: freshCollection() }, options));
});

describe('the Pinecone store, against a stand-in', () => {
  let pinecone: PineconeStandIn;
  beforeAll(async () => {
    pinecone = await startPinecone({ dimensions: DIMENSIONS });
  });
  afterAll(() => pinecone.stop());
  storeContract(() =>
    openStore(
      { provider: 'pinecone', url: pinecone.url, collection: freshCollection() },
      { ...options, env: { PINECONE_API_KEY: pinecone.apiKey } },
    ),
  );
});
