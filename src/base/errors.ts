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

/** What a service or the network said, fit for one of our messages: the innermost cause, on one line, with no key. */
export function reasonOf(failure: unknown, key?: string): string {
  if (failure instanceof Error && failure.cause) return reasonOf(failure.cause, key);
  const said = key ? messageOf(failure).replaceAll(key, '***') : messageOf(failure);
  return truncate(said.replace(/\s+/g, ' ').replace(/[. ]+$/, ''), 300);
}
