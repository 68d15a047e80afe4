import { describe } from 'vitest';
import { openStore } from '../../src/store/open.ts';
import { describeWith } from '../support/needs.ts';
import { freshCollection, sharedWeaviate } from '../support/weaviate.ts';
import { storeContract } from './contract.ts';

const options = { env: {}, folder: ':memory:' };

describe('the local store', () => {
  storeContract(() => openStore({ provider: 'local', collection: 'Corpus' }, options));
});

describeWith(sharedWeaviate(), 'a Weaviate server')('the Weaviate store', () => {
  storeContract(() => openStore({ provider: 'weaviate', ...sharedWeaviate(), collection: freshCollection() }, options));
});
