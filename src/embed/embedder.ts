export interface Embedder {
  /** Names the vector space, dimensions included. Vectors may be compared or reused only under one name. */
  readonly model: string;
  /** False for `provider: none`, whose chunks are found by keyword alone. */
  readonly hasVectors: boolean;
  /** Dollars per million tokens, if known. */
  readonly price: number | undefined;
  /** One vector per text, in order. Takes any number of texts, and overlapping calls share the service's limits. */
  embed(texts: string[]): Promise<Float32Array[]>;
  embedQuery(query: string): Promise<Float32Array>;
  close(): Promise<void>;
}
