import { expect, it } from 'vitest';
import type { Environment, StoreConfig } from '../../src/config/types.ts';
import { checkStoreSettings } from '../../src/store/open.ts';
import { weaviateSettings } from '../../src/store/settings.ts';

const weaviate = (fields: Partial<StoreConfig>): StoreConfig => ({
  provider: 'weaviate',
  collection: 'Corpus',
  url: 'http://localhost:8080',
  ...fields,
});

it.each<[StoreConfig, Environment, string]>([
  [weaviate({ url: undefined }), {}, 'store.url'],
  [weaviate({ url: 'ftp://example.com' }), {}, 'http://'],
  [weaviate({ url: 'https://me:secret@example.com' }), {}, 'no password'],
  [weaviate({ url: 'https://abc.c0.gcp.weaviate.cloud' }), { WEAVIATE_API_KEY: '' }, 'WEAVIATE_API_KEY'],
  [weaviate({}), { WEAVIATE_API_KEY: 'secret\nsecret' }, 'line break'],
  [weaviate({ collection: 'my-docs' }), {}, 'store.collection'],
  [weaviate({ provider: 'pinecone' }), {}, 'PINECONE_API_KEY'],
  [weaviate({ provider: 'pinecone', collection: 'größe' }), { PINECONE_API_KEY: 'secret' }, 'ASCII'],
])('refuses %j with %j', (config, env, words) => {
  expect(() => checkStoreSettings(config, env)).toThrow(expect.objectContaining({ code: 'config' }));
  expect(() => checkStoreSettings(config, env)).toThrow(words);
  expect(() => checkStoreSettings(config, env)).not.toThrow('secret');
});

it.each([
  [{ url: 'http://localhost:8080/v1/' }, 'http://localhost:8080', 'http://localhost:50051'],
  [{ url: 'abc.c0.gcp.weaviate.cloud' }, 'https://abc.c0.gcp.weaviate.cloud', 'https://grpc-abc.c0.gcp.weaviate.cloud'],
  [{ url: 'https://abc.weaviate.network' }, 'https://abc.weaviate.network', 'https://abc.grpc.weaviate.network'],
  [
    { url: 'https://example.com/db', grpcUrl: 'example.com:9000' },
    'https://example.com/db',
    'https://example.com:9000',
  ],
])('finds both endpoints of %j', (fields, url, grpcUrl) => {
  const settings = weaviateSettings(weaviate({ ...fields, collection: 'docs' }), { WEAVIATE_API_KEY: 'key\n' });
  expect(settings).toEqual({ url, grpcUrl, collection: 'Docs', apiKey: 'key' });
});
