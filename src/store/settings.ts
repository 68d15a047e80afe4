import { FreshcorpusError } from '../base/errors.ts';
import type { Environment, StoreConfig } from '../config/types.ts';

export interface WeaviateSettings {
  url: string;
  grpcUrl: string;
  collection: string;
  apiKey?: string;
}

export interface PineconeSettings {
  host: string;
  namespace: string;
  apiKey: string;
}

const WEAVIATE_CLOUD = /\.weaviate\.(cloud|network|io)$/;
const WEAVIATE_GRPC_PORT = 50051;

export function weaviateSettings(config: StoreConfig, env: Environment): WeaviateSettings {
  if (!config.url) refuse('The Weaviate store needs store.url: set it to the REST endpoint of the cluster.');
  const url = address('store.url', config.url, 'https:');
  const apiKey = keyFrom(env, 'WEAVIATE_API_KEY');
  if (!apiKey && WEAVIATE_CLOUD.test(url.hostname)) refuse('Weaviate Cloud needs a key: set WEAVIATE_API_KEY.');
  if (!/^[A-Za-z]\w{0,254}$/.test(config.collection))
    refuse(
      `Weaviate does not allow the collection name "${config.collection}". ` +
        'Start store.collection with a letter, and use only letters, digits and underscores.',
    );
  return {
    url: url.origin + url.pathname.replace(/(\/v1)?\/*$/, ''),
    grpcUrl: config.grpcUrl ? address('store.grpc_url', config.grpcUrl, url.protocol).origin : usualGrpcUrl(url),
    // Weaviate does the same, and answers under that name.
    collection: config.collection.replace(/^./, (first) => first.toUpperCase()),
    apiKey,
  };
}

export function pineconeSettings(config: StoreConfig, env: Environment): PineconeSettings {
  if (!config.url) refuse('The Pinecone store needs store.url: set it to the host of the index.');
  const apiKey = keyFrom(env, 'PINECONE_API_KEY') ?? refuse('The Pinecone store needs a key: set PINECONE_API_KEY.');
  if (!/^[ -~]{1,512}$/.test(config.collection))
    refuse('store.collection names a Pinecone namespace, so it must be 1 to 512 ASCII characters.');
  return { host: address('store.url', config.url, 'https:').origin, namespace: config.collection, apiKey };
}

function usualGrpcUrl({ protocol, hostname }: URL): string {
  if (!WEAVIATE_CLOUD.test(hostname)) return `${protocol}//${hostname}:${WEAVIATE_GRPC_PORT}`;
  return `https://${hostname.endsWith('.network') ? hostname.replace('.', '.grpc.') : `grpc-${hostname}`}`;
}

/** The vendors' consoles show hosts without a scheme, so one may be left out. */
function address(setting: string, value: string, usualProtocol: string): URL {
  const url = URL.parse(value.includes('://') ? value : `${usualProtocol}//${value}`);
  if (!url || !/^https?:$/.test(url.protocol)) refuse(`${setting} must be an http:// or https:// address.`);
  if (url.username || url.password) refuse(`${setting} must hold no password: keys come from the environment.`);
  return url;
}

function keyFrom(env: Environment, name: string): string | undefined {
  const key = env[name]?.trim() || undefined;
  // An HTTP client would refuse such a header with a message that quotes it.
  if (key && /[^ -~]/.test(key))
    refuse(`${name} holds a line break or another character that no key has. Set it again.`);
  return key;
}

function refuse(message: string): never {
  throw new FreshcorpusError('config', message);
}
