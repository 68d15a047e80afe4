/** Raise it whenever the same page would give other chunks: stores then reconcile every page. */
export const CHUNKER_VERSION: number = 3;
