import { truncate } from './text.ts';

/** `usage` and `config` mean that nothing can work until the user changes something; the rest name what failed. */
export type ErrorCode =
  'usage' | 'config' | 'site' | 'git' | 'github' | 'embedder' | 'store' | 'chat' | 'limit' | 'busy';

/** A failure we expect. Its message names the cause and the remedy, and is shown without a stack. */
export class FreshcorpusError extends Error {
  override readonly name = 'FreshcorpusError';
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}

export function messageOf(error: unknown): string {
  if (error instanceof AggregateError && !error.message) return messageOf(error.errors[0]);
  return error instanceof Error ? error.message : String(error);
}

/** What a service said, as a short clause. Services quote the key that they refuse, so it is taken out. */
export function clauseOf(error: unknown, key: string | undefined): string {
  const said = key ? messageOf(error).replaceAll(key, '***') : messageOf(error);
  return truncate(said.replace(/\s+/g, ' ').replace(/\.$/, ''), 300);
}
