/** The settings of `freshcorpus.yml`, checked and with defaults filled in. Durations are in milliseconds. */
export interface Config {
  sources: Source[];
  branch?: string;
  embedding: EmbeddingConfig;
  store: StoreConfig;
  chat: ChatConfig;
}

export interface Source {
  name: string;
  urls: [string, ...string[]];
  follow: boolean;
  include: string[];
  exclude: string[];
  /** Sitemaps, feeds and `llms.txt` files to read besides those found by convention. */
  sitemaps: string[];
  respectNoindex: boolean;
  concurrency: number;
  /** For each of fetching, rendering and converting one page. */
  timeout: number;
  maxPages: number;
  maxAge: number;
  mustContain: string[];
  minLength: number;
  pages: PageRule[];
  onBreach: 'fail' | 'warn';
  review: boolean;
  reviewWithin: number;
  labels: string[];
  reviewers: string[];
  metadata: Record<string, string>;
  render: 'auto' | 'always' | 'never';
  content: ContentRules;
  /** `${NAME}` references are still in place here and in `proxy`: only a crawl needs the secrets. */
  headers: Record<string, string>;
  proxy?: string;
  probes: Probe[];
}

export interface PageRule {
  glob: string;
  maxAge?: number;
  mustContain: string[];
  minLength?: number;
}

export interface ContentRules {
  select?: string;
  remove: string[];
  /** Regular expressions for text to drop. */
  ignore: string[];
}

export interface Probe {
  question: string;
  top: number;
  mustContain: string[];
  mustNotContain: string[];
}

export interface EmbeddingConfig {
  provider: 'local' | 'openai' | 'none';
  /** Absent: the provider's default. */
  model?: string;
  baseUrl?: string;
  dimensions?: number;
  batchSize?: number;
  concurrency?: number;
  /** Dollars per million tokens, for a model whose price we do not know. */
  price?: number;
  maxTokensPerRun: number;
}

export interface StoreConfig {
  provider: 'local' | 'weaviate' | 'pinecone';
  url?: string;
  grpcUrl?: string;
  collection: string;
  /** The name this repository goes by in the store, where that is not its remote's. */
  repository?: string;
}

export interface ChatConfig {
  model?: string;
  baseUrl?: string;
}

/** Where keys and `${NAME}` references are looked up. */
export type Environment = Record<string, string | undefined>;
