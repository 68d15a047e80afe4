import type { Environment, StoreConfig } from '../config/types.ts';
import { pineconeSettings, weaviateSettings } from './settings.ts';
import type { Store } from './store.ts';

export interface StoreOptions {
  env: Environment;
  /** Where the local store keeps its file; `:memory:` for one that is thrown away. */
  folder: string;
}

/** Refuses settings that cannot work, without touching the network. */
export function checkStoreSettings(config: StoreConfig, env: Environment): void {
  if (config.provider === 'weaviate') weaviateSettings(config, env);
  if (config.provider === 'pinecone') pineconeSettings(config, env);
}

/** Connects, and refuses a store that is not ours to write. Nothing is created until the first write. */
export async function openStore(config: StoreConfig, { env, folder }: StoreOptions): Promise<Store> {
  if (config.provider === 'weaviate') {
    const { WeaviateStore } = await import('./weaviate/store.ts');
    return WeaviateStore.open(weaviateSettings(config, env));
  }
  if (config.provider === 'pinecone') {
    const { PineconeStore } = await import('./pinecone/store.ts');
    return PineconeStore.open(pineconeSettings(config, env));
  }
  const { LocalStore } = await import('./local/store.ts');
  return LocalStore.open(folder);
}
